"""The sets that a run can be kept within: a disc, an ℓ₁ ball and a box.

`project` and `vertex` take a point coordinate by coordinate, and use only NumPy's element-wise
functions, so that a loop can copy them into its own code.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from landscapes.arrays import Array, Mask

_TINY = 1e-300
_CIRCLE_CORNERS = 180
_ON_THE_BOUNDARY = 1e-12  # of the region's numbers; a projection rounds by less


@dataclass(frozen=True)
class Region(ABC):
    """A place on its boundary is given by the way there, anticlockwise, from any first place."""

    numbers: tuple[float, ...]
    kind: ClassVar[str]

    @abstractmethod
    def project(self, *point: Any) -> Sequence[Any]:
        """The nearest point of the region."""

    @abstractmethod
    def vertex(self, *gradient: Any) -> Sequence[Any]:
        """The point of the region that lies farthest downhill, if the slope were this all over."""

    @property
    @abstractmethod
    def corners(self) -> Array:
        """Of its outline, as (coordinate, corner). The last is the first again."""

    @property
    @abstractmethod
    def grips(self) -> list[tuple[float, ...]]:
        """The points by which a hand resizes it."""

    @abstractmethod
    def gripped(self, grip: int, point: Sequence[float]) -> tuple[float, ...]:
        """Its numbers, once that grip is at this point."""

    @property
    def middle(self) -> Array:
        return np.asarray((self.corners.min(axis=1) + self.corners.max(axis=1)) / 2)

    def distance(self, points: Array) -> Array:
        return np.asarray(np.abs(np.array(self.project(*points)) - points).max(axis=0))

    def holds(self, points: Array) -> Mask:
        return np.asarray(self.distance(points) <= _ON_THE_BOUNDARY * max(map(abs, self.numbers)))

    @cached_property
    def ways_to_corners(self) -> Array:
        return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(self.corners)))])

    @property
    def perimeter(self) -> float:
        return float(self.ways_to_corners[-1])

    def boundary(self, ways: Array) -> tuple[Array, Array]:
        """The point at each place, and the unit vector along the boundary there."""
        ways = ways % self.perimeter
        edge = np.searchsorted(self.ways_to_corners[1:-1], ways, "right")
        along = (np.diff(self.corners) / np.diff(self.ways_to_corners))[:, edge]
        return self.corners[:, edge] + (ways - self.ways_to_corners[edge]) * along, along

    def nearest_way(self, points: Array) -> Array:
        """The place on the boundary that is nearest to each of points (coordinate, n)."""
        lengths = np.diff(self.ways_to_corners)[:, None]
        along = np.diff(self.corners)[..., None] / lengths
        offsets = points[:, None] - self.corners[:, :-1, None]
        ways = np.clip((offsets * along).sum(axis=0), 0, lengths)
        edge = np.hypot(*(offsets - ways * along)).argmin(axis=0)
        return np.asarray(self.ways_to_corners[edge] + ways[edge, np.arange(len(edge))])


class Disc(Region):
    kind = "disc"

    def project(self, *point: Any) -> Sequence[Any]:
        (radius,) = self.numbers
        share = radius / np.maximum(np.hypot(*point), radius)
        return [share * coordinate for coordinate in point]

    def vertex(self, *gradient: Any) -> Sequence[Any]:
        length = np.maximum(np.hypot(*gradient), _TINY)
        return [-self.numbers[0] * (slope / length) for slope in gradient]

    @property
    def corners(self) -> Array:
        return self.boundary(np.linspace(0, self.perimeter, _CIRCLE_CORNERS + 1))[0]

    @property
    def grips(self) -> list[tuple[float, ...]]:
        return [(self.numbers[0] / math.sqrt(2), -self.numbers[0] / math.sqrt(2))]

    def gripped(self, grip: int, point: Sequence[float]) -> tuple[float, ...]:
        return (math.hypot(*point),)

    @cached_property
    def ways_to_corners(self) -> Array:
        return np.array([0, 2 * np.pi * self.numbers[0]])

    def boundary(self, ways: Array) -> tuple[Array, Array]:
        (radius,) = self.numbers
        cos, sin = np.cos(ways / radius), np.sin(ways / radius)
        return radius * np.array([cos, sin]), np.array([-sin, cos])

    def nearest_way(self, points: Array) -> Array:
        return np.asarray(self.numbers[0] * np.arctan2(points[1], points[0]))


class Diamond(Region):
    """|x| + |y| ≤ R."""

    kind = "diamond"

    def project(self, *point: Any) -> Sequence[Any]:
        (radius,), (x, y) = self.numbers, map(np.abs, point)
        # From outside, both sizes shrink by the same amount, so their difference stays.
        on_an_edge = ((radius + (x - y)) / 2, (radius - (x - y)) / 2)
        return [
            np.sign(coordinate) * np.minimum(np.abs(coordinate), _clip(size, 0.0, radius)) + 0.0
            for coordinate, size in zip(point, on_an_edge, strict=True)
        ]

    def vertex(self, *gradient: Any) -> Sequence[Any]:
        (radius,), (across, up) = self.numbers, gradient
        reach_in_y = radius * np.maximum(np.sign(np.abs(up) - np.abs(across)), 0.0)  # x wins a tie
        return [-np.sign(across) * (radius - reach_in_y), -np.sign(up) * reach_in_y]

    @property
    def corners(self) -> Array:
        return np.asarray(self.numbers[0] * np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]]), float)

    @property
    def grips(self) -> list[tuple[float, ...]]:
        return [(self.numbers[0] / 2, -self.numbers[0] / 2)]

    def gripped(self, grip: int, point: Sequence[float]) -> tuple[float, ...]:
        return (sum(map(abs, point)),)


class Box(Region):
    """Its numbers are the lowest and highest value of each variable, of one or of two."""

    kind = "box"

    @property
    def bounds(self) -> list[tuple[float, float]]:
        return list(zip(self.numbers[::2], self.numbers[1::2], strict=True))

    def project(self, *point: Any) -> Sequence[Any]:
        return [_clip(each, *bounds) for each, bounds in zip(point, self.bounds, strict=True)]

    def vertex(self, *gradient: Any) -> Sequence[Any]:
        pairs = zip(gradient, self.bounds, strict=True)
        return self.project(*((a + b) / 2 - (b - a) * np.sign(slope) for slope, (a, b) in pairs))

    @property
    def corners(self) -> Array:
        turns = ([0, 1, 1, 0, 0], [0, 0, 1, 1, 0])
        return np.array([np.take(*pair) for pair in zip(self.bounds, turns, strict=False)], float)

    @property
    def grips(self) -> list[tuple[float, ...]]:
        return [self.numbers[::2], self.numbers[1::2]]

    def gripped(self, grip: int, point: Sequence[float]) -> tuple[float, ...]:
        numbers = list(self.numbers)
        numbers[grip::2] = point
        return tuple(numbers)


REGIONS: dict[str, type[Region]] = {shape.kind: shape for shape in (Disc, Diamond, Box)}


def _clip(value: Any, low: float, high: float) -> Any:
    return np.minimum(np.maximum(value, low), high)
