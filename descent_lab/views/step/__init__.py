"""One step taken apart: its parts as arrows, beside the rule with that step's numbers."""

from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import run_names
from descent_lab.views.step.algorithm import algorithm
from descent_lab.views.step.close_up import close_up
from descent_lab.views.step.figure import draw
from descent_lab.views.step.framing import clearest_step
from descent_lab.views.view import Card, Showing, View, two_parameters


def _parts(showing: Showing) -> dict[str, Part]:
    scene = showing.scene
    runs = tuple(scene.runs[index] for index in scene.compared)
    close_ups = {
        f"anatomy.{place}": shared_part(close_up, scene.setup, run, runs)
        for place, run in enumerate(runs)
    }
    steps = {"compared": scene.compared, "first": clearest_step(scene.setup, runs)}
    return close_ups | {"steps": Part.of(steps)}


def _card(showing: Showing) -> Card:
    scene = showing.scene
    values = {
        "runs": list(zip(scene.slots, run_names(scene), strict=True)),
        "compared": [
            (i, algorithm(scene.setup.of(scene.runs[i]), scene.runs[i].optimizer))
            for i in scene.compared
        ],
        "variables": scene.landscape.formula.variables,
        "has_tasks": len(scene.landscape.tasks(scene.steps)) > 1,
    }
    return Card("views/step/card.html", values)


STEP = View(
    key="step",
    label="Why this step?",
    line="One step taken apart, as arrows and as numbers.",
    shows_arrows=False,
    folder="step",
    applies=two_parameters,
    draw=draw,
    parts=_parts,
    card=_card,
    size=(960, 500),
    layout="wide-cards no-curve",
    shows_rule=False,
    shows_model=False,
    sends_ahead=False,
    is_of_one_step=True,
)
