"""Finding the minima, saddles and maxima of a surface."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from landscapes.arrays import Array, View
from landscapes.landscape import Landscape
from landscapes.quadratic import Quadratic
from landscapes.turning import EXACTLY, Along, kinds_between, turning_points

CELLS = 96  # along each side of a view
CROWD = 20  # critical points; as many as that are ripples or a line
_MOST_SEEDS, _MOST_SEEDS_POINTWISE = 1500, 60
_MOST_CREASE_SEEDS = 40
_CHECKED_WITHIN = 1 / 200  # of a cell: how near a true critical point each one found has to be
_APART, _APART_ON_A_LINE = 2.0, 0.6  # cells between two points that count as different

# The search at every scale uses rings, each this much wider than the last.
_RING_RATIO, _RING_CELLS = 1.3, 32
_NEAREST, _FARTHEST = 1e-9, 1e9
_FINEST_SHARE = 1e-5  # of a point's coordinates; closer in, rounding blurs the ground


@dataclass(frozen=True)
class CriticalPoint:
    kind: str
    x: float
    y: float  # on the graph of one variable, this is the loss
    loss: float
    heading: float | None = None  # the angle at which a whole line of such points runs through it

    def coordinates(self, size: int) -> Array:
        return np.array([self.x, self.y][:size])


@np.errstate(all="ignore")
def critical_points(landscape: Landscape, view: View) -> list[CriticalPoint]:
    """The critical points that a 96 × 96 grid can tell apart, lowest first. Kinks count."""
    left, right, bottom, top = view
    x, y = np.linspace(left, right, CELLS + 1), np.linspace(bottom, top, CELLS + 1)
    seeds = _seeds(landscape, np.array(np.meshgrid(x, y)))
    seeds = seeds[:, np.argsort(landscape.value(seeds))[: _most_seeds(landscape)]]
    cell = max(right - left, top - bottom) / CELLS
    found = _refined(landscape, seeds, np.full(seeds.shape[1], cell))
    return [p for p in found if left <= p.x <= right and bottom <= p.y <= top]


@np.errstate(all="ignore")
def critical_points_around(landscape: Landscape, x: float, y: float) -> list[CriticalPoint]:
    """At any distance from (x, y), and so in any units. Nearer ones are told apart better."""
    centre = np.array([[x], [y]])
    nearest = max(_NEAREST, _FINEST_SHARE * max(abs(x), abs(y)))
    radii = np.exp(np.arange(np.log(nearest), np.log(_FARTHEST), np.log(_RING_RATIO)))[:, None]
    angles = 0.1 + np.linspace(0, 2 * np.pi, _RING_CELLS + 1)
    grid = centre[..., None] + np.array([radii * np.cos(angles), radii * np.sin(angles)])
    seeds = np.hstack([centre, _seeds(landscape, grid)])
    cells = np.maximum((_RING_RATIO - 1) * np.hypot(*(seeds - centre)), nearest)
    # On rippled ground, the nearest seeds already give a crowd.
    for count in (_most_seeds(landscape) // 6, _most_seeds(landscape)):
        found = _refined(landscape, seeds[:, :count], cells[:count])
        if len(found) >= CROWD or count >= len(cells):
            break
    return found


def graph_points(landscape: Landscape, grid: Array) -> list[CriticalPoint]:
    """For one parameter: the minima and maxima that the grid can tell apart, lowest first."""
    return critical_points_along(lambda x: landscape.value(x[None]), landscape.slope, grid)


@np.errstate(all="ignore")
def critical_points_along(loss: Along, slope: Along, grid: Array) -> list[CriticalPoint]:
    kinds, places = turning_points(loss, slope, grid)
    found = zip(kinds.tolist(), places.tolist(), loss(places).tolist(), strict=True)
    points = (CriticalPoint(kind, x, height, height) for kind, x, height in found)
    return sorted(points, key=lambda point: point.loss)


def _most_seeds(landscape: Landscape) -> int:
    return _MOST_SEEDS_POINTWISE if landscape.is_pointwise else _MOST_SEEDS


def _seeds(landscape: Landscape, grid: Array) -> Array:
    """Centres of the cells in which both parts of the gradient reach zero."""
    g = landscape.gradient(grid)
    corners = np.array([g[:, :-1, :-1], g[:, 1:, :-1], g[:, :-1, 1:], g[:, 1:, 1:]])
    low, high = corners.min(axis=0), corners.max(axis=0)
    # The slack admits a part that touches zero between the corners without crossing it.
    slack = (high - low) / 4
    crossing = ((low <= slack) & (high >= -slack)).all(axis=0) & (high > low).any(axis=0)
    return np.asarray((grid[:, :-1, :-1] + grid[:, 1:, 1:])[:, crossing] / 2)


def _refined(landscape: Landscape, seeds: Array, cells: Array) -> list[CriticalPoint]:
    """The different critical points that lie near the seeds, lowest first."""
    lowest = np.argsort(landscape.value(seeds))[:_MOST_CREASE_SEEDS]
    on_creases = _ellipsoid_method(landscape, seeds[:, lowest], 4 * cells[lowest])
    points = np.hstack([_newton(landscape, seeds, cells), on_creases])
    cells = np.concatenate([cells, cells, cells[lowest]])
    kinds, points = landscape.classify(points, _CHECKED_WITHIN * cells)
    # A circle that cuts through a narrow, curved valley can mistake it for a saddle.
    saddles = kinds == "saddle"
    closer = landscape.classify(points[:, saddles], _CHECKED_WITHIN / 20 * cells[saddles])[0]
    kinds[saddles] = np.where(closer == "saddle", closer, "")
    if landscape.l1:
        points = _with_exact_zeros(landscape, points, _CHECKED_WITHIN * cells)
    losses = landscape.value(points)
    (real,) = np.nonzero(np.isin(kinds, ("minimum", "saddle", "maximum")) & np.isfinite(losses))
    # Of two that tie, the one with less slope left is the nearer to the true point.
    slopes = np.hypot(*landscape.gradient(points[:, real]))
    real = real[np.lexsort((slopes, losses[real]))]
    kinds, points, losses, cells = kinds[real], points[:, real], losses[real], cells[real]

    # Close up, a very flat minimum looks like a line of minima. A true line goes on.
    ring = landscape.ring(points, _CHECKED_WITHIN * cells, thorough=True)
    headings = ring.heading
    (level,) = np.nonzero(np.isfinite(headings))
    for share in (1 / 2, 2):
        ring = landscape.ring(points[:, level], share * cells[level], thorough=True)
        kinds[level[ring.kind != kinds[level]]] = ""
        headings[level[np.isnan(ring.heading)]] = np.nan
        level = level[np.isfinite(ring.heading)]
    # Without kinks a line cannot end, so this is a slope that has faded into rounding.
    if landscape.is_analytic and ring.line_ends.any():
        kinds[level] = ""

    found, wanted = [], kinds != ""
    for i in np.argsort(cells, kind="stable"):
        if wanted[i]:
            x, y = points[:, i].tolist()
            heading = float(headings[i]) if np.isfinite(headings[i]) else None
            found.append(CriticalPoint(str(kinds[i]), x, y, float(losses[i]), heading))
            apart = cells[i] * (_APART if heading is None else _APART_ON_A_LINE)
            distances = np.hypot(points[0] - x, points[1] - y)
            wanted &= (kinds != kinds[i]) | (distances > apart + 2 * _CHECKED_WITHIN * cells)
    return sorted(found, key=lambda point: point.loss)


def _newton(landscape: Landscape, seeds: Array, radius: Array) -> Array:
    """At a shrinking radius: quadratic on smooth ground, and bisection at an upright kink.

    Each seed goes twice: to a critical point, and only across its valley, which may be level.
    """
    points, radius = np.hstack([seeds, seeds]), np.concatenate([radius, radius])
    across = np.arange(len(radius)) >= seeds.shape[1]
    for _ in range(28):
        quadratic = Quadratic.at(landscape.gradient, points, radius)
        step = np.nan_to_num(np.where(across, quadratic.step_across, quadratic.step))
        points = points + step * np.minimum(1, 0.6 * radius / np.abs(step).max(axis=0, initial=0))
        radius = 0.7 * radius
    return points


def _ellipsoid_method(landscape: Landscape, points: Array, radius: Array) -> Array:
    """Finds a minimum on a slanting or curved crease as well."""
    shape = radius**2 * np.eye(2)[..., None]
    for _ in range(90):
        g = landscape.gradient(points)
        reach = (shape * g).sum(axis=1)
        reach = reach / np.sqrt((reach * g).sum(axis=0))
        reach = np.where(np.isfinite(reach), reach, 0)
        points = points - reach / 3
        shape = 4 / 3 * (shape - 2 / 3 * reach * reach[:, None])
    return points


def _with_exact_zeros(landscape: Landscape, points: Array, radius: Array) -> Array:
    """An ℓ₁ penalty creases the axes. Points next to one go onto it, and to its lowest place."""
    points = np.where(np.abs(points) <= radius, 0.0, points)
    for axis, direction in enumerate(np.eye(2)):
        (on_axis,) = np.nonzero((points[1 - axis] == 0) & (points[axis] != 0))
        places, reach = points[axis, on_axis], radius[on_axis]
        slope = partial(_slope_on_axis, landscape, direction)
        points[axis, on_axis] = kinds_between(slope, places - reach, places + reach, EXACTLY)[1]
    return points


def _slope_on_axis(landscape: Landscape, direction: Array, places: Array) -> Array:
    return np.tensordot(direction, landscape.gradient(np.multiply.outer(direction, places)), 1)
