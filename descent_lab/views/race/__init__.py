"""Every run measured in the same way, and tuned on request."""

from descent_lab.experiments import race
from descent_lab.experiments.paths import traces
from descent_lab.figures.outcomes import is_local
from descent_lab.figures.words import run_names, short_number
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.scene.undo import undoable
from descent_lab.views import contour
from descent_lab.views.view import Card, Showing, View, one_or_two_parameters
from descent_lab.visit.files import Files

_NONE = "–"


def _card(showing: Showing) -> Card:
    scene, rows = showing.scene, []
    results = [race.result(scene.setup, run) for run in scene.runs]
    are_local = [is_local(scene.landscape, trace) for trace in traces(scene)]
    # A quick way into the wrong pit is no win.
    costs = [
        None if local else found.evaluations
        for found, local in zip(results, are_local, strict=True)
    ]
    least = min((cost for cost in costs if cost is not None), default=-1)
    for index, (found, name) in enumerate(zip(results, run_names(scene), strict=True)):
        verdict = _("wins") if costs[index] == least and len(costs) > 1 else ""
        cells = [
            _NONE if found.steps is None else found.steps,
            _NONE if found.evaluations is None else found.evaluations,
            _NONE if found.loss is None else short_number(found.loss),
            f"{found.successes:.0%}",
        ]
        rows.append((scene.slots[index], name, verdict, are_local[index], cells))
    numbers = {"trials": race.ROUNDS * race.TRIALS, "budget": scene.steps, "starts": race.STARTS}
    return Card("views/race/card.html", {"rows": rows, **numbers})


def _tune(scene: Scene, _files: Files, _control: list[str], _text: str) -> Scene:
    return undoable(scene, race.tune(scene), _("Tuned every run."))


RACE = View(
    key="race",
    label="Who wins?",
    line="The results side by side, and tuning for a fair race.",
    folder="race",
    applies=one_or_two_parameters,
    draw=contour.draw,
    card=_card,
    actions={"tune": _tune},
    layout="wide-cards",
    shows_rule=False,
)
