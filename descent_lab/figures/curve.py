"""The curve: the loss, or another quantity, against the steps or the gradient evaluations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from descent_lab.experiments.curves import evaluations_a_step
from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.language import _
from descent_lab.scene.model import Run, Scene, Setup
from landscapes.landscape import Array
from optim import Outcome, Trace

_DECADES = 14  # below that lies only rounding
_MOST_TICKS = 6
_PADDING = 0.05
_LARGEST = 1e300
_MODEST_GROWTH = 100  # times its first value; a curve that stays within that is shown whole
_UNREADABLE = 0.025  # of an even axis; a run that is over within less gets a logarithmic one
_FEW_EVALUATIONS = 0.15  # and so does one whose steps cost less than this share of another's


def curve_names() -> dict[str, str]:
    return {
        "loss": _("Loss"),
        "gap": _("Gap to the least loss"),
        "distance": _("Distance to the minimum"),
        "gradient": _("Gradient norm"),
        "step": _("Step length"),
        "rate": _("Effective rate per axis"),
        "sharpness": _("Sharpness"),
    }


def leaving_words() -> dict[str, str]:
    """For a curve that has left the plot."""
    return {"above": _("above the plot"), "below": _("below the plot"), "zero": _("reaches 0")}


@dataclass(frozen=True)
class Extent:
    """What the axes have to hold for one run."""

    span: tuple[float, ...]  # values
    rows: int  # in all
    over_at: int  # the row at which it has arrived or ended

    @classmethod
    def of(cls, setup: Setup, trace: Trace, curves: Array, band: Sequence[float] = ()) -> Extent:
        over_at = len(trace.loss) - 1 if trace.settled is None else trace.settled
        return cls(
            _span(np.append(_followed(setup, trace, curves), band)), len(trace.loss), over_at
        )


def _followed(setup: Setup, trace: Trace, curves: Array) -> Array:
    """A run that blows up may not stretch the axis."""
    if not curves.size or np.abs(curves[0]).max() <= _MODEST_GROWTH * abs(curves[0, 0]):
        return curves
    bounds = np.reshape(setup.landscape.view, (2, 2))[: setup.landscape.size]
    near = np.abs(trace.path - trace.path[0]).max(axis=1) <= np.ptp(bounds, axis=1).max()
    sinking = trace.outcome == Outcome.UNFINISHED and trace.loss[-1] < 0 and not near[-1]
    return curves[:, near] if trace.outcome == Outcome.DIVERGED or sinking else curves


def _span(values: Array) -> tuple[float, ...]:
    """The least, the least that a logarithmic axis can show, and the largest."""
    values = np.clip(values[np.isfinite(values)], -_LARGEST, _LARGEST)
    ends = [each.min() for each in (values, values[values > 0]) if each.size]
    return (*map(float, ends), float(values.max())) if ends else ()


@dataclass(frozen=True)
class Axes:
    """Row t of a run lies at shift + t × its stride. The shift puts step 0 on a log axis."""

    layout: Json
    strides: list[float]
    shift: float
    length: float

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and the highest value that can be seen."""
        low, high = self.layout["yaxis"]["range"]
        return (10.0**low, 10.0 ** min(high, 308)) if self.is_log else (low, high)

    @property
    def is_log(self) -> bool:
        return bool(self.layout["yaxis"]["type"] == "log")


def curve_axes(scene: Scene, runs: Sequence[Run | None], extents: Sequence[Extent]) -> Axes:
    counts_steps = scene.across == "steps"
    strides = [1.0 if counts_steps else evaluations_a_step(scene.setup, run) for run in runs]
    pairs = list(zip(strides, extents, strict=True))
    length = max(stride * max(extent.rows - 1, scene.steps) for stride, extent in pairs)
    briefest = min((stride * e.over_at for stride, e in pairs if e.over_at > 0), default=length)
    is_cramped = briefest < _UNREADABLE * length or min(strides) < _FEW_EVALUATIONS * max(strides)
    is_log = scene.xscale == "log" or (scene.xscale == "auto" and is_cramped)
    shift = min(strides) if is_log else 0.0
    work = _("passes over the data") if scene.landscape.fit else _("gradient evaluations")
    title = _("step") if counts_steps else work
    xaxis = style.axis(title, fixedrange=True, type_size="var(--curve-type)")
    yscale = "linear" if scene.yscale == "auto" and scene.curve == "sharpness" else scene.yscale
    layout = style.layout(
        xaxis=xaxis | (_log_steps(shift, length) if is_log else {"range": [0, length]}),
        yaxis=style.axis("", showgrid=True, gridcolor=style.LINE, fixedrange=True)
        | _scale([value for extent in extents for value in extent.span], yscale),
        margin=style.margin(right=14),
        dragmode=False,
        font=style.layout()["font"] | {"size": "var(--curve-type)"},
    )
    return Axes(layout, strides, shift, length)


def _log_steps(shift: float, length: float) -> Json:
    powers = range(math.ceil(math.log10(shift)), math.floor(math.log10(length)) + 1)
    ticks = [0.0, *(10.0**power for power in powers)]
    return {
        "type": "log",
        "range": [math.log10(shift), math.log10(shift + length)],
        "tickvals": [shift + tick for tick in ticks],
        "ticktext": [f"{tick:g}".replace("0000", "0k") for tick in ticks],
        "tickangle": 0,
    }


def _scale(spans: Sequence[float], wanted: str) -> Json:
    low, high = min(spans, default=0.0), max(spans, default=0.0)
    is_log = high > 0 and (wanted == "log" or (wanted == "auto" and low >= 0))
    if is_log:
        # An exact zero has no place on a log axis, and must not cost the others theirs.
        high = math.log10(high)
        low = max(math.log10(min(value for value in spans if value > 0)), high - _DECADES)
    padding = _PADDING * (high - low or abs(high)) or 1
    bounds = [low - padding, high + padding]
    if not is_log:
        return {"type": "linear", "range": bounds, "nticks": 5}
    return {"type": "log", "range": bounds} | _log_ticks(decades=bounds[1] - bounds[0])


def _log_ticks(decades: float) -> Json:
    if decades > 2:
        return {"dtick": math.ceil(decades / _MOST_TICKS)}
    if decades >= 1:
        # At 1, 2 and 5 in each decade, and in full: left to itself, Plotly labels 0.2 as "2".
        return {"dtick": "D2", "tickformat": "~g"}
    return {"nticks": 4}  # within one decade, Plotly spaces the values evenly
