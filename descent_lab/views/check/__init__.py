"""A student's printed path over the true one, with a verdict."""

from descent_lab.experiments.checking import Verdict
from descent_lab.figures.drawing import Box, Drawing
from descent_lab.figures.panels import draw_contour
from descent_lab.figures.parts import Part
from descent_lab.figures.words import run_names
from descent_lab.views.check import words
from descent_lab.views.check.overlay import overlay
from descent_lab.views.check.verdicts import choose_reading, verdict_of
from descent_lab.views.view import Card, Showing, View, focused, ground_parts, two_parameters


def _overlay(showing: Showing) -> list[dict[str, object]]:
    verdict = verdict_of(showing.scene, showing.visit.files)
    return overlay(verdict) if isinstance(verdict, Verdict) else []


def _parts(showing: Showing) -> dict[str, Part]:
    return ground_parts(showing) | {"over": Part.of(_overlay(showing))}


def _draw(showing: Showing, drawing: Drawing, box: Box) -> None:
    axes = draw_contour(showing.scene, drawing, box, focused(showing.scene, drawing))
    drawing.add([trace | {"showlegend": "name" in trace} for trace in _overlay(showing)], axes)


def _card(showing: Showing) -> Card:
    scene, verdict = showing.scene, verdict_of(showing.scene, showing.visit.files)
    values: dict[str, object] = {
        "slot": scene.slots[scene.selected],
        "name": run_names(scene)[scene.selected],
        "tone": "unsure",
        "sentences": [str(verdict)] if verdict else [],
        "shown": None,
    }
    if isinstance(verdict, Verdict):
        tone = (
            "right" if verdict.wrong is None else "unsure" if words.is_misread(verdict) else "wrong"
        )
        values |= {
            "tone": tone,
            "sentences": words.verdict_words(verdict, scene.runs[scene.selected]),
            # An exported page holds nothing of the visitor's text but the points.
            "shown": None if showing.visit.offline else words.excerpt(verdict),
            "reading": verdict.reading,
            "wrong": verdict.wrong,
            "variables": scene.landscape.formula.variables,
        }
    return Card("views/check/card.html", values)


CHECK = View(
    key="check",
    label="Is my code right?",
    line="The path that your program prints, against the true one.",
    folder="check",
    applies=two_parameters,
    draw=_draw,
    parts=_parts,
    card=_card,
    actions={"path": choose_reading},
    layout="no-curve",
    shows_model=False,
)
