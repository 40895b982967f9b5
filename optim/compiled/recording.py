"""One step of a rule on a tape, sorted by how often each operation has to be done."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from optim.compiled.tape import GradientCall, Operation, Slot, Tape, Traced
from optim.constraints import constraint_queries
from optim.effects import Effects, disturbed
from optim.functions import ELEMENT_WISE, OF_CONSTRAINTS, REDUCTIONS, VECTOR
from optim.objective import Arithmetic, Region, Values
from optim.rule import STEP_NUMBER, THETA, Rule
from optim.stepping import by_name, take_step

_MOST_PARAMETERS = 2
_RECORDED = {"grad", *ELEMENT_WISE, *REDUCTIONS, *OF_CONSTRAINTS}


def can_record(rule: Rule, size: int) -> bool:
    """Searches and matrices stay with optim/stepping.py, as do more parameters."""
    return size <= _MOST_PARAMETERS and _RECORDED.issuperset(rule.called)


@dataclass(frozen=True)
class Plan:
    """All that decides which operations a step has. Values come later, so a drag reuses it."""

    rule: Rule
    arithmetic: Arithmetic | None
    size: int  # of θ
    region: Region | None
    l1: float  # for a proximal step
    varied: frozenset[str]  # the knobs that differ between the runs of a batch
    annealed: str  # the knob that a schedule multiplies, if any
    has_noise: bool
    has_clip: bool


@dataclass(frozen=True, eq=False)
class Recording:
    constants: dict[Slot, float]
    inputs: dict[object, Slot]  # under the keys that `prepare` gives their values
    state: tuple[Slot, ...]  # θ's come first
    next_state: tuple[Slot, ...]  # each is the result of an entry in the loop, and none is shared
    ahead: list[Operation]  # done before the loop, and for all the steps at once
    loop: list[Operation | GradientCall]
    timed: frozenset[Slot]  # those, known ahead, that change from step to step
    draws_a_step: int

    @cached_property
    def known_ahead(self) -> tuple[list[Slot], list[Slot]]:
        """What the loop reads and does not compute: the fixed slots, and the timed ones."""
        read = {slot for entry in self.loop for slot in entry.arguments}
        known = {*self.constants, *self.inputs.values(), *(each.result for each in self.ahead)}
        return sorted((read & known) - self.timed), sorted(read & self.timed)

    def prepare(
        self, given: Values, parameters: tuple[float, ...], effects: Effects, steps: int, rows: int
    ) -> dict[Slot, Any]:
        """The value of all that is known ahead. A timed slot gets one for each of `rows` steps."""
        inputs: dict[object, Any] = dict([*given.items(), *enumerate(parameters)])
        inputs |= {STEP_NUMBER: np.arange(1.0, rows + 1), _CLIP: effects.clip}
        if _SHARE in self.inputs:
            inputs[_SHARE] = np.pad(effects.shares(steps), (0, rows - steps), "edge")
        if self.draws_a_step:
            noise = effects.draws().standard_normal((rows, self.draws_a_step)) * effects.noise
            inputs |= {(_NOISE, draw): column for draw, column in enumerate(noise.T)}
        values = self.constants | {slot: inputs[key] for key, slot in self.inputs.items()}
        for operation in self.ahead:
            arguments = [values[slot] for slot in operation.arguments]
            values[operation.result] = operation.function(*arguments)
        return values


# Keys of inputs that no knob can have.
_SHARE, _CLIP, _NOISE = "α’s share", "clip limit", "noise"


@lru_cache(maxsize=64)
def record(plan: Plan) -> Recording:
    return _Recorder(plan).recording()


class _Recorder:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._tape = plan, Tape()
        self._inputs: dict[object, Traced] = {}
        self._draws = 0

    def recording(self) -> Recording:
        rule, tape = self._plan.rule, self._tape
        carried = {
            name: tape.unknown(self._plan.size if rule.shapes[name] == VECTOR else 0)
            for name in (THETA, *rule.state)
        }
        given = {name: self._input(name) for name in (STEP_NUMBER, *rule.knobs)}
        if self._plan.annealed:
            given[self._plan.annealed] = given[self._plan.annealed] * self._input(_SHARE)
        queries = constraint_queries(self._plan.region, self._plan.l1, lambda v: tape.vector(*v))
        after = by_name(rule, take_step(rule, given | carried, queries | {"grad": self._gradient}))
        state = [slot for value in carried.values() for slot in value.slots]
        return self._sorted(state, [s for name in carried for s in tape.slots_of(after[name])])

    def _input(self, key: object) -> Traced:
        if key not in self._inputs:
            self._inputs[key] = self._tape.unknown()
        return self._inputs[key]

    def _gradient(self, point: Traced) -> Any:
        plan, noise = self._plan, None
        if plan.has_noise:
            draws = range(self._draws, self._draws + plan.size)
            noise = self._tape.vector(*(self._input((_NOISE, draw)) for draw in draws))
            self._draws += plan.size
        limit = self._input(_CLIP) if plan.has_clip else None
        return disturbed(self._true_gradient(point), noise, limit)

    def _true_gradient(self, point: Traced) -> Traced:
        tape, arithmetic = self._tape, self._plan.arithmetic
        inlined, check = tuple[Slot, ...](), None
        if arithmetic:
            parameters = map(self._input, range(arithmetic.parameter_count))
            results = arithmetic.gradient(*point, *parameters)
            slopes = tape.vector(*results[: len(point)])
            if len(results) == len(point):
                return slopes
            inlined, (check,) = slopes.slots, tape.slots_of(sum(results[1:], results[0]))
        result = tape.unknown(len(point))
        tape.entries.append(GradientCall(point.slots, result.slots, inlined, check))
        return result

    def _sorted(self, state: list[Slot], next_state: list[Slot]) -> Recording:
        tape = self._tape
        inputs = {key: value.slots[0] for key, value in self._inputs.items()}
        steady = {*self._plan.rule.knobs, _CLIP}
        timed = {s for key, s in inputs.items() if key not in steady and not isinstance(key, int)}
        varied = {inputs[name] for name in self._plan.varied}
        moving = set(state)
        ahead: list[Operation] = []
        loop: list[Operation | GradientCall] = []
        for entry in tape.entries:
            if isinstance(entry, GradientCall):
                moving.update(entry.results)
                loop.append(entry)
                continue
            is_timed, is_varied = (not each.isdisjoint(entry.arguments) for each in (timed, varied))
            # A table for every step of every run would be as large as the paths.
            if not moving.isdisjoint(entry.arguments) or (is_timed and is_varied):
                moving.add(entry.result)
                loop.append(entry)
            else:
                timed.update([entry.result] if is_timed else [])
                varied.update([entry.result] if is_varied else [])
                ahead.append(entry)

        unclaimed = {entry.result for entry in loop if isinstance(entry, Operation)}
        for place, slot in enumerate(next_state):
            if slot in unclaimed:
                unclaimed.remove(slot)
            else:
                next_state[place] = tape.copy(slot)
                loop.append(tape.entries[-1])
        return Recording(
            constants=tape.constants,
            inputs=inputs,
            state=tuple(state),
            next_state=tuple(next_state),
            ahead=ahead,
            loop=loop,
            timed=frozenset(timed),
            draws_a_step=self._draws,
        )
