"""One step taken apart: its parts as arrows, beside the rule with that step's numbers."""

from dataclasses import replace

from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import run_names
from descent_lab.scene import Run, Scene
from descent_lab.scene.model import OPENING
from descent_lab.views.step.algorithm import algorithm
from descent_lab.views.step.close_up import FIRST_STEP_SHOWN, close_up
from descent_lab.views.step.figure import draw
from descent_lab.views.view import Card, Showing, View, two_parameters
from optim import OPTIMIZERS


def _entered(scene: Scene) -> Scene:
    """The opening runs gain Nesterov's method, to stand beside momentum."""
    if tuple(run.key for run in scene.runs) != OPENING:
        return scene
    momentum = OPENING.index("momentum")
    nesterov = Run(OPTIMIZERS["nag-lookahead"], scene.own_runs[momentum].knobs)
    return replace(scene.adding(nesterov), selected=momentum)


def _parts(showing: Showing) -> dict[str, Part]:
    scene = showing.scene
    close_ups = {
        f"anatomy.{place}": shared_part(close_up, scene.setup, scene.runs[index])
        for place, index in enumerate(scene.compared)
    }
    return close_ups | {"steps": Part.of({"compared": scene.compared, "first": FIRST_STEP_SHOWN})}


def _card(showing: Showing) -> Card:
    scene = showing.scene
    values = {
        "runs": list(zip(scene.slots, run_names(scene), strict=True)),
        "compared": [(i, algorithm(scene.setup, scene.runs[i].optimizer)) for i in scene.compared],
        "variables": scene.landscape.formula.variables,
        "has_tasks": len(scene.landscape.tasks(scene.steps)) > 1,
    }
    return Card("views/step/card.html", values)


STEP = View(
    key="step",
    label="One step",
    folder="step",
    applies=two_parameters,
    draw=draw,
    parts=_parts,
    card=_card,
    entered=_entered,
    size=(960, 500),
    layout="card-first",
    shows_rule=False,
    shows_model=False,
    sends_ahead=False,
    is_of_one_step=True,
)
