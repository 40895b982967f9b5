"""The least loss of a scene, from which gaps are measured, and how it is known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from descent_lab import engine
from descent_lab.experiments.paths import traces
from descent_lab.experiments.terrain import landmarks
from descent_lab.experiments.theory import curvature
from descent_lab.scene import Scene
from landscapes import Surface
from landscapes.critical import CELLS
from optim import Outcome, Trace

_OFFSETS = np.linspace(-1, 1, 13)  # along each axis of the grid that closes in on a minimum
_ROUNDS = 52  # each halves that grid, which takes it down to the rounding of θ
_AS_GOOD_AS_ZERO = 1e-17  # of the fall from the usual start
_CLEARLY_LOWER = 1e-7  # of that fall


@dataclass(frozen=True)
class LeastLoss:
    value: float
    source: Literal["exact", "search", "runs"]


@np.errstate(all="ignore")
def least_loss(scene: Scene) -> LeastLoss:
    surface = scene.landscape
    reached = min((_lowest(surface, trace) for trace in traces(scene)), default=np.inf)
    known = _of_the_surface(surface)
    if known and not reached < known.value - _CLEARLY_LOWER * _fall(surface, known.value):
        return known
    return LeastLoss(reached if np.isfinite(reached) else 0.0, "runs")


def _lowest(surface: Surface, trace: Trace) -> float:
    """A start outside the region does not count, and nor does a run that has blown up."""
    losses = trace.loss[1:] if surface.region else trace.loss
    return float((losses[:1] if trace.outcome == Outcome.DIVERGED else losses).min(initial=np.inf))


def _fall(surface: Surface, least: float) -> float:
    return abs(float(surface.value(surface.preset.start)) - least)


@engine.remembered()
@np.errstate(all="ignore")
def _of_the_surface(surface: Surface) -> LeastLoss | None:
    minima = [point for point in landmarks(surface, surface.view) if point.kind == "minimum"]
    if not minima:
        return None
    best, value = minima[0].coordinates(surface.size), minima[0].loss
    grid = np.array(np.meshgrid(*[_OFFSETS] * surface.size)).reshape(surface.size, -1)
    reach = (surface.view[1] - surface.view[0]) / CELLS
    for halving in range(_ROUNDS):
        points = best[:, None] + grid * reach / 2**halving
        points = np.array(surface.region.project(*points)) if surface.region else points
        losses = np.nan_to_num(surface.value(points), nan=np.inf)
        if losses.min() < value:
            best, value = points[:, losses.argmin()], float(losses.min())
    value = 0.0 if abs(value) < _AS_GOOD_AS_ZERO * _fall(surface, value) else value
    known = curvature(surface)
    return LeastLoss(value, "exact" if known and known.everywhere else "search")
