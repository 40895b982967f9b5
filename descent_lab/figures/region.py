"""A constraint on the picture: its outline, the ground that it rules out, and its minima."""

import numpy as np

from descent_lab.experiments.terrain import is_above, landmarks
from descent_lab.figures import style
from descent_lab.figures.arrays import Json
from descent_lab.figures.landmarks import STAR, landmark_names
from descent_lab.language import _
from landscapes import CriticalPoint, Surface, View
from landscapes.arrays import Array

LOOK = {"veil": "var(--ruled-out)", "line": {"color": style.INK, "width": "var(--curve-stroke)"}}
_FAR = 6  # views
_GRIP_HEIGHT = 0.8  # of a graph's view


def outline(surface: Surface, view: View) -> Array:
    """As (axis, corner). On a graph, an interval is a band of every height."""
    assert surface.region
    corners = surface.region.corners
    if surface.size == 2:
        return corners
    low, high = np.array(view[2:]) + _FAR * np.array([-1, 1]) * (view[3] - view[2])
    return np.array([corners[0], [low, low, high, high, low]])


def held_minima(surface: Surface) -> list[CriticalPoint]:
    """Those that only the boundary makes, lowest first."""
    assert surface.region
    found = (point for point in landmarks(surface, surface.view) if point.kind == "minimum")
    free = [p for p in landmarks(surface.unconstrained, surface.view) if p.kind == "minimum"]
    grain = 1e-6 * (surface.view[1] - surface.view[0])
    return [p for p in found if all(max(abs(p.x - q.x), abs(p.y - q.y)) > grain for q in free)]


def _stars(surface: Surface) -> dict[str, list[list[float]]]:
    lowest = [p for p in landmarks(surface, surface.view) if p.kind == "minimum"][:1]
    places = {"lowest": list[list[float]](), "local": []}
    for point in held_minima(surface):
        places["local" if is_above(surface, point, lowest[0]) else "lowest"].append(
            [point.x, point.y]
        )
    return places


def region_part(surface: Surface, view: View) -> Json | None:
    """For the page, which draws it by itself, so that a resize leaves the ground alone."""
    if not (region := surface.region):
        return None
    stars, height = _stars(surface), view[2] + _GRIP_HEIGHT * (view[3] - view[2])
    own = {"text": _("constrained minimum"), "isMinimum": True, "isCrowd": False}
    names = [own | {"places": stars["lowest"], "isAnAnswer": True}]
    for name in landmark_names(surface.unconstrained, view):
        inside = [p for p in name["places"] if region.holds(np.array(p[: surface.size]))]
        if name["isMinimum"] and not inside:
            names.append(name | {"text": _("free minimum"), "isMinimum": False})
        else:
            names.append(name | {"places": inside})
    return {
        "outline": outline(surface, view).T.tolist(),
        "grips": [[*grip, height][:2] for grip in region.grips],
        "gripWords": _("Edge of the constraint. Drag it, or use the arrow keys."),
        "stars": stars,
        "names": names,
        "look": LOOK,
    }


def region_traces(surface: Surface, view: View, *, lines_only: bool) -> list[Json]:
    if not surface.region:
        return []
    x, y = outline(surface, view).tolist()
    left, right, bottom, top = view
    across = [left - _FAR * (right - left), right + _FAR * (right - left)]
    up = [bottom - _FAR * (top - bottom), top + _FAR * (top - bottom)]
    # Round the region one way, and round the whole ground the other.
    around = {
        "x": x + [across[n] for n in (0, 0, 1, 1, 0)],
        "y": y + [up[n] for n in (0, 1, 1, 0, 0)],
    }
    veil = around | {"mode": "none", "fill": "toself", "fillcolor": LOOK["veil"]}
    edge = {"x": x, "y": y, "mode": "lines", "line": LOOK["line"]}
    stars = [
        {"mode": "markers", "marker": STAR | {"size": size}, "name": _("constrained minimum")}
        | {"x": [place[0] for place in places], "y": [place[1] for place in places]}
        for places, size in zip(
            _stars(surface).values(), ("var(--star)", "var(--small-star)"), strict=True
        )
    ]
    shown = [*([] if lines_only else [veil]), edge, *stars]
    return [{"type": "scatter", "hoverinfo": "skip"} | trace for trace in shown]
