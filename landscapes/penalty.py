"""A loss with λ‖θ‖₁ added. Its gradient is a subgradient: the penalty has no slope at 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from landscapes.arrays import Array, Gradient, Mask, Seeds
from landscapes.landscape import Arithmetic, Landscape


@dataclass(frozen=True)
class Penalised(Landscape):
    unpenalised: Landscape
    strength: float  # λ

    @property
    def l1(self) -> float:
        return self.strength

    @property
    def smooth(self) -> Landscape:
        return self.unpenalised

    def value(self, points: ArrayLike) -> Array:
        points = np.asarray(points, dtype=float)
        return np.asarray(self.smooth.value(points) + self.l1 * np.abs(points).sum(axis=0))

    def gradient(self, points: ArrayLike) -> Array:
        points = np.asarray(points, dtype=float)
        return np.asarray(self.smooth.gradient(points) + self.l1 * np.sign(points))

    def hessian(self, points: ArrayLike) -> Array:
        return self.smooth.hessian(points)

    def outside(self, points: Array) -> Mask:
        return self.smooth.outside(points)

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Gradient:
        gradient = self.smooth.training(seed, steps, calls_a_step)
        return lambda points: gradient(points) + self.l1 * np.sign(points)

    def tasks(self, steps: int) -> Sequence[tuple[str, range, Landscape]]:
        tasks = self.smooth.tasks(steps)
        return [(name, rows, Penalised(task, self.l1)) for name, rows, task in tasks]

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]] | None:
        if not (found := self.smooth.arithmetic):
            return None
        return _with_penalty(found[0]), (*found[1], self.l1)

    @property
    def is_steady(self) -> bool:
        return self.smooth.is_steady

    @property
    def is_total(self) -> bool:
        return self.smooth.is_total


@lru_cache(maxsize=64)  # the same object each time, so that a loop that was made for it is reused
def _with_penalty(arithmetic: Arithmetic) -> Arithmetic:
    plain: Callable[..., Sequence[Any]] = arithmetic.gradient

    def gradient(*inputs: Any) -> list[Any]:
        *given, strength = inputs
        results = list(plain(*given))
        for axis in range(len(given) - arithmetic.parameter_count):
            results[axis] = results[axis] + strength * np.sign(given[axis])
        return results

    return Arithmetic(gradient, arithmetic.parameter_count + 1)
