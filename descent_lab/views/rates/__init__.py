"""How the selected run ends for each setting of its knobs, beside that run on the contour."""

import math
from itertools import permutations

from descent_lab.experiments import maps
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import ABOVE, BELOW, draw_contour
from descent_lab.figures.parts import Part, shared_part
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.scene.stops import place_among
from descent_lab.views.maps.card import map_card
from descent_lab.views.maps.cells import cell_traces, draw_key, map_parts, whole_map
from descent_lab.views.maps.chart import Chart, affordable_cells
from descent_lab.views.rates.curve import one_knob
from descent_lab.views.rates.figure import rates_figure
from descent_lab.views.view import Card, Showing, View, focused, ground_parts, one_or_two_parameters
from landscapes.notation import letter

_MAP_SHARE = 1.25  # of the contour's width
_LABEL_ROOM = 60  # px
_RING = {"symbol": "circle-open", "size": 15, "color": "#ffffff", "line": {"width": 3}}
_RING_EDGE = {"symbol": "circle-open", "size": 15, "color": "#10151f", "line": {"width": 6}}


def chart_of(scene: Scene) -> Chart:
    """Leaves out what the map varies, so that dragging it does not start the map again."""
    run, setup = scene.runs[scene.selected], scene.setup
    axes = maps.rate_axes(scene, run, scene.axes)
    thin = math.ceil(math.sqrt(math.prod(map(len, axes.values())) / affordable_cells(setup, run)))
    across, up = [*(values[::thin] for values in axes.values()), (0.0,), (0.0,)][:2]
    return Chart(setup, run.having(dict.fromkeys(axes, 0.0)), across, up, names=tuple(axes))


def _own_cell(scene: Scene, chart: Chart) -> list[float]:
    run, axes = scene.runs[scene.selected], zip(chart.names, (chart.x, chart.y), strict=False)
    place = [place_among(values, run[name]) for name, values in axes] or [0.0]
    if len(place) == 2:
        return place
    heights = one_knob(chart)["heights"]
    return [place[0], heights[min(max(round(place[0]), 0), len(heights) - 1)]]


def _parts(showing: Showing) -> dict[str, Part]:
    chart = chart_of(showing.scene)
    cell = Part.of(_own_cell(showing.scene, chart))
    own = {"rates": shared_part(rates_figure, chart), "cell": cell}
    return ground_parts(showing) | map_parts(chart, showing.tile) | own


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene, (left, right) = showing.scene, box.columns(_MAP_SHARE, 1)
    chart = chart_of(scene)
    figure = rates_figure(chart)
    xaxis, yaxis = figure["layout"]["xaxis"], figure["layout"]["yaxis"]
    area = left.inset(left=_LABEL_ROOM, right=10, top=ABOVE, bottom=BELOW)
    ranges = (*xaxis["range"], *yaxis["range"])
    is_map = not figure["isCurve"]
    traces = cell_traces(whole_map(chart), ranges, lines_only=drawing.lines_only) if is_map else []
    x, y = _own_cell(scene, chart)
    ring = {"type": "scatter", "mode": "markers", "x": [x], "y": [y]}
    traces += [*figure["data"], ring | {"marker": _RING_EDGE}, ring | {"marker": _RING}]
    drawing.add(traces, drawing.panel(area, xaxis, yaxis))
    drawing.layout["annotations"] += figure["layout"]["annotations"]  # of the first axes, these
    draw_contour(scene, drawing, right, focused(scene, drawing))
    draw_key(chart, drawing)


def _card(showing: Showing) -> Card:
    scene = showing.scene
    chart, knobs = chart_of(scene), [name for name, _value in scene.runs[scene.selected].knobs]
    pairs = [p for p in permutations(knobs, 2) if p == chart.names or _in_order(p, knobs)]
    choices = [
        (",".join(names), " × ".join(map(letter, names)), names == chart.names)
        for names in ([*pairs, *((name,) for name in knobs)] if pairs else [])
    ]
    words = _(
        "Each cell is a whole run of {steps} steps with those settings. Click one to load it.",
        steps=scene.steps,
    )
    if len(chart.names) == 1:
        words = _(
            "Each dot is a whole run of {steps} steps. Click one to load it.", steps=scene.steps
        )
    if not knobs:
        words = _("This rule has no knobs to vary. Write a letter in place of a number.")
    return map_card(scene, chart, words, choices)


def _in_order(pair: tuple[str, str], knobs: list[str]) -> bool:
    return knobs.index(pair[0]) < knobs.index(pair[1])


RATES = View(
    key="rates",
    label="Which settings work?",
    line="How one run ends for every value of its knobs.",
    folder="rates",
    applies=one_or_two_parameters,
    draw=_draw,
    parts=_parts,
    card=_card,
    tiles=lambda scene: chart_of(scene).tiles,
    size=(1140, 560),
    layout="wide-stage",
    shows_rule=False,
    plays=False,
    animates=False,
    sends_ahead=False,
)
