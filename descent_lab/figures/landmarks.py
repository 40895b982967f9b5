"""The critical points on the ground: their marks, and their names."""

import math

import numpy as np

from descent_lab.experiments.terrain import Heights, is_above, landmarks, lowest_minima
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.language import _
from landscapes import CriticalPoint, Surface, View
from landscapes.critical import CELLS

_STROKE = 2 / CELLS  # of the view; the points of a line lie up to that far apart
_CROWD = 30  # of critical points; in one, only the minima are marked
_MOST_PLACES = 12  # that a name may choose from


def landmark_traces(points: list[CriticalPoint], side: float, heights: Heights) -> list[Json]:
    return [*_lines(points, side), *_marks(points, side, heights)]


def landmark_names(surface: Surface, view: View) -> list[Json]:
    """Each name is written once, at whichever of its places has most room."""
    points, lowest = landmarks(surface, view), lowest_minima(surface, surface.view)
    minima = [point for point in points if point.kind == "minimum"]
    saddles, peaks = ([p for p in points if p.kind == kind] for kind in ("saddle", "maximum"))
    local = [point for point in minima if lowest and is_above(surface, point, lowest[0])]
    named = {
        _("minimum"): [point for point in minima if point not in local],
        _("local minimum"): local,
        _("saddle"): saddles if len(points) <= _CROWD else [],
        _("maximum"): peaks if len(points) <= _CROWD else [],
    }
    return [
        {
            "text": text,
            "isMinimum": found[0].kind == "minimum",
            "places": [[p.x, p.y] for p in found[:: 1 + len(found) // _MOST_PLACES]],
        }
        for text, found in named.items()
        if found
    ]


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
    crowded = len(points) > _CROWD
    looks = {
        "minimum": (_("Minimum"), "star", "var(--small-star)" if crowded else "var(--star)"),
        "saddle": (_("Saddle"), "x-thin", "var(--small-mark)"),
        "maximum": (_("Maximum"), "circle-open-dot", "var(--small-mark)"),
    }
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
                        "size": size,
                        "color": style.INK if star else "var(--on-ground)",
                        "line": {
                            "color": style.PAPER if star else "var(--on-ground)",
                            "width": 1.2,
                        },
                    },
                    "hovertemplate": f"<b>{name}</b><br>%{{text}}<extra></extra>",
                }
            )
    return traces


def _tidy(value: float, scale: float) -> str:
    """Without the digits that are only the search's error."""
    return f"{round(value, 6 - math.floor(math.log10(scale))) + 0.0:.7g}"
