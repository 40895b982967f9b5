"""A contour map for each run, side by side."""

import math

from descent_lab.figures import style
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import draw_ground, draw_paths, has_a_bar, within_labels
from descent_lab.views.view import Showing, View, any_surface
from landscapes import View as Region

_GAP, _TITLE = 20, 24  # px between panels, and above each
_ONE_ROW_BONUS = 1.25  # one row is what the name promises, so another grid has to be clearly better
_GRAPH_SHAPE = (0, 1, 0, 1)  # a graph is stretched to any panel, and looks best in a square
_BARE = {"showticklabels": False, "ticks": "", "title": {"text": ""}}


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene, count, has_bar = showing.scene, len(drawing.paths), has_a_bar(showing.scene, drawing)
    whole = within_labels(box, scene.view, has_bar=has_bar).inset(right=-_GAP)
    shape = _GRAPH_SHAPE if scene.landscape.size == 1 else scene.view
    columns = max(range(count, 0, -1), key=lambda n: _merit(whole, shape, count, n))
    for place, (drawn, area) in enumerate(
        zip(drawing.paths, _grid(whole, count, columns), strict=False)
    ):
        axes = draw_ground(scene, drawing, area, has_bar=has_bar and place == columns - 1)
        draw_paths(scene, drawing, area, axes, [drawn], has_keys=False)
        line, _marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
        drawing.title(area, drawn.label, line["color"])
        number = axes["xaxis"][1:]
        drawing.layout[f"xaxis{number}"] |= _BARE if place + columns < count else {}
        drawing.layout[f"yaxis{number}"] |= _BARE if place % columns else {}


def _grid(whole: Box, count: int, columns: int) -> list[Box]:
    rows = whole.rows(*[1] * math.ceil(count / columns))
    cells = (cell for row in rows for cell in row.columns(*[1] * columns))
    return [cell.inset(right=_GAP, top=_TITLE) for cell in cells]


def _merit(whole: Box, view: Region, count: int, columns: int) -> float:
    shown = _grid(whole, count, columns)[0].shrunk_to(view).width
    return shown * (_ONE_ROW_BONUS if columns == count else 1)


SIDE = View(
    key="side",
    label="Side by side",
    line="A map for each run, on the same axes.",
    folder="side",
    applies=any_surface,
    draw=_draw,
    size=(1080, 440),
    layout="wide-stage",
)
