"""The ground under the paths: lit terrain, contours, critical points and axes."""

import numpy as np

from descent_lab import engine
from descent_lab.experiments.plane import axis_names
from descent_lab.experiments.terrain import Heights, Terrain, sample
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.graph import graph_ground
from descent_lab.figures.landmarks import landmark_names, landmark_traces
from descent_lab.figures.model import mark_trace
from descent_lab.figures.shading import COLOURS, terrain_images
from descent_lab.language import _
from landscapes import Surface, View
from landscapes.landscape import Array
from landscapes.notation import letter

_LEVELS = 16
_CONTOUR_POINTS = 240  # on each axis; Plotly's time grows with their square
_BELOW, _ABOVE = 0.5, 0.5  # how far heights may run past the scale before they are cut off
_UNIT = 65535 / (_BELOW + 1 + _ABOVE)  # heights travel as 16-bit numbers
_ARROWS_ACROSS = 15  # the view's longer side
_ARROW_REACH = 1.1  # of that side, from its middle
# An arrow along the real axis, in spacings: its tail, its tip, both barbs, and a lift of the pen.
_ARROW = np.array([-0.24, 0.24, 0.06 + 0.1j, 0.24, 0.06 - 0.1j, np.nan])


@engine.remembered(has_words=True)
def ground(surface: Surface, view: View) -> Json:
    """Plotly's `data` and `layout`, the `images` to lay under them, and the `names` of places."""
    terrain = sample(surface, view)
    with np.errstate(all="ignore"):
        height = _filled(np.clip(terrain.heights(terrain.loss), -_BELOW, 1 + _ABOVE))
    every = -(-len(terrain.x) // _CONTOUR_POINTS)
    coarse, step = terrain.thinned(every), _UNIT / _LEVELS
    contour = {
        "type": "contour",
        "x": pack(coarse.x, "f8"),
        "y": pack(coarse.y, "f8"),
        "z": pack(np.rint((height[::every, ::every] + _BELOW) * _UNIT), "u2"),
        "autocontour": False,
        "contours": {
            "coloring": "none",
            "start": _BELOW * _UNIT + step / 2,
            "end": (_BELOW + 1.3) * _UNIT,
            "size": step,
        },
        "line": {"color": "var(--contour)", "width": "var(--hairline)", "smoothing": 1},
        "hoverinfo": "skip",
    }
    x, y = surface.formula.variables
    side = max(view[1] - view[0], view[3] - view[2])
    return {
        "data": [
            contour,
            *_undefined(coarse, view),
            *map(mark_trace, surface.parts.guides),
            *landmark_traces(surface, view, terrain.heights),
        ],
        "layout": style.layout(
            xaxis=style.axis(f"<i>{letter(x)}</i>"),
            yaxis=style.axis(f"<i>{letter(y)}</i>", scaleanchor="x", scaleratio=1),
            dragmode="pan",
        ),
        "images": terrain_images(terrain, height, side),
        "names": landmark_names(surface, view),
        "bar": _colour_bar(terrain.heights),
    }


def shown_ground(surface: Surface, view: View, has_arrows: bool, ink: str = "") -> Json:
    """With `ink`, its lines suit a map's colours, or a page without any."""
    if surface.size == 1:
        return graph_ground(surface, view, ink)
    plain = ground(surface, view)
    lines, *rest = plain["data"]
    lines = lines | {"line": lines["line"] | {"color": ink}} if ink else lines
    return plain | {"data": [lines, *([_arrows(surface, view)] if has_arrows else []), *rest]}


def stage_ground(surface: Surface, view: View, has_arrows: bool, ink: str = "") -> Json:
    """For the page, where the ground fills its panel and the numbers of the axes lie on it."""
    found = shown_ground(surface, view, has_arrows, ink)
    inside = {"ticklabelposition": "inside", "ticks": "", "title": {"text": ""}, "nticks": 7}
    inside |= {"tickfont": {"color": "var(--on-ground)"}}
    layout = found["layout"] | {name: found["layout"][name] | inside for name in ("xaxis", "yaxis")}
    margin = {"margin": dict.fromkeys("lrtb", 0) | {"autoexpand": False}}
    own = {"layout": layout | margin, "axes": list(map(letter, axis_names(surface)))}
    return {name: part for name, part in found.items() if name != "bar"} | own


@np.errstate(all="ignore")
def _arrows(surface: Surface, view: View) -> Json:
    """All of one length, since slopes may differ a millionfold."""
    left, right, bottom, top = view
    spacing = max(right - left, top - bottom) / _ARROWS_ACROSS
    reach = round(_ARROW_REACH * _ARROWS_ACROSS)
    offsets = spacing * (np.arange(-reach, reach) + 0.5)
    points = np.array(np.meshgrid((left + right) / 2 + offsets, (bottom + top) / 2 + offsets))
    slope = surface.gradient(points)
    downhill = -(slope[0] + 1j * slope[1]) / np.hypot(*slope)
    has_way = np.isfinite(downhill) & np.isfinite(surface.value(points))
    middles = (points[0] + 1j * points[1])[has_way, None]
    corners = (middles + spacing * downhill[has_way, None] * _ARROW).ravel()
    return {
        "type": "scatter",
        "mode": "lines",
        "name": _("Downhill"),
        "x": pack(corners.real, "f8"),
        "y": pack(corners.imag, "f8"),
        "line": {"color": "var(--on-ground)", "width": "var(--thin)", "simplify": False},
        "opacity": 0.7,
        "hoverinfo": "skip",
    }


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
    """A trace without points, because an image has no colour bar of its own."""
    ticks, labels = height_ticks(heights)
    bar = {
        "tickvals": ticks.tolist(),
        "ticktext": labels,
        "title": {"text": _("loss"), "font": {"size": 12}},
        "tickfont": {"size": 11},
        "thickness": 8,
        "outlinewidth": 0,
        "len": 0.6,
        "xpad": 6,
        "yanchor": "bottom",
        "ypad": 0,
    }
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": COLOURS, "colorbar": bar}
    return {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "marker": marker}
