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

STAR = {
    "symbol": "star",
    "size": "var(--star)",
    "color": style.INK,
    "line": {"color": style.PAPER, "width": 1.2},
}
_ON_GROUND = {
    "size": "var(--small-mark)",
    "color": "var(--on-ground)",
    "line": {"color": "var(--on-ground)", "width": 1.2},
}
_SMALL_STAR = _ON_GROUND | {"symbol": "star", "size": "var(--small-star)", "color": style.PAPER}
_DOT = _ON_GROUND | {"symbol": "circle", "size": "var(--speck)", "line": {"width": 0}}


def landmark_traces(surface: Surface, view: View, heights: Heights) -> list[Json]:
    side = max(view[1] - view[0], view[3] - view[2]) if surface.size == 2 else view[1] - view[0]
    marks = _marks(_kinds(surface, view), side, heights, size=surface.size)
    return [*_lines(landmarks(surface, view), side), *marks]


def landmark_names(surface: Surface, view: View) -> list[Json]:
    """Each name is written once, at whichever of its places has most room."""
    words = {
        "minimum": _("minimum"),
        "local": _("local minimum"),
        "saddle": _("saddle"),
        "maximum": _("maximum"),
    }
    return [
        {
            "text": words[kind],
            "isMinimum": kind == "minimum",
            "isCrowd": len(found) > _MOST_PLACES,  # so other names may lie over its marks
            "places": [[p.x, p.y] for p in found[:: 1 + len(found) // _MOST_PLACES]],
        }
        for kind, found in _kinds(surface, view).items()
        if found
    ]


def _kinds(surface: Surface, view: View) -> dict[str, list[CriticalPoint]]:
    """A minimum is local if the home view has a lower one."""
    points, lowest = landmarks(surface, view), lowest_minima(surface, surface.view)
    minima = [point for point in points if point.kind == "minimum"]
    local = [point for point in minima if lowest and is_above(surface, point, lowest[0])]
    others = ("saddle", "maximum") if sum(p.heading is None for p in points) <= _CROWD else ()
    return {"minimum": [point for point in minima if point not in local], "local": local} | {
        kind: [point for point in points if point.kind == kind] for kind in others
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


def _marks(
    kinds: dict[str, list[CriticalPoint]], side: float, heights: Heights, *, size: int
) -> list[Json]:
    def label(point: CriticalPoint) -> str:
        place = ", ".join(_tidy(value, side) for value in point.coordinates(size).tolist())
        return _("({place})<br>loss {loss}", place=place, loss=_tidy(point.loss, heights.knee))

    isolated = {kind: [p for p in found if p.heading is None] for kind, found in kinds.items()}
    star = "var(--small-star)" if len(isolated["minimum"]) > _CROWD else "var(--star)"
    local = _DOT if len(isolated["local"]) > _MOST_PLACES else _SMALL_STAR
    looks = {
        "minimum": (_("Minimum"), STAR | {"size": star}),
        "local": (_("Local minimum"), local),
        "saddle": (_("Saddle"), _ON_GROUND | {"symbol": "x-thin"}),
        "maximum": (_("Maximum"), _ON_GROUND | {"symbol": "circle-open-dot"}),
    }
    return [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [point.x for point in found],
            "y": [point.y for point in found],
            "text": list(map(label, found)),
            "marker": marker,
            "hovertemplate": f"<b>{name}</b><br>%{{text}}<extra></extra>",
        }
        for kind, (name, marker) in looks.items()
        if (found := isolated.get(kind))
    ]


def _tidy(value: float, scale: float) -> str:
    """Without the digits that are only the search's error."""
    return f"{round(value, 6 - math.floor(math.log10(scale))) + 0.0:.7g}"
