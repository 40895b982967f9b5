"""The quantities that the curve can follow along a run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import anatomy
from descent_lab.experiments.sharpness import sampled_sharpness, sharpness, stable_below
from descent_lab.experiments.terrain import minima, resting_place
from descent_lab.scene.model import Run, Scene, Setup
from landscapes import Surface
from landscapes.arrays import Array
from optim import Outcome, Trace

_ROUNDING = 8 * float(np.finfo(float).eps)  # of the least loss; a smaller gap is no gap


@dataclass(frozen=True)
class Quantity:
    kind: str = "loss"  # one of the scene's CURVES
    least: float = 0.0  # the loss that a gap is measured from

    @classmethod
    def of(cls, scene: Scene) -> Quantity:
        return cls(scene.curve, least_loss(scene).value if scene.curve == "gap" else 0.0)


@np.errstate(all="ignore")
def series(setup: Setup, run: Run | None, found: Trace, quantity: Quantity) -> list[Array]:
    """One value for each row of the path.

    The effective rate has a series for each axis, and sharpness a second one for its limit.
    """
    surface, path = setup.landscape, found.path
    if quantity.kind == "loss" or not len(path):
        return [found.loss]
    if quantity.kind == "rate":
        if surface.size > 2 or not run:
            return [np.full(len(path), np.nan)]
        rates = anatomy(setup, run).rate[:, : len(path) - 1]
        return [np.concatenate([[np.nan], rate]) for rate in rates]
    if quantity.kind == "sharpness" and surface.size > 2:
        values = sampled_sharpness(surface, path)
    else:
        values = measured(surface, found, quantity, path, np.arange(len(path)))
    limit = stable_below(setup, run) if run and quantity.kind == "sharpness" else None
    return [values] if limit is None else [values, limit[: len(path)]]


def measured(
    surface: Surface, found: Trace, quantity: Quantity, paths: Array, rows: NDArray[np.intp]
) -> Array:
    """At these rows of paths (row, coordinate, …). A distance is to the goal of `found`."""
    points = paths[rows].swapaxes(0, 1)
    match quantity.kind:
        case "loss":
            return surface.value(points)
        case "gap":
            gaps = surface.value(points) - quantity.least
            return np.where(gaps < _ROUNDING * abs(quantity.least), 0.0, gaps)
        case "gradient":
            return _length(surface.gradient(points))
        case "step":
            lengths = _length(points - paths[rows - 1].swapaxes(0, 1))
            lengths[rows == 0] = np.nan
            return lengths
        case "sharpness":
            return sharpness(surface, points)
        case "distance" if (goal := _goal(surface, found)) is not None:
            return _length((points.T - goal).T)
    return np.full(points.shape[1:], np.nan)


def _length(vectors: Array) -> Array:
    return np.asarray(np.hypot.reduce(np.abs(vectors), axis=0))


def _goal(surface: Surface, found: Trace) -> Array | None:
    goals = [point.coordinates(surface.size) for point in minima(surface, surface.view)]
    if found.outcome == Outcome.MINIMUM:
        goals = [resting_place(surface, found.path), *goals]
    return min(goals, key=lambda point: float(_length(found.path[-1] - point)), default=None)


def evaluations_a_step(setup: Setup, run: Run | None) -> float:
    """A mini-batch counts as its share of the data."""
    if not run:
        return 1.0
    fit = setup.of(run).landscape.fit
    share = fit.batch / len(fit.data.x) if fit and fit.uses_batches else 1.0
    return run.optimizer.rule.evaluations - run.optimizer.rule.called.count("grad") * (1 - share)
