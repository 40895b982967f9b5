"""Reading the fields that say how the runs go."""

import re
from collections.abc import Sequence
from dataclasses import replace

from descent_lab.errors import InputError, Report
from descent_lab.language import _
from descent_lab.scene import reading, surfaces
from descent_lab.scene.fields.of_constraints import missing_region
from descent_lab.scene.model import (
    MOST_RUNS,
    Run,
    Scene,
)
from descent_lab.scene.reading import choice, show
from descent_lab.scene.rules import MOST_RULES, defining, read_definition
from descent_lab.scene.starts import random_start
from descent_lab.scene.training import OF_A_RUN, TRAINING, read_schedule, with_own_effect
from landscapes.notation import GREEK, letter
from optim import OPTIMIZERS, Optimizer
from optim.knobs import ALPHA

KNOB_ALIASES = {
    **{letter: name for name, letter in GREEK.items()},
    **dict.fromkeys(("lr", "learning rate"), "alpha"),
    **dict.fromkeys(("beta1", "β1", "momentum"), "beta"),
    **dict.fromkeys(("beta2", "β2", "rho"), "gamma"),
    **dict.fromkeys(("ε", "epsilon"), "eps"),
    "weight decay": "decay",
    "schedule": "anneal",
    "batch size": "batch",
}


def read_rules(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    """Of two with one name, the later counts, so that an option can replace a link's rule."""
    for text in list(dict.fromkeys(texts))[: 2 * MOST_RULES]:
        try:
            rule = read_definition(text)
            scene = defining(scene, rule, in_place_of=rule.key)
        except InputError as error:
            report(error)
    return scene


def read_optimizer(scene: Scene, text: str) -> Optimizer:
    labels = {optimizer.label: key for key, optimizer in OPTIMIZERS.items()}
    return scene.optimizers[choice(text, "opt", scene.optimizers, labels | {"sgd": "gd"})]


def read_knob(scene: Scene, run: Run, name: str, text: str) -> Run:
    """Or one of the effects that a run can have of its own."""
    knobs = {knob.name: knob for knob in run.optimizer.knobs}
    spellings = KNOB_ALIASES | {letter(name): name for name in knobs}
    effects = [effect for effect in OF_A_RUN if effect not in map(reading.squash, knobs)]
    name = choice(name, f"opt {run.key}", [*knobs, *effects], spellings)
    if name not in knobs:
        return with_own_effect(scene, run, name, text)
    return run.having({name: reading.number(text, f"{run.key} {name}", knobs[name].limits)})


def read_runs(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    if len(texts) > MOST_RUNS:
        report(InputError(_("opt: a scene holds at most {most} runs.", most=MOST_RUNS)))
    runs = []
    for text in texts[:MOST_RUNS]:
        key, _colon, knobs = text.partition(":")
        try:
            run = Run.suited(read_optimizer(scene, key), scene.landscape)
        except InputError as error:
            report(error)
            continue
        if fault := missing_region(scene, run):
            report(fault)
            continue
        # A schedule may be written as it is for the scene, with its floor after a colon.
        for name, value in reading.assignments(re.sub(r"(?i):\s*(?=floor)", ",", knobs)):
            try:
                run = read_knob(scene, run, name, value)
            except InputError as error:
                report(error)
        runs.append(run)
    if not runs:
        return scene
    fresh = replace(scene, runs=tuple(runs), slots=tuple(range(len(runs))), selected=0, share=False)
    return fresh.sharing(scene.share)


def _one_for_each_run(scene: Scene, text: str, name: str) -> list[str]:
    parts = re.split(";" if ";" in text else ",", text)
    if len(parts) != len(scene.runs):
        raise InputError(_("{name} needs one number for each run.", name=name))
    return parts


def read_slots(scene: Scene, text: str) -> Scene:
    parts = _one_for_each_run(scene, text, "slots")
    slots = tuple(reading.whole(part, "slots", (1, MOST_RUNS)) - 1 for part in parts)
    if len(set(slots)) < len(slots):
        raise InputError(_("slots: two runs cannot have the same one."))
    return replace(scene, slots=slots)


def write_slots(scene: Scene) -> str | None:
    in_order = scene.slots == tuple(range(len(scene.runs)))
    return None if in_order else ",".join(str(slot + 1) for slot in scene.slots)


def read_anneal(scene: Scene, text: str) -> Scene:
    kind, _colon, rest = text.partition(":")
    scene = scene.with_effects(anneal=read_schedule(kind))
    for name, value in reading.assignments(rest):
        floor = TRAINING[choice(name, "anneal", ["floor"])]
        scene = scene.with_effects(floor=reading.number(value, "anneal floor", floor.limits))
    return scene


def write_anneal(scene: Scene) -> str | None:
    effects = scene.effects
    if callable(effects.anneal):
        return str(effects.anneal)
    return None if effects.anneal == "none" else f"{effects.anneal}:floor={show(effects.floor)}"


def read_start(scene: Scene, text: str) -> Scene:
    if scene.landscape.size > 2:
        raise InputError(_("start: with this many parameters, the seed picks the start."))
    if text.strip().lower() == "random":
        return replace(scene, start=random_start(scene.landscape, scene.effects.seed))
    if scene.landscape.size == 1:
        if not re.search(r"[\d.]\s*[,;\s]\s*[-+−.\d]", text):
            return replace(scene, start=(reading.number(text.strip("()[] "), "start"),))
        scene = scene.on(surfaces.as_trough(scene.landscape))
    return replace(scene, start=tuple(reading.numbers(text, "start", "1,1.5")))


def read_share(scene: Scene, text: str) -> Scene:
    return scene.sharing(reading.switch(text, "share"))


def read_unshared(scene: Scene, text: str) -> Scene:
    if not scene.share:
        raise InputError(_("unshared has a meaning only with share=1."))
    parts = _one_for_each_run(scene, text, "unshared")
    alphas = tuple(reading.number(part, "unshared", ALPHA.limits) for part in parts)
    return replace(scene, own_alphas=alphas)


def write_unshared(scene: Scene) -> str | None:
    return None if scene.own_runs == scene.runs else ",".join(map(show, scene.own_alphas))
