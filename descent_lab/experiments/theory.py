"""What Polyak's analysis of quadratics says about gradient descent and momentum."""

import math
from dataclasses import dataclass

import numpy as np

from descent_lab import engine
from descent_lab.experiments.terrain import lowest_minima
from landscapes import CriticalPoint, Surface

_MOST_MINIMA = 8  # to measure; a periodic loss has many, all alike


@dataclass(frozen=True)
class Curvature:
    """The Hessian's extreme eigenvalues at the lowest minimum."""

    least: float
    most: float
    everywhere: bool  # the surface is a quadratic, so the theory is exact

    def limit(self, beta: float) -> float:
        return (2 + 2 * beta) / self.most

    def contraction(self, alpha: float, beta: float) -> float:
        """The factor by which the distance to the minimum changes in a step, in the long run."""
        roots = [np.roots([1, alpha * each - 1 - beta, beta]) for each in (self.least, self.most)]
        return float(np.abs(roots).max())

    @property
    def best_descent(self) -> float:
        return 2 / (self.least + self.most)

    @property
    def best_momentum(self) -> tuple[float, float]:
        low, high = math.sqrt(self.least), math.sqrt(self.most)
        return (2 / (low + high)) ** 2, ((high - low) / (high + low)) ** 2


@engine.remembered()
@np.errstate(all="ignore")
def curvature(surface: Surface) -> Curvature | None:
    """Of equally low minima, the gentlest. None where there is no smooth, strict, free one."""
    if surface.region or surface.l1:
        return None
    found = (_at(surface, point) for point in lowest_minima(surface, surface.view)[:_MOST_MINIMA])
    return min(filter(None, found), key=lambda known: known.most, default=None)


def _at(surface: Surface, minimum: CriticalPoint) -> Curvature | None:
    centre, side = minimum.coordinates(surface.size), surface.view[1] - surface.view[0]
    # At a kink the measured bend grows as the radius shrinks.
    hessian, closer = (surface.curvature(centre, side * share) for share in (1e-5, 1e-6))
    if not np.allclose(hessian, closer, rtol=0, atol=1e-3 * np.abs(closer).max()):
        return None
    least, most = np.linalg.eigvalsh(hessian)[[0, -1]]
    offsets = side * np.random.RandomState(0).uniform(-1, 1, (surface.size, 16))
    slopes = surface.gradient(centre[:, None] + offsets)
    exact = np.allclose(slopes, hessian @ offsets, rtol=0, atol=1e-7 * most * side)
    return Curvature(float(least), float(most), bool(exact)) if least > 1e-9 * most else None
