"""The close-ups of one step, as a finished figure."""

import numpy as np

from descent_lab.experiments.paths import anatomy
from descent_lab.figures import style
from descent_lab.figures.arrays import Json, pack
from descent_lab.figures.clipping import line_in_view
from descent_lab.figures.drawing import CHARACTER_WIDTH, Box, Drawing, Drawn
from descent_lab.figures.panels import BELOW, label_room
from descent_lab.figures.region import LOOK
from descent_lab.scene.model import Run, Setup
from descent_lab.views.step.arrows import Arrow, arrows, label_sides
from descent_lab.views.step.close_up import TRAIL, close_up_words
from descent_lab.views.step.framing import boundary_near, clearest_step, frames
from descent_lab.views.view import Showing
from landscapes.arrays import Array, View
from landscapes.notation import letter
from optim import Anatomy

_TITLE, _GAP, _MORE_DIGITS = 26, 10, 14  # px
_LABEL_DISTANCE, _HEAD = 14, 8  # px
_SHORTEST_LABELLED = 3  # px
_GRID, _LEVELS = 61, 14
_GREY_PARTS = {"ink": "#bdbdbd", "muted": "#777777"}  # without colour; the other parts are ink


def draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene = showing.scene
    runs = tuple(scene.runs[index] for index in scene.compared)
    row = max(clearest_step(scene.setup, runs) if drawing.step is None else drawing.step, 1) - 1
    row = min(row, scene.steps - 1)
    by_slot = {drawn.slot: drawn for drawn in drawing.paths if drawn.run}
    compared = [
        by_slot[slot] for index in scene.compared if (slot := scene.slots[index]) in by_slot
    ]
    for drawn, column in zip(compared, box.columns(*[1] * max(len(compared), 1)), strict=False):
        area = column.inset(top=_TITLE, right=_GAP)
        _draw_run(scene.setup, drawn, drawing, row=row, box=area, beside=runs)


def _draw_run(
    setup: Setup, drawn: Drawn, drawing: Drawing, *, row: int, box: Box, beside: tuple[Run, ...]
) -> None:
    assert drawn.run
    line, marker = style.looks(drawn.slot, lines_only=drawing.lines_only)
    words = close_up_words()
    if row >= len(drawn.trace.path) - 1:
        drawing.panel(box, {"visible": False}, {"visible": False})
        drawing.title(box, f"{drawn.label}: {words['ended']}", line["color"])
        return
    found = anatomy(setup, drawn.run)
    centres, halves = frames(setup, drawn.run, beside)
    (x, y), half = centres[:, row].tolist(), float(halves[row])
    square = (x - half, x + half, y - half, y + half)
    # The same room for labels in every panel, or their scales would differ.
    area = box.inset(left=label_room(-half, half) + _MORE_DIGITS, bottom=BELOW)
    view = area.filled_by(square)
    across, up = (f"<i>{letter(name)}</i>" for name in setup.landscape.formula.variables)
    xaxis, yaxis = style.axis(across, range=view[:2], nticks=4), style.axis(up, range=view[2:])
    axes = drawing.panel(area, xaxis, yaxis, equal=True)
    drawing.title(area, f"{drawn.label}: {row} → {row + 1}", line["color"])

    origin, at = found.before["theta"][:, row], found.at[:, row]
    trail = line_in_view(view, drawn.trace.path[max(row - TRAIL, 0) : row + 1])[0]
    colour = style.INK if drawing.lines_only else "var(--gradient)"
    ring = {"symbol": "circle-open", "size": 18, "color": colour}
    drawing.add(
        [
            *_contours(setup, view, at, row),
            *_boundary(setup, centres[:, [row]], halves[[row]]),
            _scatter(trail, mode="lines", line=line, opacity=0.4),
            _scatter(origin[None], mode="markers", marker=marker | {"size": 11}),
            _scatter(at[None], mode="markers", marker=ring),
        ],
        axes,
    )
    pixel = (view[1] - view[0]) / area.width
    shafts, annotations = _arrows(found, row, pixel=pixel, grey=drawing.lines_only)
    drawing.add(shafts, axes)
    away = at - (x, y)
    text = words["here" if (at == origin).all() else "ahead"]
    annotations.append(_label(text, at, np.array([0, 1.7 * (np.sign(away[1]) or 1)]), colour))
    for label in (each for each in annotations if each["text"]):
        room = CHARACTER_WIDTH * len(label["text"]) / 2
        leftmost, rightmost = ((edge - label["x"]) / pixel for edge in view[:2])
        label["xshift"] = min(max(label["xshift"], leftmost + room), rightmost - room)
    references = {"xref": axes["xaxis"], "yref": axes["yaxis"]}
    references |= {"axref": axes["xaxis"], "ayref": axes["yaxis"]}
    drawing.layout["annotations"] += [each | references for each in annotations]


