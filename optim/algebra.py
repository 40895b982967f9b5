"""Vector and matrix operations for rules, with the batch on the last axes."""

from typing import Any

import numpy as np

from optim.objective import Array

# Up to this size a product is written out, which rounds alike alone and in a batch, but takes n³
# numbers of memory.
_SMALL = 8
FLAT_SHARE = 1e-14  # of the largest curvature; any less is only rounding


def identity(theta: Array) -> Array:
    size = len(theta)
    return np.eye(size).reshape(size, size, *[1] * (theta.ndim - 1))


def axis(theta: Array, number: Any) -> Array:
    """The unit vector of that axis, counted from 1. After the last comes the first again."""
    places = np.arange(len(theta)).reshape(-1, *[1] * (theta.ndim - 1))
    return np.asarray(places == np.floor(number - 1) % len(theta), dtype=float)


def dot(a: Any, b: Any) -> Any:
    return np.add.reduce(a * b)


def outer(a: Array, b: Array) -> Array:
    return a[:, None] * b[None]


def apply(matrix: Array, vector: Array) -> Array:
    return np.asarray((matrix * vector[None]).sum(axis=1))


def sandwich(outside: Array, inside: Array) -> Array:
    """VᵀBV."""
    if len(inside) > _SMALL:
        v, b = (np.moveaxis(matrix, (0, 1), (-2, -1)) for matrix in (outside, inside))
        return np.asarray(np.moveaxis(v.swapaxes(-1, -2) @ b @ v, (-2, -1), (0, 1)))
    product = (inside[:, :, None] * outside[None]).sum(axis=1)
    return np.asarray((outside[:, :, None] * product[:, None]).sum(axis=0))


def solve(matrix: Array, vector: Array) -> Array:
    """H⁻¹g for a symmetric H. Along a direction without curvature the result is zero."""
    known = np.isfinite(matrix).all(axis=(0, 1))
    curvatures, axes = np.linalg.eigh(np.where(known, matrix, 0).T)
    curvatures, axes = curvatures.T, axes.T  # now axes[k] is the direction with curvatures[k]
    curved = np.abs(curvatures) > FLAT_SHARE * np.abs(curvatures).max(axis=0)
    along = np.where(curved, apply(axes, vector) / curvatures, 0)
    return np.where(known, (axes * along[:, None]).sum(axis=0), np.nan)
