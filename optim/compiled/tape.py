"""Stand-ins for numbers, which write down what NumPy is asked to do with them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce, wraps
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

Slot = int  # names one number of a step
Elementary = Callable[..., Any]


@dataclass(frozen=True)
class Operation:
    function: Elementary
    arguments: tuple[Slot, ...]
    result: Slot


@dataclass(frozen=True)
class GradientCall:
    """Asks the objective for its gradient, unless `check` shows that `inlined` holds it."""

    point: tuple[Slot, ...]
    results: tuple[Slot, ...]
    inlined: tuple[Slot, ...] = ()
    check: Slot | None = None  # finite wherever the inlined gradient is right

    @property
    def arguments(self) -> tuple[Slot, ...]:
        return (*self.point, *self.inlined, *([] if self.check is None else [self.check]))


@dataclass(eq=False)
class Tape:
    entries: list[Operation | GradientCall] = field(default_factory=list)
    constants: dict[Slot, float] = field(default_factory=dict)
    _count: int = 0
    _known: dict[object, Slot] = field(default_factory=dict)

    def unknown(self, size: int = 0) -> Traced:
        """A vector of this size, or with 0 a number, whose value comes from outside."""
        return Traced(self, tuple(self._new_slot() for _ in range(size or 1)), is_vector=size > 0)

    def slots_of(self, value: Any) -> tuple[Slot, ...]:
        if isinstance(value, Traced):
            return value.slots
        key = float(value).hex()  # which tells 0 from −0
        if key not in self._known:
            self._known[key] = self._new_slot()
            self.constants[self._known[key]] = float(value)
        return (self._known[key],)

    def vector(self, *elements: Any) -> Traced:
        return Traced(self, tuple(self.slots_of(each)[0] for each in elements), is_vector=True)

    def apply(self, function: Elementary, *operands: Any) -> Traced:
        """Element by element. A number stands for each element of a vector."""
        columns = [self.slots_of(operand) for operand in operands]
        results = []
        for index in range(max(map(len, columns))):
            arguments = tuple(slots[index % len(slots)] for slots in columns)
            if (function, arguments) not in self._known:  # nothing is computed twice
                self._known[function, arguments] = self._record(function, arguments)
            results.append(self._known[function, arguments])
        is_vector = any(isinstance(each, Traced) and each.is_vector for each in operands)
        return Traced(self, tuple(results), is_vector=is_vector)

    def copy(self, slot: Slot) -> Slot:
        return self._record(np.positive, (slot,))

    def _record(self, function: Elementary, arguments: tuple[Slot, ...]) -> Slot:
        result = self._new_slot()
        self.entries.append(Operation(function, arguments, result))
        return result

    def _new_slot(self) -> Slot:
        self._count += 1
        return self._count - 1


class Traced(NDArrayOperatorsMixin):
    """A number or a vector on a tape."""

    def __init__(self, tape: Tape, slots: tuple[Slot, ...], *, is_vector: bool) -> None:
        self.tape, self.slots, self.is_vector = tape, slots, is_vector

    def __len__(self) -> int:
        return len(self.slots)

    def __iter__(self) -> Iterator[Traced]:
        return (Traced(self.tape, (slot,), is_vector=False) for slot in self.slots)

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *operands: Any, **_more: Any) -> Any:
        if method == "reduce":
            return reduce(ufunc, self)
        return self.tape.apply(power if ufunc is np.power else ufunc, *operands)


def _elementary(function: Elementary) -> Elementary:
    """Goes on a tape as one operation, as NumPy's own functions do."""

    @wraps(function)
    def traceable(*operands: Any) -> Any:
        for operand in operands:
            if isinstance(operand, Traced):
                return operand.tape.apply(traceable, *operands)
        return function(*operands)

    return traceable


@_elementary
def choose(condition: Any, if_true: Any, otherwise: Any) -> Any:
    return np.where(condition, if_true, otherwise)


@_elementary
def power(base: Any, exponent: Any) -> Any:
    """NumPy has short cuts for a lone exponent, which an array of them has to round like."""
    result = np.power(base, exponent)
    if np.ndim(exponent):
        for special in (2.0, 0.5, -1.0):
            if (matches := exponent == special).any():
                result = np.where(matches, np.power(base, special), result)
    return result
