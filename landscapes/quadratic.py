"""The quadratic that fits a loss near a point, measured from its gradients."""

from dataclasses import dataclass

import numpy as np

from landscapes.arrays import ROUNDING, Array, Gradient

_LONGEST_STEP = 1e100  # stands in for the endless step down a slope without curvature


def measured_hessian(gradient: Gradient, points: Array, radius: Array | float) -> Array:
    """The Hessian as it looks at this radius, where a kink is a steep bend."""
    size = len(points)
    shifts = radius * np.eye(size).reshape(size, size, *[1] * (points.ndim - 1))
    around = gradient(points[:, None] + np.concatenate([shifts, -shifts], axis=1))
    slopes = around[:, :size] - around[:, size:]
    return np.asarray((slopes + slopes.swapaxes(0, 1)) / (4 * radius))


@dataclass(frozen=True, eq=False)
class Quadratic:
    """For each of n points, along each main axis. Arrays have the points on their last axis."""

    gradient: Array  # (coordinate, n)
    axes: Array  # (coordinate, axis, n)
    curvatures: Array  # (axis, n), rising; exactly 0 where they are lost in rounding
    moves: Array  # (axis, n): Newton's step along each axis; NaN where the loss is undefined

    @classmethod
    def at(cls, gradient: Gradient, points: Array, radius: Array) -> Quadratic:
        hessian = measured_hessian(gradient, points, radius)
        known = np.isfinite(hessian).all(axis=(0, 1))
        hessian = np.where(known, hessian, 0)
        curvatures, axes = _eigenpairs(hessian)
        at_points = gradient(points)
        slopes = (axes * at_points[:, None]).sum(axis=0)

        # Along the floor of a level valley, the slope and the curvature are both rounding noise,
        # and their ratio means nothing.
        gradient_noise = ROUNDING * (np.abs(hessian) * (np.abs(points) + radius)).sum(axis=1)
        noise = (np.abs(axes) * gradient_noise[:, None]).sum(axis=0)
        moves = np.clip(-slopes / (curvatures + 0.0), -_LONGEST_STEP, _LONGEST_STEP)
        moves = np.where(np.abs(slopes) <= noise, 0, moves)
        curvatures = np.where(np.abs(curvatures) <= noise / radius, 0, curvatures)
        return cls(at_points, axes, curvatures, np.where(known, moves, np.nan))

    @property
    def step(self) -> Array:
        """Newton's step: the way to the quadratic's critical point."""
        return np.asarray((self.axes * self.moves).sum(axis=1))

    @property
    def step_across(self) -> Array:
        """Only along the most curved axis: the way to the floor of a valley."""
        steepness = np.abs(self.curvatures)
        moves = np.where(steepness == steepness.max(axis=0), self.moves, 0)
        return np.asarray((self.axes * moves).sum(axis=1))


def _eigenpairs(hessian: Array) -> tuple[Array, Array]:
    if len(hessian) != 2:
        values, vectors = np.linalg.eigh(np.moveaxis(hessian, -1, 0))
        return values.T, np.moveaxis(vectors, 0, -1)
    # A map asks for tens of thousands of these, and one Jacobi rotation is far quicker than eigh.
    (xx, xy), (_yx, yy) = hessian
    angle = np.where(xy == 0, 0, np.arctan(2 * xy / (xx - yy)) / 2)
    cos, sin, tan = np.cos(angle), np.sin(angle), np.tan(angle)
    values, vectors = np.array([xx + tan * xy, yy - tan * xy]), np.array([[cos, -sin], [sin, cos]])
    rising = values[0] <= values[1]
    return np.where(rising, values, values[::-1]), np.where(rising, vectors, vectors[:, ::-1])
