"""The model view: what a problem's current point means."""

import math

import numpy as np

from descent_lab.errors import shorten
from descent_lab.figures import fit, style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import line_in_view
from descent_lab.figures.drawing import Box, Drawing, escaped
from descent_lab.language import _
from descent_lab.scene import Scene
from landscapes import Surface
from landscapes.arrays import Array, View
from landscapes.picture import Mark, Picture
from optim import Trace

_TONES = {
    "plain": style.MUTED,
    "first": "var(--first)",
    "second": "var(--second)",
    "exact": style.INK,
}
_REGIONS = ("var(--first-region)", "var(--second-region)")  # below a boundary's level, and above
_LEFT, _BELOW, _TITLE, _EDGE = 64, 44, 24, 10  # px around it, in a finished figure
_LONGEST_TITLE = 24  # characters that fit along the short side
_NUMBERS = 6_000  # for each run and parameter pair, which bounds how many steps get their own frame


def mark_trace(mark: Mark) -> Json:
    colour = _TONES[mark.tone]
    trace: Json = {
        "type": "scatter",
        "x": mark.x.tolist(),
        "y": mark.y.tolist(),
        "hoverinfo": "skip",
    }
    if mark.z is not None:
        scale = [[0, style.PAPER], [1, "var(--image)"]]
        return trace | {
            "type": "heatmap",
            "z": pack(mark.z, "f4"),
            "colorscale": scale,
            "showscale": False,
        }
    if mark.kind == "bars":
        return trace | {"type": "bar", "marker": {"color": colour, "opacity": 0.45}}
    if mark.kind == "dots":
        symbol = {"plain": "circle", "first": "circle-open", "second": "x-thin-open"}[mark.tone]
        size = 10 if mark.tone == "first" else 4 if len(mark.x) > 100 else 5
        return trace | {
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": size},
        }
    labels = {"text": [f"<b>{mark.label}</b>"], "textfont": {"color": colour, "size": 17}}
    line = {
        "color": colour,
        "width": 1.3,
        "dash": "dash" if mark.tone in ("first", "exact") else "dot",
    }
    return (
        trace | {"mode": "lines+text", "line": line} | (labels if mark.label else {"mode": "lines"})
    )


def backdrop(surface: Surface) -> Json:
    assert surface.model
    picture = surface.model.picture()

    def axis(name: str) -> Json:
        title = escaped(shorten(_(name), _LONGEST_TITLE))
        found = style.axis(title, fixedrange=True, visible=not picture.equal, nticks=5)
        return found | {"exponentformat": "B"}  # 40k and 200µ, as data is usually read

    margin = style.margin(right=8) | (dict.fromkeys("lrtb", 6) if picture.equal else {})
    return {
        "data": list(map(mark_trace, picture.marks)),
        "layout": style.layout(
            xaxis=axis(picture.axes[0]),
            yaxis=axis(picture.axes[1]),
            margin=margin,
            dragmode=False,
            hovermode=False,
            bargap=0.1,
        ),
        "view": list(map(float, picture.view)),
        "equal": picture.equal,
        "moving": picture.moving,
        "regions": _REGIONS,
    }


@np.errstate(all="ignore")
def frames(surface: Surface, trace: Trace) -> Json:
    """The model at each step, or if that is too much, at steps that begin close together."""
    assert surface.model
    if not len(trace.path):
        return {"rows": [], "shapes": pack([], "f4"), "fit": None}
    each = surface.model.shapes(trace.path[:1].T).size
    count = max(_NUMBERS // each, 80)
    rows = np.arange(len(trace.path))
    if count < len(rows):
        rows = np.unique(np.rint(np.linspace(0, 1, count) ** 2 * rows[-1]).astype(int))
    shapes = np.moveaxis(surface.model.shapes(trace.path[rows].T), -1, 0).reshape(len(rows), -1)
    # Clipping a far point would bend the line to it, so it is left out.
    shapes = np.where(np.abs(shapes) < 1e30, shapes, np.nan)
    packed = pack(shapes, "f4" if _suits_32_bits(surface.model.picture()) else "f8")
    fitted = fit.along_the_path(surface.fit, trace) if surface.fit else None
    return {"rows": rows.tolist(), "shapes": packed, "fit": fitted}


def _suits_32_bits(picture: Picture) -> bool:
    """Not so for data such as timestamps, which vary little beside their size."""
    bounds = np.reshape(picture.view, (2, 2))
    return bool((np.ptp(bounds, axis=1) > 1e-3 * np.abs(bounds).max(axis=1)).all())


@np.errstate(all="ignore")
def draw_model(scene: Scene, drawing: Drawing, box: Box) -> None:
    """Each run's model at the drawing's step."""
    model = scene.landscape.model
    assert model
    picture, figure = model.picture(), backdrop(scene.landscape)
    left, below = (_EDGE, _EDGE) if picture.equal else (_LEFT, _BELOW)
    area = box.inset(left=left, right=_EDGE, top=_TITLE, bottom=below)
    view = area.filled_by(picture.view) if picture.equal else picture.view
    xaxis = figure["layout"]["xaxis"] | {"range": list(map(float, view[:2]))}
    yaxis = figure["layout"]["yaxis"] | {"range": list(map(float, view[2:]))}
    traces = figure["data"]
    for drawn in drawing.paths:
        path = drawn.trace.path[: None if drawing.step is None else drawing.step + 1]
        if len(path):
            line, marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
            shape = _shape(picture, model.shapes(path[-1:].T)[..., 0], view)
            is_selected = drawn.slot == scene.slots[scene.selected]
            if picture.moving == "boundary" and is_selected and not drawing.lines_only:
                traces[:0] = _regions(shape)
            look = {"marker": marker | {"size": 8}} if picture.moving == "dots" else {"line": line}
            traces.append(shape | look | {"name": escaped(drawn.label)})
    drawing.add(traces, drawing.panel(area, xaxis, yaxis, equal=picture.equal))
    drawing.title(area, _(picture.title))
    for mark in picture.marks:
        if mark.tone == "exact":
            drawing.key(_("Exact fit"), {"mode": "lines", "line": mark_trace(mark)["line"]})


def _regions(boundary: Json) -> list[Json]:
    """Each side of a boundary in the colour of its class. Plotly fills what is excluded."""
    return [
        boundary
        | {"contours": {"type": "constraint", "operation": operation, "value": 0}}
        | {"fillcolor": colour, "line": {"width": 0}, "hoverinfo": "skip"}
        for operation, colour in zip("><", _REGIONS, strict=True)
    ]


def _shape(picture: Picture, shape: Array, view: View) -> Json:
    if picture.moving == "boundary":
        side = math.isqrt(shape.size)
        x, y = np.linspace(*picture.view[:2], side), np.linspace(*picture.view[2:], side)
        level = {"coloring": "none", "start": 0, "end": 1e-9, "size": 1}
        grid = {"x": pack(x, "f8"), "y": pack(y, "f8"), "z": pack(shape.reshape(side, side), "f8")}
        return {"type": "contour", "contours": level, "autocontour": False} | grid
    points = np.vstack([shape.T, shape.T[:1]]) if picture.moving == "loop" else shape.T
    x, y = points.T if picture.moving == "dots" else line_in_view(view, points)[0].T
    mode = "markers" if picture.moving == "dots" else "lines"
    return {"type": "scatter", "mode": mode, "x": pack(x, "f8"), "y": pack(y, "f8")}
