"""The minimum that the selected run reaches from each start, under the contours."""

import math

from descent_lab.experiments import maps
from descent_lab.figures import paths, style
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import draw_ground, draw_paths, within_labels
from descent_lab.figures.parts import Part
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.views.maps.card import map_card
from descent_lab.views.maps.cells import cell_traces, draw_key, map_parts, whole_map
from descent_lab.views.maps.chart import Chart, affordable_cells
from descent_lab.views.view import Card, Showing, View, focused, ground_parts, one_or_two_parameters

_FEWEST_CELLS, _MOST_CELLS = 8, 256  # a side
_FOR_A_DRAG = 20  # a single row comes in one piece, so it gets this much less of the work


def chart_of(scene: Scene) -> Chart:
    """Leaves out the start, so that dragging it does not start the map again."""
    run, setup = scene.runs[scene.selected], scene.setup
    if scene.landscape.size == 1:  # a band of colour behind the graph for each start
        count = min(
            max(int(affordable_cells(setup, run) / _FOR_A_DRAG), _FEWEST_CELLS), _MOST_CELLS
        )
        x, _y = maps.cell_centres(scene.view, count)
        return Chart(setup.anywhere(), run, x, (0.0,), view=scene.view)
    side = int(math.sqrt(affordable_cells(setup, run))) // _FEWEST_CELLS * _FEWEST_CELLS
    x, y = maps.cell_centres(scene.view, min(max(side, _FEWEST_CELLS), _MOST_CELLS))
    return Chart(setup.anywhere(), run, x, y, view=scene.view)


def _parts(showing: Showing) -> dict[str, Part]:
    scene = showing.scene
    inked = paths.looks_part(scene, colour=style.MAP_INK)  # a run's colour could be lost
    ground = ground_parts(showing, ink=style.ON_A_MAP)
    return ground | {"inked": inked} | map_parts(chart_of(scene), showing.tile)


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene, chart = showing.scene, chart_of(showing.scene)
    area = within_labels(box, scene.view, has_bar=False)
    area = area if scene.landscape.size == 1 else area.shrunk_to(scene.view)
    cells = cell_traces(whole_map(chart), scene.view, lines_only=drawing.lines_only)
    axes = draw_ground(scene, drawing, area, has_bar=False, under=cells)
    draw_paths(scene, drawing, area, axes, focused(scene, drawing), colour=style.MAP_INK)
    draw_key(chart, drawing)


def _card(showing: Showing) -> Card:
    words = _(
        "Each cell is a whole run of {steps} steps from that start. Click one to load it.",
        steps=showing.scene.steps,
    )
    return map_card(showing.scene, chart_of(showing.scene), words)


BASINS = View(
    key="basins",
    label="Which minimum?",
    line="Where one run ends from every start.",
    folder="basins",
    applies=one_or_two_parameters,
    draw=_draw,
    parts=_parts,
    card=_card,
    tiles=lambda scene: chart_of(scene).tiles,
    size=(640, 640),
    shows_rule=False,
    plays=False,
    sends_ahead=False,
)
