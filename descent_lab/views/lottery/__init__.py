"""The lottery-ticket experiment on the network, a seed at a time."""

from descent_lab.experiments.lottery import SEEDS
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.parts import Part, shared_part
from descent_lab.figures.words import run_names
from descent_lab.views.lottery import tickets
from descent_lab.views.view import Card, Showing, View
from landscapes.problems.network import Network


def _seeds_done(showing: Showing) -> int:
    return min(max(showing.tile, 0) + 1, SEEDS)


def _parts(showing: Showing) -> dict[str, Part]:
    scene = showing.scene
    run = scene.runs[scene.selected]
    return {"figure": shared_part(tickets.figure, scene.setup, run, _seeds_done(showing))}


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    scene = showing.scene
    tickets.draw(scene.setup, scene.runs[scene.selected], _seeds_done(showing), drawing, box)


def _card(showing: Showing) -> Card:
    scene, count = showing.scene, _seeds_done(showing)
    values = {
        "slot": scene.slots[scene.selected],
        "name": run_names(scene)[scene.selected],
        "count": count,
        "seeds": SEEDS,
        "findings": tickets.findings(scene.setup, scene.runs[scene.selected], count),
    }
    return Card("views/lottery/card.html", values)


LOTTERY = View(
    key="lottery",
    label="Can it be pruned?",
    line="The lottery ticket experiment, on this network.",
    shows_arrows=False,
    folder="lottery",
    applies=lambda surface: isinstance(surface.loss, Network),
    draw=_draw,
    parts=_parts,
    card=_card,
    tiles=lambda _scene: SEEDS,
    layout="no-curve",
    shows_rule=False,
    shows_model=False,
    plays=False,
    animates=False,
)
