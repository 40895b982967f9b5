"""The card beside a map."""

from collections.abc import Sequence

from descent_lab.figures.words import run_names
from descent_lab.scene import Scene
from descent_lab.views.maps.chart import Chart
from descent_lab.views.maps.colours import key_of
from descent_lab.views.view import Card


def map_card(
    scene: Scene, chart: Chart, words: str, choices: Sequence[tuple[str, str, bool]] = ()
) -> Card:
    """Each choice of axes has its value, its label, and whether it is the one on show."""
    values = {
        "slot": scene.slots[scene.selected],
        "name": run_names(scene)[scene.selected],
        "choices": choices,
        "words": words,
        "has_others": len(scene.runs) > 1,
        "key": key_of(chart),
    }
    return Card("views/maps/card.html", values)
