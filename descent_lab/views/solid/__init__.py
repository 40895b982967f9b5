"""The surface in three dimensions, with the paths on it."""

from dataclasses import replace

import numpy as np

from descent_lab.experiments.plane import plane, projected
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import inside, line_in_view
from descent_lab.figures.drawing import Box, Drawing, Drawn, escaped
from descent_lab.figures.parts import Part, shared_part
from descent_lab.scene import Scene
from descent_lab.views.solid.ground import CEILING, Relief, rim, solid
from descent_lab.views.view import Card, Showing, View, ground_parts, has_a_map

_HOME = (0.2, -0.93, 1.17, 0, -0.01, 0.05)  # the eye, and the point that it looks at
_SHAPE = 1.15  # width over height of the picture that the usual camera fills
_WITH_AXES = 0.72  # of its size on the page, which leaves out the axes
_LINE_WIDTH, _THIN_WIDTH, _FAINT_WIDTH, _BALL = 7, 4, 1, 6  # px
_RING = {"symbol": "circle-open", "size": 8, "color": style.INK}  # at the start
_IN_GREY = [[0, "#ffffff"], [1, "#d8d8d8"]]
# Of a run's shape, in the order of style.SHAPES. 3D has no triangles.
_SHAPES = (
    "circle",
    "square",
    "diamond",
    "circle-open",
    "cross",
    "square-open",
    "x",
    "diamond-open",
)


def _relief(scene: Scene) -> Relief:
    return Relief(plane(scene), scene.view, is_log=scene.height == "log")


def _parts(showing: Showing) -> dict[str, Part]:
    """The flat ground is for a browser without WebGL."""
    scene = showing.scene
    own = {"camera": Part.of(scene.camera or _HOME), "shape": Part.of(_SHAPE)}
    own["rim"] = shared_part(rim, _relief(scene), scene.landscape)
    return ground_parts(showing) | {"solid": shared_part(solid, _relief(scene))} | own


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene = showing.scene
    figure, camera = solid(_relief(scene)), scene.camera or _HOME
    eye, centre = (dict(zip("xyz", point, strict=True)) for point in (camera[:3], camera[3:]))
    place = {"domain": drawing.domain(box), "camera": {"eye": eye, "center": centre}}
    sides = figure["layout"]["scene"]["aspectratio"]
    size = _WITH_AXES * min(box.width / box.height / _SHAPE, 1)
    place["aspectratio"] = {axis: size * side for axis, side in sides.items()}
    drawing.layout["scene"] = figure["layout"]["scene"] | place
    ground, marks = figure["data"]
    drawing.add([ground | ({"colorscale": _IN_GREY} if drawing.lines_only else {})], {})
    # As on screen, thin paths and the marks lie over everything. That takes a second, empty scene,
    # which would not turn with the first.
    on_top = {"scene": "scene2"} if drawing.is_still else {}
    if drawing.is_still:
        drawing.layout["scene2"] = _emptied(drawing.layout["scene"])
    if edge := rim(_relief(scene), scene.landscape):
        x, y, z = np.array(edge["outline"], dtype=float).reshape(-1, 3).T
        line = {"x": pack(x, "f8"), "y": pack(y, "f8"), "z": pack(z, "f8"), "line": edge["line"]}
        drawing.add([{"type": "scatter3d", "mode": "lines"} | line], on_top)
        marks = marks | dict(
            zip("xyz", np.reshape(edge["minima"], (-1, 3)).T.tolist(), strict=True)
        )
    drawing.add([marks], on_top)
    for drawn in drawing.paths:
        if not len(drawn.trace.path):
            continue
        if drawing.shows_the_rest and drawing.step is not None:
            whole = _path(scene, replace(drawing, step=None), drawn)[0]
            # Not faded: after a see-through line, Plotly lets this ground hide the next scene.
            drawing.add([_with_width(whole, _FAINT_WIDTH)], {})
        stroke, ball = _path(scene, drawing, drawn)
        drawing.add([stroke | {"showlegend": True}], {})
        thin = _with_width(stroke, _THIN_WIDTH)
        ring = _mark(scene, drawn, row=0, look=_RING)
        drawing.add([*([thin] if drawing.is_still else []), ring, ball], on_top)


def _with_width(stroke: Json, width: float) -> Json:
    return stroke | {"line": stroke["line"] | {"width": width}}


def _emptied(scene: Json) -> Json:
    axes = {name: scene[name] | {"visible": False} for name in ("xaxis", "yaxis", "zaxis")}
    return scene | axes | {"bgcolor": "rgba(0,0,0,0)"}


def _path(scene: Scene, drawing: Drawing, drawn: Drawn) -> tuple[Json, Json]:
    """Its line, and the ball at its end."""
    relief, last = _relief(scene), None if drawing.step is None else drawing.step + 1
    path = projected(relief.surface, drawn.trace.path)[:last]
    heights = relief.heights_of(drawn.trace.loss)[:last]
    # WebGL works in 32 bits, so it gets only the parts that lie over the ground.
    corners, times = line_in_view(scene.view, path)
    x, y, z = *corners.T, np.interp(times, np.arange(len(path)), heights)
    line, _marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
    stroke = {
        "type": "scatter3d",
        "mode": "lines",
        "name": escaped(drawn.label),
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "z": pack(z, "f8"),
        "line": line | {"width": _LINE_WIDTH},
    }
    ball = {"symbol": _SHAPES[drawn.slot], "size": _BALL, "color": line["color"]}
    return stroke, _mark(scene, drawn, row=len(path) - 1, look=ball)


def _mark(scene: Scene, drawn: Drawn, *, row: int, look: Json) -> Json:
    """It is empty if that row of the path is out of the picture."""
    relief, rows = _relief(scene), slice(row, row + 1)
    point = projected(relief.surface, drawn.trace.path[rows])
    height = relief.heights_of(drawn.trace.loss[rows])
    is_seen = inside(scene.view, point) & (height < CEILING)
    x, y, z = np.column_stack([point, height])[is_seen].T.tolist()
    return {"type": "scatter3d", "mode": "markers", "x": x, "y": y, "z": z, "marker": look}


SOLID = View(
    key="3d",
    label="3D",
    line="The ground as a landscape that you can turn.",
    is_a_tab=True,
    shows_arrows=False,
    folder="solid",
    applies=has_a_map,
    draw=_draw,
    parts=_parts,
    badge=lambda showing: Card("views/solid/badge.html", {"height": showing.scene.height}),
    lift=_relief,
)
