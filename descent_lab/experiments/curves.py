"""The quantities that the curve can follow along a run."""

import numpy as np

from descent_lab.experiments.paths import anatomy
from descent_lab.experiments.terrain import minima, resting_place
from descent_lab.scene.model import Run, Setup
from landscapes.landscape import Array
from optim import Outcome, Trace


@np.errstate(all="ignore")
def series(setup: Setup, run: Run | None, found: Trace, kind: str) -> list[Array]:
    """One value for each row of the path; the effective rate has a series for each axis."""
    path = found.path
    if kind == "loss" or not len(path):
        return [found.loss]
    if kind == "gradient":
        return [np.hypot.reduce(setup.landscape.gradient(path.T), axis=0)]
    if kind == "step":
        return [np.hypot.reduce(np.diff(path, axis=0, prepend=np.nan), axis=1)]
    if kind == "rate":
        if setup.landscape.size > 2 or not run:
            return [np.full(len(path), np.nan)]
        rates = anatomy(setup, run).rate[:2, : len(path) - 1]
        return [np.concatenate([[np.nan], rate]) for rate in rates]
    targets = [np.array((p.x, p.y)) for p in minima(setup.landscape, setup.landscape.view)]
    if found.outcome == Outcome.MINIMUM:
        targets = [resting_place(setup.landscape, path), *targets]
    if not targets:
        return [np.full(len(path), np.nan)]
    target = min(targets, key=lambda point: np.hypot.reduce(path[-1] - point))
    return [np.hypot.reduce(path - target, axis=1)]
