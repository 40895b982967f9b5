"""A rule at work on an objective, step by step: the one loop, in its general and quick forms."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count, islice
from typing import Any, Protocol

import numpy as np

from optim import searches
from optim.compiled.arrays import ArrayStepper
from optim.compiled.floats import FloatStepper
from optim.compiled.recording import Plan, can_record, record
from optim.constraints import constraint_queries, is_proximal, rule_on
from optim.effects import Effects
from optim.objective import Array, Function, Objective, Pause, Seeds, Values
from optim.optimizer import Optimizer
from optim.rule import STEP_NUMBER, THETA, Rule
from optim.stepping import by_name, first_state, take_step

_FEWEST_FOR_ARRAYS = 24  # runs; fewer are quicker one by one, on floats


@dataclass(frozen=True, eq=False)
class Step:
    given: Values  # θ, the state, the knobs and t
    results: list[Any]  # of each line
    after: Values  # the last of those under each name


class _Stepper(Protocol):
    stride: int

    def advance(self, first: int, last: int) -> None:
        """Fills these rows of its path."""

    def state(self) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Training:
    optimizer: Optimizer
    objective: Objective
    steps: int
    effects: Effects
    knobs: Values  # each a number, or an array with a value for each run
    pause: Pause | None = None
    seeds: tuple[int, ...] = ()  # one for each run of a batch, in place of the one that they share

    @cached_property
    def rule(self) -> Rule:
        return rule_on(self.optimizer.rule, self.objective)

    @property
    def trained(self) -> Objective:
        """The loss whose gradients the rule is handed."""
        return self.objective.smooth if is_proximal(self.rule) else self.objective

    def gradient(self) -> Function:
        """As the objective hands it to a new run, before noise and clipping."""
        return self.trained.training(self._seeds, self.steps, self.rule.called.count("grad"))

    def iterate(
        self, theta: Array, gradient: Function | None = None, watched: Values | None = None
    ) -> Iterator[Step]:
        """Step 1, 2, and on past `steps` at the last α. This form runs any rule, at any size.

        `gradient`, and the queries in `watched`, take the place of the objective's own.
        """
        rule, annealed = self.rule, self._annealed
        given = first_state(rule, theta) | self.knobs
        queries = constraint_queries(self.objective.region, self.objective.l1) | (watched or {})
        queries["grad"] = self.effects.disturbing(gradient or self.gradient(), self._seeds)
        tasks = {rows.start + 1: task for _name, rows, task in self.trained.tasks(self.steps)}
        shares = self.effects.shares(self.steps).tolist() if annealed else []
        for t in count(1):
            if self.pause:
                self.pause()
            if task := tasks.get(t):
                queries |= {
                    "loss": task.value,
                    "hess": task.hessian,
                    "search": partial(searches.backtrack, task.value),
                    "argmin": partial(searches.argmin, task.value, task.gradient),
                }
            given[STEP_NUMBER] = float(t)
            if t <= len(shares):
                given[annealed] = self.knobs[annealed] * shares[t - 1]
            results = take_step(rule, given, queries)
            step = Step(given, results, by_name(rule, results))
            yield step
            given = given | {name: step.after[name] for name in (THETA, *rule.state)}

    def fill(self, path: Array) -> None:
        """Computes paths of shape (row, coordinate, run) from their first row."""
        runs = path.shape[2]
        if self.seeds or not can_record(self.rule, path.shape[1]):
            own = path[..., 0] if runs == 1 and not self._varied else path
            self._drive(_GeneralStepper(self.iterate(own[0]), own), own)
        elif runs == 1 or (runs < _FEWEST_FOR_ARRAYS and self.trained.arithmetic):
            for run in range(runs):
                knobs = self.knobs | {name: float(self.knobs[name][run]) for name in self._varied}
                replace(self, knobs=knobs)._fill_quickly(FloatStepper, path[..., run])
        else:
            self._fill_quickly(ArrayStepper, path)

    @property
    def _seeds(self) -> Seeds:
        return self.seeds or self.effects.seed

    @property
    def _annealed(self) -> str:
        return self.optimizer.rate_knob if self.effects.varies_alpha else ""

    @property
    def _varied(self) -> frozenset[str]:
        return frozenset(name for name, v in self.knobs.items() if isinstance(v, np.ndarray))

    def _fill_quickly(self, stepper: type[FloatStepper | ArrayStepper], path: Array) -> None:
        arithmetic, parameters = self.trained.arithmetic or (None, ())
        plan = Plan(
            self.rule,
            arithmetic,
            size=path.shape[1],
            region=self.objective.region,
            l1=self.objective.l1 if is_proximal(self.rule) else 0.0,
            varied=self._varied,
            annealed=self._annealed,
            has_noise=self.effects.noise > 0,
            has_clip=self.effects.clip > 0,
        )
        recording = record(plan)
        values = recording.prepare(self.knobs, parameters, self.effects, self.steps, len(path) - 1)
        self._drive(stepper(recording, values, self.gradient(), path), path)

    def _drive(self, stepper: _Stepper, path: Array) -> None:
        """Stops early only where the rest of the path is certain.

        That is after an overflow, which ends a run, and when the whole state is bit for bit what it
        was a stride ago. If every step is the same function of the state, the path then repeats.
        """
        is_steady = self.objective.is_steady and not (self._annealed or self.effects.noise)
        steady_from = self.rule.steady_from if is_steady else float("inf")
        earlier = b""
        for first in range(1, len(path), stepper.stride):
            last = min(first + stepper.stride, len(path))
            stepper.advance(first, last)
            if last == len(path):
                return
            if not np.isfinite(path[last - 1]).all(axis=0).any():
                path[last:] = np.nan
                return
            if last >= steady_from:
                if (state := stepper.state()) == earlier:
                    for row in range(last, len(path), stepper.stride):
                        rest = path[row : row + stepper.stride]
                        rest[:] = path[first : first + len(rest)]
                    return
                earlier = state
            if self.pause:
                self.pause()


class _GeneralStepper:
    stride = 16

    def __init__(self, steps: Iterator[Step], path: Array) -> None:
        self._steps, self._path = steps, path
        self._latest: Values = {}

    def advance(self, first: int, last: int) -> None:
        for row, step in enumerate(islice(self._steps, last - first), first):
            self._path[row], self._latest = step.after[THETA], step.after

    def state(self) -> bytes:
        return b"".join(np.asarray(value).tobytes() for value in self._latest.values())
