"""The runs: how each one looks, and the numbers that the browser puts into those traces."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.words import is_local, outcome_words, run_names
from descent_lab.language import _
from descent_lab.scene.model import Scene, Setup
from optim import Outcome, Trace

_FARTHEST = 1e30  # fits a 32-bit number
_TITLE = {
    "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "showarrow": False,
}  # fmt: skip


def looks(scene: Scene) -> list[Json]:
    """For each run, its traces without their points."""
    where = _("step %{pointNumber}<br>(%{x:.5~g}, %{y:.5~g})<br>loss %{customdata:.5~g}")
    when = _("step %{x}<br>%{y:.5~g}")
    found = []
    for index, name in enumerate(run_names(scene)):
        line = {"color": style.colour(index), "width": 2, "shape": "linear"}
        stroke = {"type": "scatter", "mode": "lines", "name": name, "line": line}
        dots = {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
        marker = style.marker(index)
        found.append({
            "name": name,
            "colour": style.colour(index),
            "outline": style.SHAPES[index][1],
            "title": _TITLE | {"text": f"<b>{name}</b>", "font": {"color": style.colour(index)}},
            "line": stroke | {"hovertemplate": f"<b>{name}</b><br>{where}<extra></extra>"},
            "curve": stroke | {"hovertemplate": f"<b>{name}</b><br>{when}<extra></extra>"},
            "dots": dots | {"marker": marker},
            "exits": dots | {"marker": marker | {"symbol": "arrow-wide", "size": 15}},
        })  # fmt: skip
    return found


def run_data(setup: Setup, trace: Trace) -> Json:
    # Shrinking both coordinates alike keeps the direction of a point that is far off any screen.
    reach = np.abs(trace.path).max(axis=1, keepdims=True)
    x, y = (trace.path * (_FARTHEST / np.maximum(reach, _FARTHEST))).T
    return {
        "x": pack(x, "f4"),
        "y": pack(y, "f4"),
        "loss": pack(trace.loss, "f8"),
        "outcome": "local" if is_local(setup.landscape, trace) else trace.outcome.value,
        "words": outcome_words(setup.landscape, trace),
        "span": _span(setup, trace),
    }


def _span(setup: Setup, trace: Trace) -> list[float]:
    """The losses that the curve's axis must hold. A run that blows up may not stretch it."""
    loss = trace.loss
    left, right, bottom, top = setup.landscape.view
    near = np.abs(trace.path - trace.path[:1]).max(axis=1) <= max(right - left, top - bottom)
    if trace.outcome in (Outcome.DIVERGED, Outcome.UNFINISHED) and not near[-1:].all():
        escaping = trace.outcome == Outcome.DIVERGED or loss[-1] < 0
        loss = loss[near] if escaping else loss
    if not loss.size:
        return []
    # An exact zero has no place on a log axis, and must not cost the others theirs.
    least = loss.min() if loss.min() < 0 or not loss.any() else loss[loss > 0].min()
    return [float(least), float(min(loss.max(), 1e300))]


def curve_layout(steps: int) -> Json:
    return style.layout(
        xaxis=style.axis(_("step"), range=[0, steps], fixedrange=True),
        yaxis=style.axis("", showgrid=True, gridcolor=style.LINE, fixedrange=True, nticks=5),
        margin={"l": 46, "r": 14, "t": 8, "b": 36, "autoexpand": False},
        dragmode=False,
    )
