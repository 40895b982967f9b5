"""The ground under the paths: contours, critical points and axes."""

import math

import numpy as np

from descent_lab import engine
from descent_lab.experiments.terrain import Heights, Terrain, landmarks, sample
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.model import mark_trace
from descent_lab.language import _
from landscapes import CriticalPoint, Surface, View
from landscapes.critical import CELLS
from landscapes.landscape import Array
from landscapes.notation import letter

COLOURS = [[0, "var(--low)"], [0.55, "var(--middle)"], [1, "var(--high)"]]
_LEVELS = 16
_STROKE = 2 / CELLS  # of the view; the points of a line lie up to that far apart
_BELOW, _ABOVE = 0.5, 0.5  # how far heights may run past the scale before they are cut off
_UNIT = 65535 / (_BELOW + 1 + _ABOVE)  # heights travel as 16-bit numbers


@engine.remembered(has_words=True)
def ground(surface: Surface, view: View) -> Json:
    terrain = sample(surface, view)
    with np.errstate(all="ignore"):
        height = _filled(np.clip(terrain.heights(terrain.loss), -_BELOW, 1 + _ABOVE))
    step = _UNIT / _LEVELS
    contour = {
        "type": "contour",
        "x": pack(terrain.x, "f8"),
        "y": pack(terrain.y, "f8"),
        "z": pack(np.rint((height + _BELOW) * _UNIT), "u2"),
        "autocontour": False,
        "contours": {
            "start": _BELOW * _UNIT + step / 2,
            "end": (_BELOW + 1) * _UNIT + step,
            "size": step,
        },
        "colorscale": COLOURS,
        "line": {"color": "var(--contour)", "width": 0.7, "smoothing": 1},
        "colorbar": _colour_bar(terrain.heights),
        "hoverinfo": "skip",
    }
    x, y = surface.formula.variables
    side = max(view[1] - view[0], view[3] - view[2])
    return {
        "data": [
            contour,
            *_undefined(terrain, view),
            *map(mark_trace, surface.parts.guides),
            *_lines(landmarks(surface, view), side),
            *_marks(landmarks(surface, view), side, terrain.heights),
        ],
        "layout": style.layout(
            xaxis=style.axis(f"<i>{letter(x)}</i>"),
            yaxis=style.axis(f"<i>{letter(y)}</i>", scaleanchor="x", scaleratio=1),
            margin=style.margin(right=8),
            dragmode="pan",
        ),
    }


def as_lines(ground: Json, colour: str) -> Json:
    """The same ground with its contours left unfilled, and so without a colour bar."""
    heights, *rest = ground["data"]
    lines = {key: value for key, value in heights.items() if key != "colorbar"} | {
        "contours": heights["contours"] | {"coloring": "none"},
        "line": heights["line"] | {"color": colour},
    }
    return ground | {"data": [lines, *rest]}


def _filled(height: Array) -> Array:
    """Without NaN, over which Plotly is very slow. The rim carries on under the cover."""
    for _ring in range(2):
        for axis, shift in ((0, 1), (0, -1), (1, 1), (1, -1)):
            height = np.where(np.isnan(height), np.roll(height, shift, axis), height)
    return np.nan_to_num(height)


