"""A control's name and text, applied to a Scene."""

from dataclasses import replace

from descent_lab.errors import InputError, quote, refuse
from descent_lab.language import _
from descent_lab.scene import constraints, rules
from descent_lab.scene.fields import FIELDS, read_knob, read_optimizer, read_parameter
from descent_lab.scene.fields.of_constraints import missing_region
from descent_lab.scene.model import MOST_RUNS, Run, Scene
from descent_lab.scene.reading import assignments, number, show, whole
from descent_lab.scene.retyping import retyped
from descent_lab.scene.starts import showing_the_start, with_another_start
from descent_lab.scene.training import schedule_fault
from descent_lab.scene.undo import undoable, undone
from descent_lab.scene.work import excess_work
from landscapes.typed import as_text, from_formula
from optim import Optimizer
from optim.effects import PLAIN


def edit(scene: Scene, name: str, text: str) -> Scene:
    """Any link field by its name, or one part of a field, such as `knob.2.alpha` or `start.0`.

    An edit names a run by its slot, so that one made on a page that lags behind cannot reach
    another run. If the run is gone, the edit does nothing.
    """
    edited = _apply(scene, name, text)
    if name.partition(".")[0] in ("add", "run", "rule"):
        edited = _with_any_region_needed(scene, edited)
    missing = (missing_region(edited, run) for run in edited.runs)
    for fault in (excess_work(edited), schedule_fault(edited), *missing):
        if fault:
            raise fault
    return edited


def _with_any_region_needed(before: Scene, after: Scene) -> Scene:
    """So that Frank–Wolfe can simply be picked."""
    needy = [run for run in after.runs if missing_region(after, run)]
    if not needy or after.landscape.size > 2:
        return after
    words = _("Added a constraint, which {name} needs.", name=_(needy[0].optimizer.label))
    return undoable(before, _apply(after, "within", "diamond"), words)


def _apply(scene: Scene, name: str, text: str) -> Scene:
    match name.split("."):
        case ["formula"]:
            return retyped(scene, text) if text.strip() else scene
        case ["select"]:
            index = _index(scene, text, first=1)
            return scene if index is None else replace(scene, selected=index)
        case ["compare", place]:
            index = _index(scene, text, first=1) if text else None
            if text and index is None:
                return scene
            shown = [str(other + 1) for other in scene.compared] + [""]
            shown[whole(place, "compare", (0, 1))] = "" if index is None else str(index + 1)
            return _apply(scene, "compare", ",".join(filter(None, shown[:2])))
        case ["undo"]:
            return undone(scene, text)
        case ["floor"] if not callable(scene.effects.anneal):
            return _apply(scene, "anneal", f"{scene.effects.anneal}:floor={text}")
        case ["shuffle"]:
            return with_another_start(scene)
        case ["own"] if scene.landscape.symbolic:
            surface = scene.landscape
            given = {p.name: p.value for p in surface.parameters}
            own = from_formula(as_text(surface.formula)).having(**given)
            return replace(scene, landscape=own.under(surface.region, surface.l1))
        case [field] if field in FIELDS:
            return FIELDS[field].read(scene, [text], refuse)
        case ["start" | "view" as field, place]:
            values = list(getattr(scene, field))
            values[whole(place, field, (0, len(values) - 1))] = number(text, field)
            if field == "view" and scene.landscape.size == 1 and place in ("0", "1"):
                values = values[:2]  # a graph's height follows its width
            changed = _apply(scene, field, ";".join(map(show, values)))
            return showing_the_start(changed) if field == "start" else changed
        case ["within", *control] if region := scene.landscape.region:
            if control[0] == "grip":
                width = scene.view[1] - scene.view[0]
                return _apply(
                    scene, "within", constraints.with_grip(region, control[-1], text, width)
                )
            return _apply(scene, "within", constraints.with_bound(region, control[0], text))
        case ["within", *_control]:  # it was taken away while this was on its way
            return scene
        case ["param", parameter]:
            return read_parameter(scene, parameter, text)
        case ["knob", slot, knob]:
            if (index := _index(scene, slot)) is None:
                return scene
            return scene.with_knobs(index, read_knob(scene, scene.runs[index], knob, text))
        case ["own-effects", slot]:
            if (index := _index(scene, slot)) is None:
                return scene
            return scene.with_knobs(index, replace(scene.runs[index], effects=()))
        case ["knobs", slot]:
            for knob, value in assignments(text):
                scene = _apply(scene, f"knob.{slot}.{knob}", value)
            return scene
        case ["run", slot]:
            if (index := _index(scene, slot)) is None:
                return scene
            scene, optimizer = _picked(scene, text)
            return scene.with_run(
                index, scene.own_runs[index].switched_to(optimizer, scene.landscape)
            )
        case ["rule", slot, "open" | "text" | "name" as part]:
            index = _index(scene, slot)
            return scene if index is None else _with_rule_edited(scene, index, part, text)
        case ["add"]:
            if len(scene.runs) == MOST_RUNS:
                raise InputError(_("opt: a scene holds at most {most} runs.", most=MOST_RUNS))
            scene, optimizer = _picked(scene, text)
            return scene.adding(Run.suited(optimizer, scene.landscape))
        case ["remove"]:
            if (index := _index(scene, text)) is None or len(scene.runs) == 1:
                return scene
            words = _("Removed {name}.", name=_(scene.runs[index].optimizer.label))
            return undoable(scene, scene.without(index), words)
        case ["reset"]:
            runs = tuple(Run.suited(run.optimizer, scene.landscape) for run in scene.runs)
            reset = replace(scene, runs=runs, share=False, effects=PLAIN, init=None).on(
                scene.landscape
            )
            return undoable(scene, reset, _("Reset the settings."))
    raise InputError(_("There is no control named {name}.", name=quote(name)))


def _picked(scene: Scene, text: str) -> tuple[Scene, Optimizer]:
    if text != rules.NEW_RULE:
        return scene, read_optimizer(scene, text)
    scene = rules.with_new_rule(scene)
    return scene, scene.rules[-1]


def _with_rule_edited(scene: Scene, index: int, part: str, text: str) -> Scene:
    if part == "open":
        return rules.opened_for_editing(scene, index)
    if not scene.runs[index].optimizer.text:  # it was switched while this was on its way
        return scene
    return (rules.rewritten if part == "text" else rules.renamed)(scene, index, text)


def _index(scene: Scene, text: str, first: int = 0) -> int | None:
    """Where the run with this slot stands, if it is still there. Slots count from `first`."""
    slot = whole(text, "opt", (first, first + MOST_RUNS - 1)) - first
    return scene.slots.index(slot) if slot in scene.slots else None