def _boundary(setup: Setup, centre: Array, half: Array) -> list[Json]:
    if not (region := setup.landscape.region):
        return []
    return [_scatter(boundary_near(region, centre, half)[:, 0].T, mode="lines", line=LOOK["line"])]


@np.errstate(all="ignore")
def _contours(setup: Setup, view: View, at: Array, row: int) -> list[Json]:
    """The bold one runs through the point where the gradient was taken."""
    task = next(task for _name, rows, task in setup.landscape.tasks(setup.steps) if row in rows)
    x, y = np.linspace(*view[:2], _GRID), np.linspace(*view[2:], _GRID)
    rise = task.value(np.meshgrid(x, y)) - task.value(at)
    rise = rise / np.abs(rise).max()
    if not np.isfinite(rise).all():
        return []
    grid = {"type": "contour", "x": pack(x, "f8"), "y": pack(y, "f8"), "z": pack(rise, "f4")}
    return [
        grid
        | {"contours": {"coloring": "none", "start": -reach, "end": reach, "size": 2 / _LEVELS}}
        | {"line": {"color": "var(--contour)", "width": width}, "autocontour": False}
        for reach, width in ((1, 0.8), (1e-9, 2))
    ]


def _arrows(found: Anatomy, row: int, *, pixel: float, grey: bool) -> tuple[list[Json], list[Json]]:
    """Traces and annotations. Plotly's arrows cannot be dashed, so such a shaft is a trace."""
    shown, shafts, lines, labels = arrows(found), [], [], []
    for arrow, sides in zip(shown, label_sides(shown), strict=True):
        start, end = arrow.start[:, row], arrow.end[:, row]
        if not np.hypot(*(end - start)) > _SHORTEST_LABELLED * pixel:
            continue
        colour = _GREY_PARTS.get(arrow.colour, style.INK) if grey else f"var(--{arrow.colour})"
        tail = start
        if arrow.dashed:
            line = {"color": colour, "width": arrow.width, "dash": "5px,4px"}
            shafts.append(_scatter(np.array([start, end]), mode="lines", line=line))
            tail = end - _HEAD * pixel * (end - start) / np.hypot(*(end - start))
        lines.append(_arrow(arrow, tail, end, colour))
        if arrow.label:
            spot = start + arrow.label_at * (end - start)
            labels.append(_label(arrow.label, spot, sides[:, row], style.INK if grey else colour))
    return shafts, lines + labels


def _arrow(arrow: Arrow, start: Array, end: Array, colour: str) -> Json:
    (tail_x, tail_y), (x, y) = start.tolist(), end.tolist()
    return {
        "x": x,
        "y": y,
        "ax": tail_x,
        "ay": tail_y,
        "text": "",
        "arrowcolor": colour,
        "arrowwidth": arrow.width,
        "arrowhead": 2,
        "arrowsize": min(1.3, 3.2 / arrow.width),
    }


def _label(text: str, spot: Array, side: Array, colour: str) -> Json:
    (x, y), (across, up) = spot.tolist(), side.tolist()
    half_width = CHARACTER_WIDTH * len(text) / 2
    return {
        "x": x,
        "y": y,
        "xshift": (_LABEL_DISTANCE / 2 + half_width) * min(max(2 * across, -1), 1),
        "yshift": _LABEL_DISTANCE * up,
        "text": text,
        "font": {"color": colour},
        "showarrow": False,
    }


def _scatter(points: Array, **look: object) -> Json:
    return {"type": "scatter", "x": pack(points[:, 0], "f8"), "y": pack(points[:, 1], "f8"), **look}