def _undefined(terrain: Terrain, view: View) -> list[Json]:
    """A labelled cover over the region in which the formula has no value."""
    missing = np.isnan(terrain.loss)
    # A lone point or line, such as 0/0 on an axis, has no area to cover.
    if not (missing[1:, 1:] & missing[:-1, 1:] & missing[1:, :-1] & missing[:-1, :-1]).any():
        return []
    cover = {
        "type": "contour",
        "x": pack(terrain.x, "f8"),
        "y": pack(terrain.y, "f8"),
        "z": pack(missing, "u1"),
        "contours": {"type": "constraint", "operation": "<", "value": 0.5},
        "fillcolor": "var(--undefined)",
        "line": {"color": style.MUTED, "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
    }
    x, y = np.meshgrid(terrain.x, terrain.y)
    depth = (missing & (view[0] < x) & (x < view[1]) & (view[2] < y) & (y < view[3])).astype(int)
    for level in range(1, 30):  # wears the region away, to put the label where there is most room
        rolled = [np.roll(depth, shift, axis) for shift in (1, -1) for axis in (0, 1)]
        depth += np.min([depth, *rolled], axis=0) >= level
    deepest = np.flatnonzero(depth == depth.max())
    at = deepest[[len(deepest) // 2]] if depth.max() > 5 else deepest[:0]
    label = {
        "type": "scatter",
        "mode": "text",
        "x": x.flat[at].tolist(),
        "y": y.flat[at].tolist(),
        "text": [_("undefined")],
        "hoverinfo": "skip",
    }
    return [cover, label]


def height_ticks(heights: Heights) -> tuple[Array, list[str]]:
    """Plotly spaces levels evenly, so scales are labelled with the losses behind the heights."""
    exact = heights.loss(np.linspace(0.04, 0.98, 6))
    gaps = np.gradient(exact)
    digits = -np.floor(np.log10(np.maximum(gaps / 3, 1e-300)))
    losses = np.array([round(v, int(d)) for v, d in zip(exact.tolist(), digits, strict=True)])
    # Beside a large constant, it takes many digits to tell the levels apart.
    length = next((n for n in range(6, 16) if all(float(f"{v:.{n}g}") == v for v in losses)), 16)
    return heights(losses), [f"{loss + 0.0:.{length}g}".replace("-", "−") for loss in losses]


def _colour_bar(heights: Heights) -> Json:
    ticks, labels = height_ticks(heights)
    return {
        "tickvals": ((ticks + _BELOW) * _UNIT).tolist(),
        "ticktext": labels,
        "title": {"text": _("loss"), "font": {"size": 12}},
        "tickfont": {"size": 11},
        "thickness": 8,
        "outlinewidth": 0,
        "len": 0.6,
        "xpad": 6,
        "x": 1,
        "y": 0,
        "yanchor": "bottom",
        "ypad": 0,
    }


def _lines(points: list[CriticalPoint], side: float) -> list[Json]:
    """Lines of minima and of maxima, as short strokes that overlap."""
    looks = {
        "minimum": (_("Line of minima"), {"color": style.INK, "width": 3}),
        "maximum": (_("Line of maxima"), {"color": style.MUTED, "width": 1}),
    }
    traces = []
    for kind, (name, line) in looks.items():
        found = [(p.x, p.y, p.heading) for p in points if p.kind == kind and p.heading is not None]
        if found:
            x, y, heading = np.array(found).T[..., None]
            along = _STROKE * side * np.array([-0.5, 0.5, np.nan])  # NaN lifts the pen
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "name": name,
                    "x": pack((x + along * np.cos(heading)).ravel(), "f8"),
                    "y": pack((y + along * np.sin(heading)).ravel(), "f8"),
                    "line": line,
                    "hovertemplate": f"<b>{name}</b><extra></extra>",
                }
            )
    return traces


def _marks(points: list[CriticalPoint], side: float, heights: Heights) -> list[Json]:
    def label(point: CriticalPoint) -> str:
        x, y, loss = _tidy(point.x, side), _tidy(point.y, side), _tidy(point.loss, heights.knee)
        return _("({x}, {y})<br>loss {loss}", x=x, y=y, loss=loss)

    points = [point for point in points if point.heading is None]
    looks = {
        "minimum": (_("Minimum"), "star", 21),
        "saddle": (_("Saddle"), "x-thin", 8),
        "maximum": (_("Maximum"), "circle-open-dot", 9),
    }
    crowded = len(points) > 30
    traces = []
    for kind, (name, symbol, size) in looks.items():
        found = [point for point in points if point.kind == kind]
        if found and (kind == "minimum" or not crowded):
            star = kind == "minimum"
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": name,
                    "x": [point.x for point in found],
                    "y": [point.y for point in found],
                    "text": list(map(label, found)),
                    "marker": {
                        "symbol": symbol,
                        "size": size * (0.6 if crowded else 1),
                        "color": style.INK if star else style.MUTED,
                        "line": {"color": style.PAPER if star else style.MUTED, "width": 1.2},
                    },
                    "hovertemplate": f"<b>{name}</b><br>%{{text}}<extra></extra>",
                }
            )
    return traces


def _tidy(value: float, scale: float) -> str:
    """Without the digits that are only the search's error."""
    return f"{round(value, 6 - math.floor(math.log10(scale))) + 0.0:.7g}"
