"""A recording as straight-line Python on plain floats, which for one path beats NumPy tenfold."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np

from optim.compiled.recording import Recording
from optim.compiled.tape import Elementary, GradientCall, Operation, Slot, choose
from optim.objective import Array, Function

# These round exactly as NumPy does. Every other function is NumPy's own, and so are the cases in
# which Python would raise an error.
_IN_PYTHON: dict[Elementary, str] = {
    np.positive: "{0}",
    np.negative: "-{0}",
    np.add: "{0} + {1}",
    np.subtract: "{0} - {1}",
    np.multiply: "{0} * {1}",
    np.divide: "{0} / {1} if {1} else {numpy}",
    np.sqrt: "sqrt({0}) if {0} >= 0.0 else {numpy}",
    np.abs: "abs({0})",
    np.sign: "1.0 if {0} > 0.0 else -1.0 if {0} < 0.0 else {numpy}",
    np.maximum: "{0} if {0} > {1} else {1} if {0} < {1} else {numpy}",
    np.minimum: "{0} if {0} < {1} else {1} if {0} > {1} else {numpy}",
    np.less: "{0} < {1}",
    np.less_equal: "{0} <= {1}",
    np.greater: "{0} > {1}",
    np.greater_equal: "{0} >= {1}",
    np.equal: "{0} == {1}",
    np.not_equal: "{0} != {1}",
    choose: "{1} if {0} else {2}",
}
_SOURCE = """
def advance(state, fixed, timetable, gradient):
    {state} = state
    {fixed} = fixed
    points = []
    for {timed} in timetable:
        {loop}
        {state} = {next_state}
        points += {theta}
    return points, {state}
"""


class FloatStepper:
    """Fills a path of shape (row, coordinate)."""

    stride = 128  # steps between looks at the state, each of which costs as much as several

    def __init__(
        self, recording: Recording, values: dict[Slot, Any], gradient: Function, path: Array
    ) -> None:
        fixed, timed = recording.known_ahead
        self._advance, self._path = _compiled(recording, path.shape[1]), path
        self._fixed = [float(values[slot]) for slot in fixed]
        self._timed = [values[slot].tolist() for slot in timed]
        self._gradient = lambda *point: gradient(np.array(point)).tolist()
        self._state = [*path[0].tolist(), *[0.0] * (len(recording.state) - path.shape[1])]

    def advance(self, first: int, last: int) -> None:
        columns = [column[first - 1 : last - 1] for column in self._timed]
        timetable = zip(*columns, strict=True) if columns else repeat((), last - first)
        points, self._state = self._advance(self._state, self._fixed, timetable, self._gradient)
        self._path[first:last] = np.fromiter(points, float, len(points)).reshape(last - first, -1)

    def state(self) -> bytes:
        return np.array(self._state).tobytes()


@lru_cache(maxsize=64)
def _compiled(recording: Recording, size: int) -> Callable[..., Any]:
    """Only the numbers of slots reach this source, and nothing that anybody typed."""
    fixed, timed = recording.known_ahead
    scope: dict[str, Any] = {"sqrt": math.sqrt, "isfinite": math.isfinite}
    source = _SOURCE.format(
        state=_listed(recording.state),
        next_state=_listed(recording.next_state),
        theta=_listed(recording.state[:size]),
        fixed=_listed(fixed),
        timed=_listed(timed),
        loop="\n        ".join(_statement(entry, scope) for entry in recording.loop),
    )
    exec(source, scope)
    advance: Callable[..., Any] = scope["advance"]
    return advance


def _listed(slots: Iterable[Slot]) -> str:
    return f"({''.join(f'v{slot}, ' for slot in slots)})"


def _statement(entry: Operation | GradientCall, scope: dict[str, Any]) -> str:
    if isinstance(entry, GradientCall):
        asked = f"gradient{_listed(entry.point)}"
        if entry.check is not None:
            asked = f"{_listed(entry.inlined)} if isfinite(v{entry.check}) else {asked}"
        return f"{_listed(entry.results)} = {asked}"
    scope[f"f{entry.result}"] = entry.function
    in_numpy = f"float(f{entry.result}{_listed(entry.arguments)})"
    arguments = (f"v{slot}" for slot in entry.arguments)
    form = _IN_PYTHON.get(entry.function, "{numpy}")
    return f"v{entry.result} = {form.format(*arguments, numpy=in_numpy)}"
