"""Each step taken apart, by the rule itself: a part is what goes missing without it."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from optim.constraints import constraint_queries, rule_on
from optim.effects import PLAIN, Effects, disturbed
from optim.objective import Array, Objective, Pause, Values
from optim.optimizer import Optimizer
from optim.rewriting import with_gradients_named
from optim.roles import CORRECTIONS, roles_of
from optim.rule import THETA, Rule
from optim.stepping import UNCONSTRAINED, by_name, take_step
from optim.training import Training

_FELT = 1e-11  # of θ; a shorter move is lost in its rounding


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One call for the gradient."""

    at: Array
    gradient: Array  # what the objective gave there, before any noise or clipping
    noise: Array  # what was then added to it


@dataclass(frozen=True, eq=False)
class Anatomy:
    """The step is on the last axis of every array."""

    rule: Rule  # with a line of its own for each gradient
    before: dict[str, Array]  # what the rule was given
    lines: list[Array]  # what each line computed
    after: dict[str, Array]  # the last of those under each name
    evaluations: list[Evaluation]
    at: Array  # where the last gradient was taken
    parts: dict[str, Array]  # those of `roles.parts_of`, which sum to the move
    rate: Array  # for each axis, the move that a unit of the raw direction made


@np.errstate(all="ignore")
def dissect(
    optimizer: Optimizer,
    objective: Objective,
    start: ArrayLike,
    steps: int,
    effects: Effects = PLAIN,
    pause: Pause | None = None,
    **knobs: float,
) -> Anatomy:
    rule = with_gradients_named(rule_on(optimizer.rule, objective))
    settings = optimizer.settings(knobs)
    training = Training(replace(optimizer, rule=rule), objective, steps, effects, settings, pause)
    true_gradient, asked = training.gradient(), list[tuple[Array, Array]]()

    def watched(point: Array) -> Array:
        asked.append((point, true_gradient(point)))
        return asked[-1][1]

    queries = constraint_queries(objective.region, objective.l1)
    shifts = {name: list[Array]() for name in CORRECTIONS if name in rule.called}

    def correcting(name: str, point: Array, *rest: Any) -> Array:
        corrected: Array = queries[name](point, *rest)
        shifts[name].append(corrected - point)
        return corrected

    watchers = {name: partial(correcting, name) for name in shifts}
    taken = list(islice(training.iterate(np.asarray(start, dtype=float), watched, watchers), steps))
    before = {name: _over_steps([step.given[name] for step in taken]) for name in taken[0].given}
    lines = [_over_steps(line) for line in zip(*(step.results for step in taken), strict=True)]
    after = by_name(rule, lines)

    # The calls come step by step, and so do their draws of noise.
    size, count = len(before[THETA]), len(asked) // steps
    calls = np.reshape(asked, (steps, count, 2, size)).transpose(1, 2, 3, 0)
    noise = effects.noise * effects.draws().standard_normal((steps, count, size)).transpose(1, 2, 0)
    evaluations = [Evaluation(at, g, xi) for (at, g), xi in zip(calls, noise, strict=True)]

    handed = [disturbed(each.gradient, each.noise, effects.clip or None) for each in evaluations]
    corrections = {
        CORRECTIONS[name]: np.reshape(made, (steps, -1, size)).sum(axis=1).T
        for name, made in shifts.items()
    }
    move = after[THETA] - before[THETA] - sum(corrections.values())
    parts = _parts(optimizer.rule, before, handed, move)
    rate = np.broadcast_to(before.get(optimizer.rate_knob, np.nan), move.shape)
    if direction := roles_of(rule).direction:
        undecayed = move - parts.get("decay", 0)
        felt = np.abs(undecayed) > _FELT * np.abs(before[THETA])
        rate = np.where(felt, np.abs(undecayed / after[direction]), np.nan)
    return Anatomy(
        rule=rule,
        before=before,
        lines=lines,
        after=after,
        evaluations=evaluations,
        at=evaluations[-1].at if evaluations else before[THETA],
        parts=parts | corrections,
        rate=rate,
    )


def _over_steps(values: Any) -> Array:
    return np.moveaxis(np.array(values, dtype=float), 0, -1)


def _parts(rule: Rule, before: Values, gradients: list[Array], move: Array) -> dict[str, Array]:
    """Every step again, all at once: first without momentum, and then without gradients too."""
    roles, theta = roles_of(rule), before[THETA]
    at_rest = before | {name: roles.at_rest(name, theta) for name in roles.momentum}

    def move_from_rest(handed: list[Array]) -> Array:
        remaining = iter(handed)
        queries = {"grad": lambda _point: next(remaining), **UNCONSTRAINED}
        results = take_step(rule, at_rest, queries)
        return np.asarray(np.nan_to_num(by_name(rule, results)[THETA] - theta))  # 0/0 is no move

    fresh = move_from_rest(gradients) if roles.momentum else move
    parts = {"momentum": move - fresh} if roles.momentum else {}
    if not roles.has_decay:
        return parts | {"gradient": fresh}
    decay = move_from_rest([np.zeros_like(gradient) for gradient in gradients])
    return parts | {"gradient": fresh - decay, "decay": decay}
