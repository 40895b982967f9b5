"""The objective of a surface: derived from a formula, or written by hand over arrays."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from landscapes.arrays import Array, Mask
from landscapes.landscape import Arithmetic, Landscape
from landscapes.program import Compiled, Formula

# Points × operations. A large batch is cut up, because all its partial results are held at once.
_AT_ONCE = 300_000
_FEWEST_AT_ONCE = 16
_ACROSS_A_TIP = 1e-7  # of the point's coordinates


class Loss(Landscape):
    @property
    def size(self) -> int:
        """How many parameters the optimizers move."""
        return 2

    @property
    @abstractmethod
    def cost(self) -> int:
        """About how many operations one value takes."""

    @property
    def is_steady(self) -> bool:
        return True

    @property
    def is_total(self) -> bool:
        return True

    @property
    def derivatives(self) -> str:
        return "exact derivatives"

    def batched(self, function: Callable[[Array], Array], points: ArrayLike) -> Array:
        """A function of points (parameter, n), applied to a batch of any shape."""
        at = np.asarray(points, dtype=float)
        if at.shape[:1] != (self.size,):
            wanted = {1: "one number", 2: "x and y"}.get(self.size, f"{self.size} parameters")
            raise ValueError(f"points need {wanted} on their first axis, not shape {at.shape}")
        flat, block = at.reshape(len(at), -1), max(_AT_ONCE // self.cost, _FEWEST_AT_ONCE)
        if flat.shape[1] <= block:
            found = function(flat)
        else:
            cuts = range(0, flat.shape[1], block)
            found = np.concatenate([function(flat[:, i : i + block]) for i in cuts], axis=-1)
        return found.reshape(found.shape[:-1] + at.shape[1:])


class ArrayLoss(Loss):
    """`losses` and `slopes` take points (parameter, n)."""

    @abstractmethod
    def losses(self, points: Array) -> Array: ...

    @abstractmethod
    def slopes(self, points: Array) -> Array: ...

    def value(self, points: ArrayLike) -> Array:
        return self.batched(self.losses, points)

    def gradient(self, points: ArrayLike) -> Array:
        return self.batched(self.slopes, points)


@dataclass(frozen=True)
class FormulaLoss(Loss):
    formula: Formula
    values: tuple[float, ...] = ()  # of its parameters

    @property
    def size(self) -> int:
        return len(self.formula.variables)

    @property
    def cost(self) -> int:
        return max(self.formula.operations, 1)

    @property
    def is_total(self) -> bool:
        return self.formula.program.total

    @property
    def is_analytic(self) -> bool:
        return not self.formula.has_kinks

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]]:
        return Arithmetic(self.formula.program.gradient, len(self.values)), self.values

    def value(self, points: ArrayLike) -> Array:
        return np.asarray(self._call(self.formula.program.value, points)[0])

    def gradient(self, points: ArrayLike) -> Array:
        program = self.formula.program
        found = self._call(program.gradient, points)
        if program.total:
            return found
        at, slopes, loss = np.asarray(points, dtype=float), found[:-1], found[-1]
        if math.isfinite(found.sum()):
            return slopes
        # At a cone's tip the chain rule gives 0/0, and the slope across the point is the answer.
        tips = np.isnan(slopes).any(axis=0) & np.isfinite(loss)
        if tips.any():
            size = np.abs(at[:, tips]).max(axis=0)
            step = _ACROSS_A_TIP * np.where(size == 0, 1, size)
            shifts, near = step * np.eye(self.size)[..., None], at[:, tips][:, None]
            slopes[:, tips] = (self.value(near + shifts) - self.value(near - shifts)) / (2 * step)
        return np.where(np.isnan(loss), np.nan, slopes)

    def outside(self, points: Array) -> Mask:
        if self.formula.program.total:
            return super().outside(points)
        return np.asarray(self.formula.program.outside(*points, *map(np.float64, self.values)))

    def hessian(self, points: ArrayLike) -> Array:
        entries = self._call(self.formula.program.hessian, points)
        return entries.reshape(self.size, self.size, *entries.shape[1:])

    def _call(self, function: Compiled, points: ArrayLike) -> Array:
        def stacked(flat: Array) -> Array:
            # NumPy's own numbers, because Python's raise an error where these give inf.
            results = function(*flat, *map(np.float64, self.values))
            rows = np.empty((len(results), flat.shape[1]))
            for row, result in enumerate(results):
                rows[row] = result  # a constant derivative arrives as a scalar
            return rows

        points = np.asarray(points, dtype=float)
        if points.shape == (self.size,):  # one point is quicker as numbers than as arrays
            coordinates = map(np.float64, points.tolist())
            return np.array(function(*coordinates, *map(np.float64, self.values)), float)
        return self.batched(stacked, points)
