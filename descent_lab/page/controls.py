"""What the controls show: the loss and its parameters, the runs and their rules, and the rest."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from markupsafe import Markup

from descent_lab import engine
from descent_lab.experiments.plane import axis_names, plane
from descent_lab.figures import typeset
from descent_lab.figures.cautions import formula_note, misfit_words, rule_warnings
from descent_lab.figures.words import optimizer_name, own_effect_words, run_names
from descent_lab.language import _
from descent_lab.page import sliders
from descent_lab.page.effects import effect_controls
from descent_lab.page.own_data import data_card
from descent_lab.page.rendering import render
from descent_lab.page.sliders import Slider
from descent_lab.scene import Scene
from descent_lab.scene.model import MOST_RUNS
from descent_lab.scene.rules import NEW_RULE
from descent_lab.views.view import Showing
from landscapes.notation import letter
from optim import OPTIMIZERS, Optimizer
from optim.constraints import is_proximal, rule_on
from optim.first_values import starting_at_zero
from optim.recognition import twin_of

Values = dict[str, object]

_FEWEST_ROWS, _MOST_ROWS, _ROW_LENGTH = 3, 12, 36  # of a rule's box


@dataclass(frozen=True)
class RunCard:
    slot: int
    name: str
    number: str  # where an optimizer appears twice
    selected: bool
    options: Markup
    sliders: list[Slider]
    folded: list[Slider]  # those that are seldom wanted
    effects: list[str]  # that it has of its own, in words
    misfit: str  # why it makes no sense under the constraint or the penalty
    rule: Optimizer | None  # if its text is open for editing
    rows: int = 0
    remarks: str = ""  # on that rule


@engine.remembered(has_words=True)  # they are most of the page's HTML, and seldom change
def _optimizer_options(own_rules: tuple[str, ...], chosen: str) -> Markup:
    groups = [
        (_(group), [(optimizer.key, _(optimizer.label)) for optimizer in optimizers])
        for group, optimizers in groupby(OPTIMIZERS.values(), attrgetter("group"))
    ]
    own = [*((name, name) for name in own_rules), (NEW_RULE, _("Your own rule"))]
    groups.insert(1, (_("Typed"), own))  # after the core, where it is seen without scrolling
    return render("page/templates/options.html", {"groups": groups, "chosen": chosen})


def setup_values(showing: Showing) -> Values:
    scene, visit = showing.scene, showing.visit
    surface, every = scene.landscape, sliders.parameter_sliders(scene)
    pairs = list(zip(surface.parameters, every, strict=True))
    return {
        "scene": scene,
        "surface": surface,
        "as_read": [] if surface.key else typeset.formula_lines(surface.formula, surface.l1 > 0),
        "note": formula_note(surface),
        "sliders": [(slider, _(p.word)) for p, slider in pairs if p.scale != "switch"],
        "penalty": sliders.penalty_slider(scene) if _is_about_a_penalty(scene) else None,
        "switches": [
            slider
            for p, slider in pairs
            if p.scale == "switch" and (not p.needs or surface.setting(p.needs))
        ],
        # An exported page holds only the fitted points, and nothing else of the visitor's file.
        "card": None if visit.offline else data_card(scene, visit.files),
    }


def _is_about_a_penalty(scene: Scene) -> bool:
    """Then its slider stands in the open, and otherwise in the fold."""
    return scene.landscape.size <= 2 and any(is_proximal(run.optimizer.rule) for run in scene.runs)


def runs_values(scene: Scene) -> Values:
    own_rules, cards = tuple(rule.key for rule in scene.rules), []
    for index, (run, name) in enumerate(zip(scene.runs, run_names(scene), strict=True)):
        is_open = index == scene.selected and bool(run.optimizer.text)
        rows = sum(1 + len(line) // _ROW_LENGTH for line in run.optimizer.text.splitlines())
        knobs = sliders.knob_sliders(scene, index)
        cards.append(
            RunCard(
                slot=scene.slots[index],
                name=name,
                number=name.removeprefix(optimizer_name(run.optimizer)),
                selected=index == scene.selected,
                options=_optimizer_options(own_rules, run.key),
                sliders=[knob for knob in knobs if not knob.is_advanced],
                folded=[knob for knob in knobs if knob.is_advanced],
                effects=own_effect_words(run),
                misfit=misfit_words(scene.landscape, run.optimizer),
                rule=run.optimizer if is_open else None,
                rows=min(max(rows, _FEWEST_ROWS), _MOST_ROWS),
                remarks=" ".join([sameness(run.optimizer), *rule_warnings(run.optimizer)]).strip()
                if is_open
                else "",
            )
        )
    return {
        "cards": cards,
        "to_add": _optimizer_options(own_rules, "") if len(cards) < MOST_RUNS else "",
    }


def sameness(optimizer: Optimizer) -> str:
    """For a typed rule: which built-in one it is, if any."""
    if not (optimizer.text and (twin := twin_of(optimizer.rule))):
        return ""
    name = _(twin.optimizer.label)
    pairs = [(letter(theirs), letter(ours)) for theirs, ours in twin.names.items()]
    renamed = [_("{ours} for {theirs}", ours=b, theirs=a) for a, b in pairs if a != b]
    if renamed:
        return _("This is {name}, with {letters}.", name=name, letters=", ".join(renamed))
    return _("This is {name}.", name=name)


def rule_values(scene: Scene) -> Values:
    surface, optimizer = scene.landscape, scene.runs[scene.selected].optimizer
    state = ", ".join(map(letter, starting_at_zero(optimizer.rule))) if optimizer.text else ""
    return {
        "slot": scene.slots[scene.selected],
        "name": run_names(scene)[scene.selected],
        "optimizer": optimizer,
        "lines": typeset.rule_lines(rule_on(optimizer.rule, surface)),
        "can_edit": not (optimizer.text or optimizer.rule.holds_a_matrix),
        "state": state,
        "sameness": sameness(optimizer),
        "surface": surface,
        "formula": typeset.formula_lines(surface.formula, surface.l1 > 0) if surface.key else [],
    }


def more_values(scene: Scene) -> dict[str, Hashable]:
    return {
        "start": scene.start if scene.landscape.size <= 2 else (),
        "start_seed": scene.setup.start_seed,
        "seed": scene.effects.seed,
        "steps": scene.steps,
        "share": scene.share,
        "view": scene.view,
        "axes": axis_names(plane(scene)),
        "controls": effect_controls(scene),
        "region": scene.landscape.region,
        "penalty": None if _is_about_a_penalty(scene) else sliders.penalty_slider(scene),
    }
