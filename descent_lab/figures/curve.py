"""The curve: the loss, or another quantity, against the step."""

import math
from collections.abc import Sequence

import numpy as np

from descent_lab.experiments.curves import series
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.drawing import Box, Drawing, escaped
from descent_lab.figures.panels import ABOVE, BELOW
from descent_lab.language import _
from descent_lab.scene.model import Scene, Setup
from landscapes.landscape import Array
from optim import Outcome, Trace

_DECADES = 14  # below that lies only rounding
_MOST_TICKS = 6
_PADDING = 0.05
_LABEL_ROOM = 72  # px
_LARGEST = 1e300


def curve_names() -> dict[str, str]:
    return {
        "loss": _("Loss"),
        "distance": _("Distance to the minimum"),
        "gradient": _("Gradient norm"),
        "step": _("Step length"),
        "rate": _("Effective rate per axis"),
    }


def span(setup: Setup, trace: Trace, curves: Array) -> list[float]:
    """The values that the axis must hold. A run that blows up may not stretch it."""
    if not curves.size:
        return []
    left, right, bottom, top = setup.landscape.view
    near = np.abs(trace.path - trace.path[0]).max(axis=1) <= max(right - left, top - bottom)
    sinking = trace.outcome == Outcome.UNFINISHED and trace.loss[-1] < 0 and not near[-1]
    values = curves[:, near] if trace.outcome == Outcome.DIVERGED or sinking else curves
    values = values[np.isfinite(values)]
    if not values.size:
        return []
    # An exact zero has no place on a log axis, and must not cost the others theirs.
    least = values.min() if values.min() < 0 or not values.any() else values[values > 0].min()
    return [float(max(least, -_LARGEST)), float(min(values.max(), _LARGEST))]


def curve_layout(steps: int, spans: Sequence[float]) -> Json:
    return style.layout(
        xaxis=style.axis(
            _("step"), range=[0, steps], fixedrange=True, type_size="var(--curve-type)"
        ),
        yaxis=style.axis("", showgrid=True, gridcolor=style.LINE, fixedrange=True) | _scale(spans),
        margin=style.margin(right=14),
        dragmode=False,
        font=style.layout()["font"] | {"size": "var(--curve-type)"},
    )


def _scale(spans: Sequence[float]) -> Json:
    low, high = min(spans, default=0.0), max(spans, default=0.0)
    is_log = low >= 0 and high > 0
    if is_log:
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


def draw_curve(scene: Scene, drawing: Drawing, box: Box) -> None:
    traces, spans = [], []
    last = None if drawing.step is None else drawing.step + 1
    for drawn in drawing.paths:
        curves = series(scene.setup, drawn.run, drawn.trace, scene.curve)
        spans += span(scene.setup, drawn.trace, np.array(curves))
        line, _marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
        for values, dashes in zip(curves, ({}, {"dash": "2px,3px"}), strict=False):
            y = pack(values[:last], "f8")
            traces.append({"type": "scatter", "mode": "lines", "y": y, "line": line | dashes})
            traces[-1]["name"] = escaped(drawn.label)
    steps = max([scene.steps, *(len(drawn.trace.path) - 1 for drawn in drawing.paths)])
    layout = curve_layout(steps, spans)
    yaxis = layout["yaxis"] | {"title": {"text": curve_names()[scene.curve], "standoff": 4}}
    area = box.inset(left=_LABEL_ROOM, right=18, top=ABOVE, bottom=BELOW)
    drawing.add(traces, drawing.panel(area, layout["xaxis"], yaxis))
