"""The selected run, released from starts all over the view at once."""

import numpy as np

from descent_lab.figures import style
from descent_lab.figures.arrays import pack
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import draw_contour
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import run_names
from descent_lab.scene import Scene
from descent_lab.scene.model import Run, Setup
from descent_lab.views.swarm.flight import TRAIL, flight, flight_part
from descent_lab.views.view import Card, Showing, View, focused, ground_parts, two_parameters
from landscapes import View as Region

_SHORT_TRAILS, _WHOLE_TRAILS = 0.6, 0.3  # opacities


def _swarm_of(scene: Scene) -> tuple[Setup, Run, Region]:
    """Leaves out the start, so that dragging it does not release the swarm again."""
    return scene.setup.anywhere(), scene.runs[scene.selected], scene.view


def _parts(showing: Showing) -> dict[str, Part]:
    return ground_parts(showing) | {"swarm": shared_part(flight_part, *_swarm_of(showing.scene))}


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    """Paused, each run has a short trail. At the end it has its whole path."""
    scene = showing.scene
    found = flight(*_swarm_of(scene))
    is_paused = drawing.step is not None and drawing.step < scene.steps
    last = int(np.searchsorted(found.steps, drawing.step or 0, "right")) if is_paused else None
    points = found.points()[max(last - 1 - TRAIL, 0) if last else 0 : last]
    lifted = np.concatenate([points, np.full_like(points[:1], np.nan)])  # NaN lifts the pen
    x, y = lifted.transpose(1, 2, 0).reshape(2, -1)
    line, _marker = style.looks(scene.slots[scene.selected], lines_only=drawing.lines_only)
    trails = {
        "mode": "lines",
        "x": pack(x, "f8"),
        "y": pack(y, "f8"),
        "line": {"color": line["color"], "width": 1},
        "opacity": _SHORT_TRAILS if is_paused else _WHOLE_TRAILS,
    }
    dots = {"mode": "markers", "x": pack(points[-1, 0], "f8"), "y": pack(points[-1, 1], "f8")}
    dots |= {"marker": {"color": style.INK, "size": 2.5}}
    swarm = [{"type": "scatter", "hoverinfo": "skip"} | trace for trace in (trails, dots)]
    draw_contour(scene, drawing, box, focused(scene, drawing), beneath=swarm)


def _card(showing: Showing) -> Card:
    scene, found = showing.scene, flight(*_swarm_of(showing.scene))
    values = {
        "slot": scene.slots[scene.selected],
        "name": run_names(scene)[scene.selected],
        "count": found.count,
        "arrivals": found.arrivals,
        "steps": scene.steps,
        "has_others": len(scene.runs) > 1,
    }
    return Card("views/swarm/card.html", values)


SWARM = View(
    key="swarm",
    label="Swarm",
    line="One optimizer, released from everywhere at once.",
    folder="swarm",
    applies=two_parameters,
    draw=_draw,
    parts=_parts,
    card=_card,
    is_a_tab=True,
    sends_ahead=False,
)
