"""The surface in three dimensions, with the paths on it."""

from dataclasses import replace

import numpy as np

from descent_lab.experiments.plane import plane, projected
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import inside, line_in_view
from descent_lab.figures.drawing import FADED, Box, Drawing, Drawn, escaped
from descent_lab.figures.parts import Part, shared_part
from descent_lab.scene import Scene
from descent_lab.views.solid.ground import CEILING, Relief, solid
from descent_lab.views.view import Card, Showing, View, any_surface, ground_parts

_HOME = (0.48, -1.42, 1.42, 0, 0, -0.14)  # the eye, and the point that it looks at
_LINE_WIDTH, _BALL = 5, 6  # px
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
    camera = Part.of(scene.camera or _HOME)
    return ground_parts(showing) | {"solid": shared_part(solid, _relief(scene)), "camera": camera}


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene = showing.scene
    figure, camera = solid(_relief(scene)), scene.camera or _HOME
    eye, centre = (dict(zip("xyz", point, strict=True)) for point in (camera[:3], camera[3:]))
    place = {"domain": drawing.domain(box), "camera": {"eye": eye, "center": centre}}
    drawing.layout["scene"] = figure["layout"]["scene"] | place
    ground, marks = figure["data"]
    drawing.add([ground | ({"colorscale": _IN_GREY} if drawing.lines_only else {}), marks], {})
    for drawn in drawing.paths:
        if drawing.shows_the_rest and drawing.step is not None:
            whole = _path(scene, replace(drawing, step=None), drawn)[:1]
            drawing.add([line | {"opacity": FADED, "showlegend": False} for line in whole], {})
        drawing.add(_path(scene, drawing, drawn), {})


def _path(scene: Scene, drawing: Drawing, drawn: Drawn) -> list[Json]:
    relief, last = _relief(scene), None if drawing.step is None else drawing.step + 1
    path = projected(relief.surface, drawn.trace.path)[:last]
    if not len(path):
        return []
    heights = relief.heights_of(drawn.trace.loss)[:last]
    # WebGL works in 32 bits, so it gets only the parts that lie over the ground.
    corners, times = line_in_view(scene.view, path)
    x, y, z = *corners.T, np.interp(times, np.arange(len(path)), heights)
    line, _marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
    stroke = {
        "type": "scatter3d",
        "mode": "lines",
        "name": escaped(drawn.label),
        "showlegend": True,
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "z": pack(z, "f8"),
        "line": line | {"width": _LINE_WIDTH},
    }
    ends = np.column_stack([path, heights])[-1:]
    end_x, end_y, end_z = ends[inside(scene.view, ends[:, :2]) & (ends[:, 2] < CEILING)].T.tolist()
    ball = {"symbol": _SHAPES[drawn.slot], "size": _BALL, "color": line["color"]}
    end = {"type": "scatter3d", "mode": "markers", "x": end_x, "y": end_y, "z": end_z}
    return [stroke, end | {"marker": ball}]


SOLID = View(
    key="3d",
    label="3D",
    folder="solid",
    applies=any_surface,
    draw=_draw,
    parts=_parts,
    badge=lambda showing: Card("views/solid/badge.html", {"height": showing.scene.height}),
    lift=_relief,
)
