"""The training effects as fields: for the whole scene, or for one run."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from descent_lab import engine
from descent_lab.errors import InputError, explained, quote
from descent_lab.language import _
from descent_lab.scene import reading
from descent_lab.scene.model import MOST_STEPS, Run, Scene
from descent_lab.scene.runs import ANNEAL, BATCH_SIZE
from landscapes.regression import BATCH
from optim import Knob
from optim.effects import SCHEDULES, Schedule
lazy from descent_lab.readers.rules import schedules  # a first visit need not wait for it

SEEDS = (0, 2**32 - 1)
_KNOBS = (
    Knob("floor", "share of α that annealing ends on", 0.01, (1e-12, 1), (1e-4, 1), "log"),
    Knob("warmup", "steps over which α first rises", 0, (0, MOST_STEPS), (0, 200), "linear"),
    Knob("noise", "size of the noise in each gradient", 0, (0, 1e9), (0.01, 100), "log-or-off"),
    Knob("clip", "longest gradient allowed; 0 is off", 0, (0, 1e9), (0.01, 1000), "log-or-off"),
)
TRAINING = {knob.name: knob for knob in _KNOBS}
OF_A_RUN = (ANNEAL, *TRAINING, BATCH_SIZE)  # what a run can have of its own
FIRST_FORMULA = "1/sqrt(t)"

_WORDS = re.compile(r"\s*[^\W\d_]{3,}(?:[- _][^\W\d_]+)*\s*")  # a schedule's name, and no formula


def read_schedule(text: str) -> str | Schedule:
    if _WORDS.fullmatch(text) or not text.strip():
        return reading.choice(text, ANNEAL, SCHEDULES, {"constant": "none", "off": "none"})
    return typed_schedule(text)


def typed_schedule(text: str) -> Schedule:
    """A formula in the step t and the number of steps T, for `optim.Effects(anneal=…)`."""
    with explained(ANNEAL):
        return _typed(text)


@engine.remembered()
def _typed(text: str) -> Schedule:
    return schedules.read_schedule(text)


def with_own_effect(scene: Scene, run: Run, name: str, text: str) -> Run:
    label = f"{run.key} {name}"
    if name == BATCH_SIZE and not scene.landscape.fit:
        raise InputError(
            _("{name}: only line-fit and logistic have data. Use noise here.", name=label)
        )
    value: Any
    if name == ANNEAL:
        value = read_schedule(text)
    else:
        low, high = (BATCH if name == BATCH_SIZE else TRAINING[name]).limits
        is_whole = name in (BATCH_SIZE, "warmup")
        value = (
            reading.whole(text, label, (int(low), int(high)))
            if is_whole
            else reading.number(text, label, (low, high))
        )
    own = dict(run.effects) | {name: value}
    return replace(run, effects=tuple((each, own[each]) for each in OF_A_RUN if each in own))


def schedule_fault(scene: Scene) -> InputError | None:
    """A typed schedule has to give a rate for each of the scene's steps."""
    for schedule in {scene.effects.anneal, *(dict(run.effects).get(ANNEAL) for run in scene.runs)}:
        if callable(schedule):
            shares = schedule(np.arange(1.0, scene.steps + 1), scene.steps)
            if (wrong := np.flatnonzero(~np.isfinite(shares) | (shares < 0))).size:
                return InputError(
                    _(
                        "anneal: {text} is negative or undefined at t = {step}. t runs from 1 to "
                        "T, which is {steps} here.",
                        text=quote(str(schedule)),
                        step=wrong[0] + 1,
                        steps=scene.steps,
                    )
                )
    return None


def without_typed_schedules(scene: Scene) -> Scene:
    runs = (
        replace(run, effects=tuple(pair for pair in run.effects if not callable(pair[1])))
        for run in scene.runs
    )
    plain = replace(scene, runs=tuple(runs))
    return plain.with_effects(anneal="none") if callable(scene.effects.anneal) else plain
