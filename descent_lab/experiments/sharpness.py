"""Sharpness, the Hessian's largest eigenvalue, and the most of it that a run can bear."""

import numpy as np

from descent_lab import engine
from descent_lab.scene.model import Run, Setup
from landscapes import Surface
from landscapes.arrays import Array

MEASURED_ROWS = 120  # of a path with many parameters; the rest are interpolated
_LANCZOS_STEPS = 14
_NUDGE = 1e-6  # of θ's size, for a product with the Hessian


def sharpness(surface: Surface, points: Array) -> Array:
    """For points (coordinate, …) of one or two parameters."""
    hessian = surface.hessian(points)
    if len(points) == 1:
        return np.asarray(hessian[0, 0])
    (xx, xy), (_yx, yy) = hessian
    return np.asarray((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy))


def sampled_sharpness(surface: Surface, path: Array) -> Array:
    """Along a path (row, parameter) of any size, by Lanczos's method on gradients alone."""
    rows = np.unique(np.linspace(0, len(path) - 1, MEASURED_ROWS).round().astype(int))
    points = path[rows].T
    gradient, nudge = surface.gradient(points), _NUDGE * np.maximum(np.abs(points).max(axis=0), 1)
    vector = np.random.RandomState(0).standard_normal((len(points), 1)) * np.ones(len(rows))
    vector /= np.linalg.norm(vector, axis=0)
    before, length = 0 * vector, np.zeros(len(rows))
    tridiagonal = np.zeros((len(rows), _LANCZOS_STEPS + 1, _LANCZOS_STEPS + 1))
    for step in range(_LANCZOS_STEPS):
        engine.checkpoint()
        product = (surface.gradient(points + nudge * vector) - gradient) / nudge
        along = (product * vector).sum(axis=0)
        rest = product - along * vector - length * before
        length = np.linalg.norm(rest, axis=0)
        tridiagonal[:, step, step], tridiagonal[:, step + 1, step] = along, length
        before, vector = vector, np.nan_to_num(rest / length)
    is_known = np.asarray(np.isfinite(tridiagonal).all(axis=(1, 2)))
    known = np.where(is_known[:, None, None], tridiagonal, 0)[:, :-1, :-1]
    largest = np.where(is_known, np.linalg.eigvalsh(known)[:, -1], np.nan)
    return np.asarray(np.interp(np.arange(len(path)), rows, largest))


def stable_below(setup: Setup, run: Run) -> Array | None:
    """(2 + 2β)/α at each row, for gradient descent and momentum."""
    if not (run.optimizer.heavy_ball and run.alpha):
        return None
    rates = run.alpha * np.pad(setup.of(run).effects.shares(setup.steps), (0, 1), "edge")
    return np.asarray((2 + 2 * dict(run.knobs).get("beta", 0)) / rates)
