"""A recording as NumPy operations in place, on few enough arrays to stay in the cache."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from optim.compiled.recording import Recording
from optim.compiled.tape import GradientCall, Operation, Slot
from optim.objective import Array, Function

_ALIGNMENT = 64  # bytes in a cache line; NumPy's own arrays straddle two, and are slower for it


class ArrayStepper:
    """Fills paths of shape (row, coordinate, run)."""

    stride = 32  # steps between looks at the state

    def __init__(
        self, recording: Recording, values: dict[Slot, Any], gradient: Function, path: Array
    ) -> None:
        fixed, timed = recording.known_ahead
        self._gradient, self._path, self._count = gradient, path, path.shape[2]
        self._state = _aligned(len(recording.state), self._count)
        self._state[: path.shape[1]], self._state[path.shape[1] :] = path[0], 0
        # Each operation reads this step's values from `_now`, through an array of no dimensions.
        self._timetable = np.array([values[slot] for slot in timed]).reshape(-1, len(path) - 1).T
        self._now = np.empty(len(timed))
        self._arrays: dict[Slot, Array] = {slot: np.asarray(values[slot]) for slot in fixed}
        self._arrays |= {slot: self._now[place, ...] for place, slot in enumerate(timed)}
        self._arrays |= zip(recording.state, self._state, strict=True)
        self._step = self._instructions(recording)

    def advance(self, first: int, last: int) -> None:
        theta = self._state[: self._path.shape[1]]
        for row in range(first, last):
            self._now[:] = self._timetable[row - 1]
            for instruction in self._step:
                instruction()
            self._path[row] = theta

    def state(self) -> bytes:
        return self._state.tobytes()

    def _instructions(self, recording: Recording) -> list[Callable[[], object]]:
        """Gives each result an array, which is free again once the result has had its last use."""
        last_use = {slot: n for n, entry in enumerate(recording.loop) for slot in entry.arguments}
        replaces = dict(zip(recording.next_state, recording.state, strict=True))
        arrays, free, temporary = self._arrays, list[Array](), set[Slot]()
        instructions: list[Callable[[], object]] = []
        copies: list[Callable[[], object]] = []
        for number, entry in enumerate(recording.loop):
            spent = [s for s in dict.fromkeys(entry.arguments) if last_use[s] == number]
            free += [arrays[slot] for slot in spent if slot in temporary]
            for slot in entry.results if isinstance(entry, GradientCall) else [entry.result]:
                if slot in replaces and last_use.get(replaces[slot], 0) <= number:
                    arrays[slot] = arrays[replaces[slot]]
                    continue
                arrays[slot] = free.pop() if free else _aligned(1, self._count)[0]
                if slot in replaces:  # the old state is still needed
                    copies.append(partial(np.copyto, arrays[replaces[slot]], arrays[slot]))
                else:
                    temporary.add(slot)
            instructions.append(self._instruction(entry))
        return instructions + copies

    def _instruction(self, entry: Operation | GradientCall) -> Callable[[], object]:
        if isinstance(entry, GradientCall):
            return partial(_ask_gradient, entry, self._arrays, self._gradient)
        arguments = [self._arrays[slot] for slot in entry.arguments]
        function, result = entry.function, self._arrays[entry.result]
        if function in (np.maximum, np.minimum):  # these two take their result only by name
            return partial(function, *arguments, out=result)
        if isinstance(function, np.ufunc):
            return partial(function, *arguments, result)
        return lambda: np.copyto(result, function(*arguments))


def _ask_gradient(call: GradientCall, arrays: dict[Slot, Array], gradient: Function) -> None:
    count = len(arrays[call.results[0]])

    def stacked(slots: tuple[Slot, ...]) -> Array:
        vectors = np.empty((len(slots), count))
        for row, slot in enumerate(slots):
            vectors[row] = arrays[slot]
        return vectors

    if call.check is None:
        found = gradient(stacked(call.point))
    else:
        found = stacked(call.inlined)
        if not math.isfinite(arrays[call.check].sum()):
            points = stacked(call.point)
            doubtful = ~np.isfinite(arrays[call.check]) & np.isfinite(points).all(axis=0)
            found[:, doubtful] = gradient(points[:, doubtful])
    for slot, row in zip(call.results, found, strict=True):
        arrays[slot][:] = row


def _aligned(rows: int, count: int) -> Array:
    each = _ALIGNMENT // 8
    width = -(-count // each) * each
    room = np.empty(rows * width + each)
    skipped = -room.ctypes.data % _ALIGNMENT // 8
    return room[skipped : skipped + rows * width].reshape(rows, width)[:, :count]
