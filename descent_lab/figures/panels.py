"""A contour map with paths on it, as one panel of a finished figure."""

import math
from collections.abc import Sequence

import numpy as np

from descent_lab.experiments.curves import Quantity
from descent_lab.experiments.plane import plane, projected
from descent_lab.experiments.spread import has_a_spread, spread
from descent_lab.figures import contour, style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import inside, line_in_view, steps_in_view
from descent_lab.figures.drawing import CHARACTER_WIDTH, FADED, Box, Drawing, Drawn, escaped
from descent_lab.figures.graph import hops, model_trace, model_words
from descent_lab.figures.region import region_traces
from descent_lab.figures.words import plane_words, scene_words
from descent_lab.language import _
from descent_lab.scene import Scene
from landscapes.arrays import Array, View

BELOW, ABOVE = 44, 6  # px for the labels under a panel, and clear of the edge above it
_TITLE_ROOM, _BAR_ROOM, _NO_BAR_ROOM = 30, 66, 14  # px
_DOT, _BALL, _START, _ARROW = 6, 13, 12, 15  # px
_MOST_DOTS, _MOST_EXITS = 120, 4
_MARKS_APART = 9  # px; without colour, each shape has to be seen whole
_REACH = 5  # views on each side that a line is kept for, so that the figure can be panned


def label_room(low: float, high: float) -> float:
    """The px that an upright axis over this range needs for its labels and its title."""
    decimals = max(-math.floor(math.log10((high - low) / 10)), 0)
    longest = max(len(f"{value:.{decimals}f}") for value in (low, high))
    return _TITLE_ROOM + CHARACTER_WIDTH * min(longest, 10)


def within_labels(box: Box, view: View, *, has_bar: bool) -> Box:
    right = _BAR_ROOM if has_bar else _NO_BAR_ROOM
    return box.inset(left=label_room(*view[2:]), right=right, top=ABOVE, bottom=BELOW)


def has_a_bar(scene: Scene, drawing: Drawing) -> bool:
    return not drawing.lines_only and scene.landscape.size > 1


def shown_in(area: Box, scene: Scene) -> View:
    """A map has one scale for both axes, and a graph has not."""
    return scene.view if scene.landscape.size == 1 else area.filled_by(scene.view)


def draw_contour(
    scene: Scene,
    drawing: Drawing,
    box: Box,
    paths: Sequence[Drawn],
    *,
    beneath: Sequence[Json] = (),
) -> Json:
    """With its labels, colour bar and legend, all within the box. Gives the axes."""
    has_bar = has_a_bar(scene, drawing)
    area = within_labels(box, scene.view, has_bar=has_bar)
    axes = draw_ground(scene, drawing, area, has_bar=has_bar)
    drawing.add(beneath, axes)
    draw_paths(scene, drawing, area, axes, paths)
    drawing.note(area, [*filter(None, [plane_words(scene)]), *scene_words(scene)])
    return axes


def draw_ground(
    scene: Scene, drawing: Drawing, area: Box, *, has_bar: bool, under: Sequence[Json] = ()
) -> Json:
    """Over other traces, or without colour, the ground is only its lines."""
    ink = style.FAINT_LINE if drawing.lines_only else style.ON_A_MAP if under else ""
    ground = contour.shown_ground(plane(scene), scene.view, scene.arrows, ink)
    view, layout = shown_in(area, scene), ground["layout"]
    xaxis, yaxis = layout["xaxis"] | {"range": view[:2]}, layout["yaxis"] | {"range": view[2:]}
    axes = drawing.panel(area, xaxis, yaxis, equal=scene.landscape.size > 1)
    region = region_traces(scene.landscape, view, lines_only=drawing.lines_only)
    drawing.add([*under, *ground["data"], *region], axes)
    if not ink:
        on_axes = {"xref": axes["xaxis"], "yref": axes["yaxis"]}
        drawing.layout.setdefault("images", []).extend(each | on_axes for each in ground["images"])
    if has_bar:
        x, y = drawing.share(area.left + area.width, area.top + area.height)
        marker = ground["bar"]["marker"]
        placed = marker | {"colorbar": marker["colorbar"] | {"x": x, "y": y}}
        drawing.add([ground["bar"] | {"marker": placed}], axes)
    return axes


