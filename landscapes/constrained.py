"""The critical points of a loss within a region: those inside it, and those on its boundary."""

import math

import numpy as np
from numpy.typing import NDArray

from landscapes.arrays import ROUNDING, Array, Mask
from landscapes.critical import CriticalPoint, critical_points_along
from landscapes.landscape import Landscape
from landscapes.regions import Region
from landscapes.turning import Along, kinds_between, turning_points

_BOUNDARY_CELLS = 997  # a prime, so that few of them end on a corner
_WALL = 1.0  # the slope beyond the ends of an interval; only its sign counts
_JUST_INSIDE = 1e-9  # of the way to the region's middle
_SAME_POINT = 1e-5  # of the perimeter


def classify_within(
    region: Region, landscape: Landscape, points: Array, radius: Array
) -> tuple[NDArray[np.str_], Array]:
    """As `Landscape.classify`. Where the slope presses on the boundary, a run can rest there."""
    if len(points) == 1:
        low, high = points[0] - radius, points[0] + radius
        kinds, places = kinds_between(_walled_slope(region, landscape), low, high)
        return kinds, places[None]
    kinds, centres = np.full(len(radius), "", dtype="U7"), points.copy()
    ways = region.nearest_way(points)
    (near,) = np.nonzero(np.hypot(*(region.boundary(ways)[0] - points)) <= radius)
    low, high = ways[near] - radius[near], ways[near] + radius[near]
    along, places = kinds_between(_slope_along(region, landscape), low, high)
    on_boundary = region.boundary(places)[0]
    rests = (along != "") & _presses_outwards(region, landscape, on_boundary)
    # A level stretch of the boundary is a line of minima, and a peak on it is a way down too.
    kinds[near[rests]] = np.where(np.isin(along[rests], ("minimum", "flat")), "minimum", "saddle")
    centres[:, near[rests]] = on_boundary[:, rests]
    if (free := kinds == "").any():
        found, centres[:, free] = landscape.classify(points[:, free], radius[free])
        kinds[free] = np.where(region.distance(centres[:, free]) <= radius[free], found, "")
    return kinds, centres


@np.errstate(all="ignore")
def critical_points_within(
    region: Region, landscape: Landscape, free: list[CriticalPoint]
) -> list[CriticalPoint]:
    """Lowest first. `free` are the loss's own, in a view that holds the region."""
    if len(region.corners) == 1:
        low, high = region.numbers
        grid = low + (high - low) * np.linspace(-0.01, 1.01, _BOUNDARY_CELLS + 1)
        return critical_points_along(
            lambda x: landscape.value(region.project(x)), _walled_slope(region, landscape), grid
        )

    def loss(ways: Array) -> Array:
        return landscape.value(region.boundary(ways)[0])

    slope = _slope_along(region, landscape)
    # Twice round, so that no level stretch is cut in two.
    grid = np.linspace(0, 2 * region.perimeter, 2 * _BOUNDARY_CELLS + 1)
    kinds, ways = turning_points(loss, slope, grid)
    ways = ways[kinds == "minimum"] if slope(grid).any() else grid[:1]
    points = region.boundary(ways)[0]
    found = [p for p in free if region.holds(np.array([p.x, p.y]))]
    for x, y in points[:, _presses_outwards(region, landscape, points)].T.tolist():
        if all(math.dist((x, y), (p.x, p.y)) > _SAME_POINT * region.perimeter for p in found):
            found.append(CriticalPoint("minimum", x, y, float(landscape.value((x, y)))))
    return sorted(found, key=lambda point: point.loss)


def _walled_slope(interval: Region, landscape: Landscape) -> Along:
    low, high = interval.numbers
    return lambda x: np.select([x < low, x > high], [-_WALL, _WALL], landscape.slope(x))


def _slope_along(region: Region, landscape: Landscape) -> Along:
    def slope(ways: Array) -> Array:
        points, along = region.boundary(ways)
        gradient = landscape.gradient(points)
        found = (gradient * along).sum(axis=0)
        return np.where(np.abs(found) <= ROUNDING * np.abs(gradient).sum(axis=0), 0.0, found)

    return slope


def _presses_outwards(region: Region, landscape: Landscape, points: Array) -> Mask:
    inwards = region.middle[:, None] - points
    rise = (landscape.gradient(points + _JUST_INSIDE * inwards) * inwards).sum(axis=0)
    return np.asarray(rise > 0)
