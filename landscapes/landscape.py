"""A loss over any number of parameters, and what can be learned by probing it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from landscapes.arrays import Array as Array
from landscapes.arrays import Gradient, Mask, Seeds
from landscapes.arrays import View as View
from landscapes.quadratic import Quadratic, measured_hessian
from landscapes.regions import Region
from landscapes.ring import Ring, read_ring
from landscapes.turning import kinds_between

# A point is regular if two measurements of its curvature, at these shares of the radius, agree.
_FIRST_PROBE, _SECOND_PROBE = 1e-3, 3e-4
_CURVATURES_AGREE = 0.2
_STEP_LEFT = 0.03  # of the radius, after one step of Newton's method
_AN_AREA = 0.1  # of a circle's samples: more than a curve through it would hit
# By whether the ground curves up along some axis, and then whether it curves down along one.
_KINDS = np.array([["flat", "maximum"], ["minimum", "saddle"]])
_TURNS = np.arange(300)
_AT_ALL_SCALES = np.geomspace(1e-9, 1e9, len(_TURNS)) * np.array([np.cos(_TURNS), np.sin(_TURNS)])


@dataclass(frozen=True)
class Arithmetic:
    """A gradient that a loop may copy into its own code, as optim/objective.py describes."""

    gradient: Callable[..., Sequence[Any]]
    parameter_count: int


class Landscape(ABC):
    """Points have their coordinates on the first axis and any batch shape after it.

    A subclass supplies `value` and `gradient`; the rest follows from them.
    """

    @abstractmethod
    def value(self, points: ArrayLike) -> Array: ...

    @abstractmethod
    def gradient(self, points: ArrayLike) -> Array: ...

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]] | None:
        """With its parameters' values, if training is on that gradient throughout."""
        return None

    @property
    def is_steady(self) -> bool:
        """Whether training is known to give the same gradient at every step."""
        return False

    @property
    def is_total(self) -> bool:
        """Whether the loss is known to be defined everywhere."""
        return False

    @property
    def is_pointwise(self) -> bool:
        """Whether a batch takes a call for each point, which makes searches and maps dear."""
        return False

    @property
    def derivatives(self) -> str:
        """How they are found, in words."""
        return "its own gradient"

    @property
    def region(self) -> Region | None:
        """The set that runs have to stay within."""
        return None

    @property
    def l1(self) -> float:
        """λ, if the loss includes a penalty λ‖θ‖₁."""
        return 0.0

    @property
    def smooth(self) -> Landscape:
        """The loss without that penalty."""
        return self

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Gradient:
        """The gradient that one run is handed. Mini-batches would come in here."""
        return self.gradient

    def tasks(self, steps: int) -> Sequence[tuple[str, range, Landscape]]:
        """What a run trains on, in turn: each task's name, its steps (from 0), and its loss."""
        return [("", range(steps), self)]

    def hessian(self, points: ArrayLike) -> Array:
        return self.curvature(np.asarray(points, dtype=float), 1e-5)

    def outside(self, points: Array) -> Mask:
        """Where the loss or its gradient does not exist, as opposed to overflowing."""
        return np.zeros(points.shape[1:], dtype=bool)

    @property
    def is_analytic(self) -> bool:
        """Whether it has no kinks. Then ground that is level in one place is level all along."""
        return False

    def curvature(self, points: Array, radius: float) -> Array:
        """The Hessian as it looks at this radius, where a kink is a steep bend."""
        return measured_hessian(self.gradient, points, radius)

    def slope(self, x: Array) -> Array:
        """For one parameter."""
        return np.asarray(self.gradient(x[None])[0])

    def ring(self, centres: Array, radius: Array, *, thorough: bool = False) -> Ring:
        """What lies within `radius` of each centre, for two parameters."""
        ring = read_ring(self.gradient, centres, radius, thorough=thorough)
        if self.is_analytic:
            # A slope that is zero over an area, but not everywhere, is only too small to hold.
            ignored = ~(np.abs(self.gradient(_AT_ALL_SCALES)) > 0).any(axis=1, keepdims=True)
            underflows = (ring.vanished > _AN_AREA) & ~(ignored & (ring.vanished == 1))
            ring.kind[underflows.any(axis=0) & (ring.kind != "")] = "flat"
        return ring

    def classify(self, points: Array, radius: Array) -> tuple[NDArray[np.str_], Array]:
        """The kind ("" for none) and place of a critical point within `radius` of each point."""
        if len(points) == 1:
            kinds, places = kinds_between(self.slope, points[0] - radius, points[0] + radius)
            return kinds, places[None]
        first = Quadratic.at(self.gradient, points, _FIRST_PROBE * radius)
        step = first.step
        near = _length(step) <= 1.5 * radius
        moved = points + np.where(near, step, 0)
        # At a kink the step overshoots, and the point itself is the better estimate.
        improves = _length(self.gradient(moved)) <= _length(first.gradient) / 2
        centres = np.where(improves, moved, points)

        up, down = (first.curvatures > 0).any(axis=0), (first.curvatures < 0).any(axis=0)
        kind = np.where(near, _KINDS[up.astype(int), down.astype(int)], "")
        if len(points) == 2:
            # Curvature settles most points. The rest are kinks, poles, flat spots or mere slopes.
            second = Quadratic.at(self.gradient, moved, _SECOND_PROBE * radius)
            change = np.abs(second.curvatures - first.curvatures)
            regular = near & (change < _CURVATURES_AGREE * np.abs(first.curvatures)).all(axis=0)
            regular &= _length(second.step) <= _STEP_LEFT * radius
            if not regular.all():
                kind[~regular] = self.ring(centres[:, ~regular], radius[~regular]).kind
        return kind, centres


def _length(vectors: Array) -> Array:
    return np.asarray(np.abs(vectors).max(axis=0))
