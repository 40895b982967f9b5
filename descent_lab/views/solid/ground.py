"""The ground in three dimensions, and the heights of paths over it."""

from dataclasses import dataclass

import numpy as np

from descent_lab import engine
from descent_lab.experiments.cost import grid_seconds
from descent_lab.experiments.terrain import Heights, fit_heights, landmarks, lowest_minima
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import inside
from descent_lab.figures.contour import height_ticks
from descent_lab.figures.region import LOOK
from descent_lab.figures.shading import COLOURS
from descent_lab.language import _
from landscapes import Surface, View
from landscapes.landscape import Array
from landscapes.notation import letter
from optim import Trace

_CELLS, _RIM_POINTS = 140, 200
_LIFT = 0.012  # paths ride this far above the ground, or its facets would swallow them
CEILING = 1.15
_RANGE = (-0.1, CEILING)
_FAR_HEIGHTS = (-3, 4)
_PIT = 30  # the scale is logarithmic from a thirtieth of its span, or sooner
_FAR_AWAY = 20  # views


@dataclass(frozen=True)
class Relief:
    surface: Surface
    view: View
    is_log: bool

    @np.errstate(all="ignore")
    def heights_of(self, losses: Array) -> Array:
        heights = _sampled(self.surface, self.view, self.is_log)[3]
        return np.clip(heights(losses) + _LIFT, *_FAR_HEIGHTS)

    def __call__(self, trace: Trace) -> Array:
        """The height of each row of a path, or NaN where it is far out of the picture."""
        left, right, bottom, top = self.view
        reach = _FAR_AWAY * max(right - left, top - bottom)
        is_near = (np.abs(trace.path - (left, bottom)) < reach).all(axis=1)
        return np.where(is_near, self.heights_of(trace.loss), np.nan)


@engine.remembered(grid_seconds)
@np.errstate(all="ignore")
def _sampled(surface: Surface, view: View, log: bool) -> tuple[Array, Array, Array, Heights]:
    cells = _CELLS if surface.loss.cost < 300 else _CELLS // 3
    x, y = np.linspace(*view[:2], cells + 1), np.linspace(*view[2:], cells + 1)
    loss = surface.value(np.meshgrid(x, y))
    fitted = fit_heights(loss)
    lows = [point.loss for point in landmarks(surface, view) if point.kind == "minimum"]
    low = min([fitted.low, *lows])
    span = fitted.high - low
    # Without a minimum there is no pit to open up, and a strong logarithm would flatten the rest.
    knee = min(fitted.knee, span / _PIT if lows else span)
    return x, y, loss, Heights(low, fitted.high, knee if log else 1e9 * span)


@np.errstate(all="ignore")
def rim(relief: Relief, surface: Surface) -> Json | None:
    """The surface's constraint, if any: its `outline` on the ground, and the `minima` within it."""
    if not (region := surface.region):
        return None

    def raised(points: Array) -> list[list[float | None]]:
        """Without a height where it cannot be seen."""
        heights = relief.heights_of(surface.value(points))
        is_seen = inside(relief.view, points.T) & (heights < CEILING)
        return [
            [x, y, z if seen else None]
            for x, y, z, seen in zip(*points.tolist(), heights.tolist(), is_seen, strict=True)
        ]

    ways = np.union1d(np.linspace(0, region.perimeter, _RIM_POINTS), region.ways_to_corners)
    lowest = np.reshape([(p.x, p.y) for p in lowest_minima(surface, relief.view)], (-1, 2)).T
    return {
        "outline": raised(region.boundary(ways)[0]),
        "minima": [point for point in raised(lowest) if point[2] is not None],
        "minimumName": _("constrained minimum"),
        "line": LOOK["line"],
    }


def solid(relief: Relief) -> Json:
    surface, view = relief.surface, relief.view
    x, y, loss, heights = _sampled(surface, view, relief.is_log)
    with np.errstate(all="ignore"):
        z = np.clip(heights(loss), *_FAR_HEIGHTS)
    ground = {
        "type": "surface",
        "x": x.tolist(),
        "y": y.tolist(),
        "z": pack(z, "f4"),
        "cmin": 0,
        "cmax": 1,
        "colorscale": COLOURS,
        "showscale": False,
        "hoverinfo": "none",
        "lighting": {"ambient": 0.5, "diffuse": 0.53, "specular": 0.05, "fresnel": 0},
        "lightposition": {"x": -10000, "y": 2000, "z": 3000},
        "contours": {
            "x": {"highlight": False},
            "y": {"highlight": False},
            "z": {
                "show": True,
                "start": 0.03,
                "end": 1.1,
                "size": 1 / 16,
                "highlight": False,
                "color": "var(--contour-3d)",
            },
        },
    }
    lowest = [
        point
        for point in landmarks(surface, view)
        if point.kind == "minimum" and inside(view, np.array([point.x, point.y]))
    ]
    marks: Json = {
        "type": "scatter3d",
        "mode": "markers",
        "x": [point.x for point in lowest],
        "y": [point.y for point in lowest],
        "z": (heights(np.array([point.loss for point in lowest])) + _LIFT).tolist(),
        "marker": {"symbol": "diamond", "size": 4, "color": style.INK},
        "hoverinfo": "skip",
    }
    ticks, labels = height_ticks(heights)

    def axis(title: str, bounds: tuple[float, ...], **more: object) -> Json:
        plain = {"showspikes": False, "zeroline": False, "gridcolor": style.LINE, "nticks": 5}
        return {"title": {"text": title}, "range": bounds, "tickangle": 0} | plain | more

    width, depth = view[1] - view[0], view[3] - view[2]
    side = max(width, depth)
    scene = {
        "xaxis": axis(letter(surface.formula.variables[0]), view[:2]),
        "yaxis": axis(letter(surface.formula.variables[1]), view[2:]),
        "zaxis": axis(_("loss"), _RANGE, tickvals=ticks[1::2].tolist(), ticktext=labels[1::2]),
        "aspectmode": "manual",
        "aspectratio": {"x": width / side, "y": depth / side, "z": 0.4},
        "dragmode": "turntable",
    }
    return {
        "data": [ground, marks],
        "layout": style.layout(scene=scene, margin=dict.fromkeys("lrtb", 0)),
        # For the page, which draws these over the ground, and has no room for axes around it.
        "edges": [
            {
                "text": letter(name),
                "place": [float(x[i]), float(y[j]), float(np.nan_to_num(z[j, i]))],
            }
            for name, i, j in zip(
                surface.formula.variables, (len(x) // 2, -1), (0, len(y) // 2), strict=True
            )
        ],
        "minimumName": _("minimum"),
        "minima": [list(point) for point in zip(marks["x"], marks["y"], marks["z"], strict=True)],
    }
