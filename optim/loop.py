"""Running an optimizer, from one start or from a batch of starts and knob values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from optim.catalogue import OPTIMIZERS
from optim.effects import PLAIN, Effects
from optim.objective import Array, Objective, Pause
from optim.optimizer import Optimizer
from optim.outcomes import PROBE, Outcome, judge
from optim.training import Training
lazy from landscapes.functions import loss_of_function  # the rest needs NumPy alone

_COORDINATES_SHOWN = 4


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """One run. Row t holds θ_t and the loss at θ_t; an early end is the last finite point."""

    path: Array
    loss: Array
    outcome: Outcome
    settled: int | None  # the step from which it stays at a critical point
    derivatives: str = ""  # how they were found

    def __repr__(self) -> str:
        outcome = self.outcome.value + ("" if self.settled is None else f" at step {self.settled}")
        if not len(self.path):
            return f"Trace({outcome}: the loss cannot be computed at the start)"
        facts = [
            f"{len(self.path) - 1} steps from {_point(self.path[0])} to {_point(self.path[-1])}",
            f"loss from {self.loss[0]:.4g} to {self.loss[-1]:.4g}",
            self.derivatives,
        ]
        return f"Trace({outcome}: {', '.join(filter(None, facts))})"


def _point(point: Array) -> str:
    shown = [f"{value:.4g}" for value in point[:_COORDINATES_SHOWN]]
    return f"({', '.join(shown)}{', …' if len(point) > len(shown) else ''})"


@dataclass(frozen=True, eq=False)
class Batch:
    """Many runs, with the batch on the last axes. Indexing gives one run's Trace."""

    objective: Objective
    path: Array
    rows: NDArray[np.intp]
    outcome: NDArray[np.str_]
    settled: NDArray[np.intp]  # -1 where a run did not settle

    def __getitem__(self, index: int | tuple[int, ...]) -> Trace:
        at: tuple[Any, ...] = index if isinstance(index, tuple) else (index,)
        rows, settled = self.rows[at], int(self.settled[at])
        path = np.ascontiguousarray(self.path[(..., *at)][:rows])
        with np.errstate(all="ignore"):
            loss = self.objective.value(path.T)
        outcome = Outcome(self.outcome[at])
        finite = np.isfinite(loss)
        if not finite.all():  # it overflowed on a spike, amid ground that `judge` found modest
            rows = finite.argmin()
            path, loss, outcome, settled = path[:rows], loss[:rows], Outcome.DIVERGED, -1
        derivatives = self.objective.derivatives
        return Trace(path, loss, outcome, settled if settled >= 0 else None, derivatives)


def run_batch(
    optimizer: Optimizer | str,
    objective: Objective | Callable[..., Any],
    start: ArrayLike,
    steps: int,
    effects: Effects = PLAIN,
    pause: Pause | None = None,
    **knobs: ArrayLike,
) -> Batch:
    """Run from `start`, of shape (coordinates, ...), whose batch broadcasts with the knobs."""
    if isinstance(optimizer, str):
        if optimizer not in OPTIMIZERS:
            raise ValueError(f"unknown optimizer {optimizer!r}; try {', '.join(OPTIMIZERS)}")
        optimizer = OPTIMIZERS[optimizer]
    if steps < 0:
        raise ValueError("steps must not be negative")
    settings, origin = optimizer.settings(knobs), np.asarray(start, dtype=float)
    if callable(objective):
        objective = loss_of_function(objective, len(origin))
    varied = {name: value for name, value in settings.items() if isinstance(value, np.ndarray)}
    shape = np.broadcast_shapes(origin.shape[1:], *(value.shape for value in varied.values()))
    settings |= {name: np.broadcast_to(value, shape).flatten() for name, value in varied.items()}
    path = np.empty((steps + 1 + PROBE, len(origin), *shape))
    for axis, coordinate in enumerate(origin):
        path[0, axis] = coordinate

    flat = path.reshape(len(path), len(origin), -1)
    with np.errstate(all="ignore"):
        Training(optimizer, objective, steps, effects, settings, pause).fill(flat)
        divides = "hess" in optimizer.rule.called
        rows, outcome, settled = judge(objective, flat, divides_by_curvature=divides)
    return Batch(
        objective,
        path[:-PROBE],
        rows=rows.reshape(shape),
        outcome=outcome.reshape(shape),
        settled=settled.reshape(shape),
    )


def run(
    optimizer: Optimizer | str,
    objective: Objective | Callable[..., Any],
    start: ArrayLike,
    steps: int,
    effects: Effects = PLAIN,
    **knobs: float,
) -> Trace:
    """Run one optimizer from one start, on a landscape or on a plain function."""
    if np.ndim(start) != 1 or any(map(np.ndim, knobs.values())):
        raise ValueError("run takes one start and one value a knob; run_batch takes arrays")
    return run_batch(optimizer, objective, start, steps, effects, None, **knobs)[()]
