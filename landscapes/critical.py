"""Finding the minima, saddles and maxima in a view."""

from dataclasses import dataclass

import numpy as np

from landscapes.landscape import Array, Landscape, View

_CELLS = 96
_MOST_SEEDS = 1500


@dataclass(frozen=True)
class CriticalPoint:
    kind: str
    x: float
    y: float
    loss: float


@np.errstate(all="ignore")
def critical_points(landscape: Landscape, view: View) -> list[CriticalPoint]:
    """The critical points that a 96 × 96 grid can tell apart, lowest first. Kinks count."""
    left, right, bottom, top = view
    cell = max(right - left, top - bottom) / _CELLS
    seeds = _seeds(landscape, view)
    points = np.hstack([_newton(landscape, seeds, cell), _cut(landscape, seeds[:, :40], 4 * cell)])
    kinds, points = landscape.classify(points, cell / 200)
    losses = landscape.value(points)

    x, y = points
    wanted = (kinds != "") & (kinds != "flat")
    wanted &= (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    found = []
    for i in np.argsort(losses):
        if wanted[i]:
            found.append(CriticalPoint(str(kinds[i]), float(x[i]), float(y[i]), float(losses[i])))
            wanted &= (kinds != kinds[i]) | (np.hypot(x - x[i], y - y[i]) > 2 * cell)
    return found


def _newton(landscape: Landscape, points: Array, radius: float) -> Array:
    """At a shrinking radius: quadratic on smooth ground, and bisection at an upright kink."""
    for _ in range(28):
        step = np.nan_to_num(landscape.newton_step(points, radius)[0])
        points = points + step * np.minimum(1, 0.6 * radius / np.abs(step).max(axis=0, initial=0))
        radius *= 0.7
    return points


def _cut(landscape: Landscape, points: Array, radius: float) -> Array:
    """The ellipsoid method, which finds a minimum on a slanting or curved crease as well."""
    shape = radius**2 * np.eye(2)[..., None]
    for _ in range(90):
        g = landscape.gradient(points)
        reach = (shape * g).sum(axis=1)
        reach = np.nan_to_num(reach / np.sqrt((reach * g).sum(axis=0)), posinf=0, neginf=0)
        points = points - reach / 3
        shape = 4 / 3 * (shape - 2 / 3 * reach * reach[:, None])
    return points


def _seeds(landscape: Landscape, view: View) -> Array:
    """Centres of the cells in which both parts of the gradient reach zero, lowest first."""
    left, right, bottom, top = view
    grid = np.array(
        np.meshgrid(np.linspace(left, right, _CELLS + 1), np.linspace(bottom, top, _CELLS + 1))
    )
    g = landscape.gradient(grid)
    corners = np.array([g[:, :-1, :-1], g[:, 1:, :-1], g[:, :-1, 1:], g[:, 1:, 1:]])
    low, high = corners.min(axis=0), corners.max(axis=0)
    # The slack admits a part that touches zero between the corners without crossing it.
    slack = (high - low) / 4
    crossing = ((low <= slack) & (high >= -slack)).all(axis=0) & (high > low).any(axis=0)
    centres = (grid[:, :-1, :-1] + grid[:, 1:, 1:])[:, crossing] / 2
    return np.asarray(centres[:, np.argsort(landscape.value(centres))[:_MOST_SEEDS]])
