"""A loss over any number of parameters, and what can be learned by probing it."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
View = tuple[float, float, float, float]  # left, right, bottom, top


class Landscape(ABC):
    """Points have their coordinates on the first axis and any batch shape after it.

    A subclass supplies `value` and `gradient`; the rest follows from them.
    """

    @abstractmethod
    def value(self, points: ArrayLike) -> Array: ...

    @abstractmethod
    def gradient(self, points: ArrayLike) -> Array: ...

    def training(self, seed: int, steps: int) -> Callable[[Array], Array]:
        """The gradient that one run is handed, once a step. Mini-batches would come in here."""
        return self.gradient

    def hessian(self, points: ArrayLike) -> Array:
        return self.curvature(np.asarray(points, dtype=float), 1e-5)

    def outside(self, points: Array) -> NDArray[np.bool_]:
        """Where the loss or its gradient does not exist, as opposed to overflowing."""
        return np.zeros(points.shape[1:], dtype=bool)

    def curvature(self, points: Array, radius: float) -> Array:
        """The Hessian as it looks at this radius, where a kink is a steep bend."""
        size = len(points)
        shifts = radius * np.eye(size).reshape(size, size, *[1] * (points.ndim - 1))
        slopes = self.gradient(points[:, None] + shifts) - self.gradient(points[:, None] - shifts)
        return (slopes + slopes.swapaxes(0, 1)) / (4 * radius)

    def newton_step(self, points: Array, radius: float) -> tuple[Array, Array]:
        """For points (coordinate, n): the way to the nearest critical point, and the main axes."""
        hessian = np.moveaxis(self.curvature(points, radius), -1, 0)
        known = np.asarray(np.isfinite(hessian).all(axis=(1, 2)))
        hessian = np.where(known[:, None, None], hessian, 0)
        bend, axes = np.linalg.eigh(hessian)
        slope = np.einsum("nij,in->nj", axes, self.gradient(points))
        # Along the floor of a level valley both are rounding noise, and their ratio means nothing.
        noise = 1e-9 * radius * (np.abs(axes) * (np.abs(hessian) @ np.abs(axes))).sum(axis=1)
        along = np.where(np.abs(slope) <= noise, 0, np.clip(-slope / (bend + 0.0), -1e30, 1e30))
        return np.where(known, np.einsum("nij,nj->in", axes, along), np.nan), axes

    def classify(self, points: Array, radius: float) -> tuple[NDArray[np.str_], Array]:
        """The kind ("" for none) and place of a critical point within `radius` of each point."""
        step, axes = self.newton_step(points, radius)
        near = np.abs(step).max(axis=0) <= 1.5 * radius
        moved = points + np.where(near, step, 0)
        # At a kink the step overshoots, and the point itself is the better estimate.
        smooth = _norm(self.gradient(moved)) < _norm(self.gradient(points)) / 2
        centre = np.where(smooth, moved, points)
        if len(points) == 2:
            doubtful = ~(near & smooth)
            # A gap of exactly half a turn is a level valley, or one too gentle to measure.
            gap = self._widest_gap(points[:, doubtful], 1.5 * radius)
            near[doubtful] = gap < np.pi + np.where(near[doubtful], 1e-6, -1e-9)

        # Heights along each main axis settle the kind even where the Hessian is zero.
        ways = np.concatenate([axes, -axes], axis=2).transpose(1, 2, 0)
        level = self.value(centre)
        inner, middle, outer = (
            self.value(centre[:, None] + reach * radius * ways) - level for reach in (6, 12, 24)
        )
        noise = 1e-14 * np.abs(level) + 1e-9 * np.abs(inner).max(axis=0)
        up, down = (inner > noise).any(axis=0), (inner < -noise).any(axis=0)
        # Towards a pole the ground gets ever steeper; towards a true extreme it does not.
        pole = np.abs(outer - middle).max(axis=0) < 1.05 * np.abs(middle - inner).max(axis=0)
        pole &= np.abs(inner).max(axis=0) > 2 * np.abs(middle - inner).max(axis=0)
        kind = np.select(
            [~near | pole | ~np.isfinite(inner).all(axis=0), up & down, up, down],
            ["", "saddle", "minimum", "maximum"],
            "flat",
        )
        return kind, centre

    def _widest_gap(self, points: Array, radius: float) -> Array:
        """Between the gradients' headings around each point. Past half a turn, a way leads down."""
        turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None] + 0.1
        gx, gy = self.gradient(points[:, None] + radius * np.array([np.cos(turns), np.sin(turns)]))
        headings = np.sort(np.arctan2(gy, gx), axis=0)
        gaps = np.diff(headings, axis=0, append=headings[:1] + 2 * np.pi)
        level = ((gx == 0) & (gy == 0)).any(axis=0) | (_norm(self.gradient(points)) == 0)
        return np.where(level, 0, gaps.max(axis=0))


def _norm(vectors: Array) -> Array:
    return np.asarray(np.abs(vectors).max(axis=0))
