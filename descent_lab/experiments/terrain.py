"""A surface sampled for one view, with a scale of heights that shows its shape."""

from dataclasses import dataclass

import numpy as np

from descent_lab import engine
from descent_lab.experiments.cost import grid_seconds
from landscapes import CriticalPoint, Surface, View, critical_points
from landscapes.arrays import ROUNDING, Array
from landscapes.constrained import critical_points_within
from landscapes.critical import graph_points
from optim import arrival_radius

_CELLS = 300  # across the view's longer side
_MARGIN = 80  # ever wider cells beyond it, for screens of any shape and the start of a pan
_WIDENING = 1.036  # from one cell of the margin to the next
# A loss of so many operations, or more, is sampled at only one in so many points of each axis.
_THINNING = ((300, 10), (60, 2), (0, 1))
_ALONG_A_GRAPH = (np.arange(-1, 1500) + 0.37) / 1499  # shares of the view, off its round numbers
_MISPLACED = 5e-5  # of the usual view: how far from a minimum its mark may lie
SAME_DEPTH = 1e-9  # minima that differ by less than this share of the drop to them are equally low


@dataclass(frozen=True)
class Heights:
    """Maps the losses in view onto 0 to 1: evenly, or by a logarithm that opens up valleys."""

    low: float
    high: float
    knee: float  # the rise above `low` at which the scale turns from even to logarithmic

    def __call__(self, loss: Array) -> Array:
        rise = (loss - self.low) / self.knee
        return np.asarray(np.sign(rise) * np.log1p(np.abs(rise)) / self._span)

    def loss(self, height: Array) -> Array:
        return np.asarray(self.low + self.knee * np.expm1(height * self._span))

    @property
    def _span(self) -> float:
        return float(np.log1p((self.high - self.low) / self.knee))


@dataclass(frozen=True, eq=False)
class Terrain:
    x: Array
    y: Array
    loss: Array  # loss[j, i] is the value at (x[i], y[j])
    heights: Heights

    def thinned(self, every: int) -> Terrain:
        return Terrain(self.x[::every], self.y[::every], self.loss[::every, ::every], self.heights)


@np.errstate(all="ignore")
def sample(landscape: Surface, view: View) -> Terrain:
    engine.admit(grid_seconds(landscape))
    left, right, bottom, top = view
    side = max(right - left, top - bottom)
    thin = next(every for cost, every in _THINNING if landscape.loss.cost >= cost)
    x, y = (_axis(centre, side, thin) for centre in ((left + right) / 2, (bottom + top) / 2))
    margin = _MARGIN // thin
    loss = landscape.value(np.meshgrid(x, y))
    in_view = slice(margin, -margin, 2 if thin == 1 else 1)  # enough for a few quantiles
    return Terrain(x, y, loss, fit_heights(loss[in_view, in_view]))


def landmarks(landscape: Surface, view: View) -> list[CriticalPoint]:
    """The critical points around the view, lowest first, and any on the boundary of a region."""
    return _constrained(landscape, view) if landscape.region else _free(landscape, view)


@engine.remembered()
def _constrained(landscape: Surface, view: View) -> list[CriticalPoint]:
    assert landscape.region
    return critical_points_within(landscape.region, landscape, _free(landscape.unconstrained, view))


@engine.remembered(grid_seconds)
def _free(landscape: Surface, view: View) -> list[CriticalPoint]:
    """In the square around the view, which is what gets sampled."""
    left, right, bottom, top = view
    if landscape.size == 1:
        return graph_points(landscape, left + _ALONG_A_GRAPH * (right - left))
    x, y, half = (left + right) / 2, (bottom + top) / 2, max(right - left, top - bottom) / 2
    square = (x - half, x + half, y - half, y + half)
    if (fit := landscape.fit) and not landscape.l1:  # its one minimum is known
        known = [] if fit.exact is None else [fit.exact]
        inside = [point.tolist() for point in known if np.abs(point - (x, y)).max() <= half]
        return [CriticalPoint("minimum", w, b, float(landscape.value((w, b)))) for w, b in inside]
    return critical_points(landscape, square) if landscape.parts.has_landmarks else []


def minima(landscape: Surface, view: View) -> list[CriticalPoint]:
    """The isolated ones, lowest first."""
    return [p for p in landmarks(landscape, view) if p.kind == "minimum" and p.heading is None]


def lowest_minima(landscape: Surface, view: View) -> list[CriticalPoint]:
    found = minima(landscape, view)
    return [point for point in found if not is_above(landscape, point, found[0])]


@np.errstate(all="ignore")
def is_above(landscape: Surface, point: CriticalPoint, other: CriticalPoint) -> bool:
    """By more than the search's error."""
    drop = abs(float(landscape.value(landscape.preset.start)) - other.loss)
    # At a kink the ground is steep, so a small error in the place is one in the loss too.
    slope = float(np.abs(landscape.gradient(point.coordinates(landscape.size))).sum())
    misplaced = np.nan_to_num(slope) * _MISPLACED * (landscape.view[1] - landscape.view[0])
    return exceeds(point.loss, other.loss, SAME_DEPTH * drop + misplaced)


def exceeds(loss: float, lowest: float, margin: float) -> bool:
    """By more than the margin and rounding together."""
    return bool(loss - lowest > margin + ROUNDING * abs(lowest))


@np.errstate(all="ignore")
def resting_place(landscape: Surface, path: Array) -> Array:
    """The critical point at which a path has settled."""
    radius = arrival_radius(path[:1].T, path[-1:].T)
    return np.asarray(landscape.classify(path[-1:].T, radius)[1][:, 0])


def _axis(centre: float, side: float, thin: int) -> Array:
    beyond = (0.5 + np.cumsum(_WIDENING ** np.arange(1, _MARGIN + 1)) / _CELLS)[thin - 1 :: thin]
    inside = np.linspace(-0.5, 0.5, _CELLS // thin + 1)
    return centre + side * np.concatenate([-beyond[::-1], inside, beyond])


def fit_heights(loss: Array) -> Heights:
    known = loss[np.abs(loss) < 1e300]
    if not known.size:
        return Heights(0, 1, 1)
    least, low, floor, middle, high = np.quantile(known, [0, 0.005, 0.01, 0.5, 0.99])
    # The very lowest value sets the scale, unless it lies down a pole.
    low = least if low - least <= 3 * (high - low) or high == low else low
    high = high if high > low else max(known.max(), low + max(1, abs(low)))
    skew = (middle - low) / (high - low)
    knee = max(floor - low, (high - low) * skew**3, (high - low) * 1e-9)
    return Heights(float(low), float(high), float(knee if skew < 0.45 else 100 * (high - low)))