def draw_paths(
    scene: Scene,
    drawing: Drawing,
    area: Box,
    axes: Json,
    paths: Sequence[Drawn],
    *,
    has_keys: bool = True,
    colour: str = "",
) -> None:
    """All the lines, and then all the marks, so that no line hides another run's end."""
    view, surface = shown_in(area, scene), plane(scene)
    halos, lines, stripes, marks, starts = [], [], [], [], []
    for place, drawn in enumerate(paths):
        line, marker = style.looks(drawn.slot, lines_only=drawing.lines_only, colour=colour)
        whole = projected(surface, drawn.trace.path)
        path = whole if drawing.step is None else whole[: drawing.step + 1]
        route = hops(path, view) if surface.size == 1 else path
        if drawing.shows_the_rest and len(path) < len(whole):
            rest = hops(whole, view) if surface.size == 1 else whole
            lines.append(_line(rest, view, line) | {"opacity": FADED})
        lines.append(_line(route, view, line) | {"name": escaped(drawn.label)})
        if not drawing.lines_only:
            halos.append(lines[-1] | {"name": "", "line": style.halo(on_a_map=bool(colour))})
        if not drawing.lines_only and place < len(paths) - 1:
            dashes = {"dash": style.stripes(place, len(paths))}
            stripes.append(_line(route[: style.STRIPED_ROWS], view, line | dashes))
        marks += _marks(path, view, area, marker, apart=drawing.lines_only)
        marks += _extras(scene, drawing, drawn, line)
        starts += whole[:1].tolist()
        if has_keys:
            add_key(drawing, drawn, colour)
    ring = {"size": _START, "color": style.PAPER, "line": {"color": style.INK, "width": 2.5}}
    start = _points(np.reshape(starts, (-1, 2)), ring) | {"name": _("start")}
    drawing.add([*halos, *lines, *stripes, *marks, start], axes)


def _extras(scene: Scene, drawing: Drawing, drawn: Drawn, line: Json) -> list[Json]:
    """On a graph, its tangent or parabola. At the end, where it ends under other seeds."""
    surface, path, extras = scene.landscape, drawn.trace.path, []
    is_over = drawing.step is None or drawing.step >= scene.steps
    if surface.size == 1 and len(path):
        point = path[0 if is_over else np.clip((drawing.step or 0) - 1, 0, len(path) - 1)]
        model = model_trace(surface, drawn.run, point, scene.view)
        if drawn.slot == scene.slots[scene.selected] or model["name"] != model_words()["tangent"]:
            extras.append(model | {"line": line | {"width": "var(--thin)", "dash": "6px,4px"}})
    if is_over and scene.spread and drawn.run and has_a_spread(scene.setup, drawn.run):
        ends = spread(scene.setup, drawn.run, Quantity()).ends
        x, y = projected(plane(scene), ends).T.tolist()
        extras.append(style.cloud(line["color"]) | {"x": x, "y": y})
    return extras


def add_key(drawing: Drawing, drawn: Drawn, colour: str = "", words: str = "") -> None:
    line, marker = style.looks(drawn.slot, lines_only=drawing.lines_only, colour=colour)
    look = {"mode": "lines+markers", "line": line, "marker": marker | {"size": 9}}
    drawing.key(words or drawn.label, look)


def _line(path: Array, view: View, line: Json) -> Json:
    """Without its parts far out of view, which Plotly would join with false lines."""
    left, right, bottom, top = view
    across, up = _REACH * (right - left), _REACH * (top - bottom)
    x, y = line_in_view((left - across, right + across, bottom - up, top + up), path)[0].T
    return {
        "type": "scatter",
        "mode": "lines",
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "line": line,
    }


def _marks(path: Array, view: View, area: Box, marker: Json, *, apart: bool) -> list[Json]:
    """The steps that are long enough to be seen as steps, the last point, and where it leaves."""
    pixel = np.diff(view)[::2] / (area.width, area.height)
    with np.errstate(all="ignore"):
        moves = np.diff(path, axis=0) / pixel
        is_long = np.hypot(*moves.T) >= (_MARKS_APART if apart else _DOT)
    seen = inside(view, path)
    dots = path[1:][is_long & seen[1:]][:_MOST_DOTS]

    rows, _starts, stops = steps_in_view(view, path)
    leaving = np.flatnonzero(seen[rows] & ~seen[rows + 1])[:_MOST_EXITS]
    angles = np.degrees(np.arctan2(*moves[rows[leaving]].T)).tolist()
    arrow = marker | {"symbol": "arrow-wide", "size": _ARROW, "angle": angles}
    return [
        _points(dots, marker | {"size": _DOT}),
        _points(path[-1:][seen[-1:]], marker | {"size": _BALL}),
        _points(stops[leaving], arrow),
    ]


def _points(points: Array, marker: Json) -> Json:
    x, y = points.T.tolist()
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}
