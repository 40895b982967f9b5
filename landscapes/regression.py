"""What fitting a line and fitting a logistic curve to pairs of numbers have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from landscapes.arrays import Array, Gradient, Seeds
from landscapes.errors import FormulaError
from landscapes.framing import rounded, square_view
from landscapes.losses import ArrayLoss
from landscapes.parts import Parameter, Preset
from landscapes.picture import Mark

STEPS = 400
BATCH = Parameter(
    "batch", "points in each mini-batch; 0 is all of them", 0, (0, 256), (0, 256), "count", "Batch"
)
STANDARDISE = Parameter("standardise", "Standardise x", 0, (0, 1), (0, 1), "switch")
_SMALLEST_STANDARD = 1.5  # leaves room for momentum to overshoot a slope of 1
_MOST_DOTS = 600
_VIEW_SIZES, _CURVATURES = (1e-28, 1e14), (1e-8, 1e30)  # what a scene's fields can hold


@dataclass(frozen=True, eq=False)
class Dataset:
    x: Array
    y: Array
    names: tuple[str, str]
    tag: str = ""  # what a link calls it; empty for a built-in one
    left_out: tuple[int, ...] = ()  # the lines of its file that lacked a value


@dataclass(frozen=True)
class Units:
    """A column is fitted as (value − centre) / spread."""

    centre: float = 0.0
    spread: float = 1.0

    @classmethod
    def standard(cls, values: Array) -> Units:
        return cls(float(values.mean()), float(values.std()) or 1.0)

    def of(self, values: Array) -> Array:
        return (values - self.centre) / self.spread


@dataclass(frozen=True, kw_only=True)
class Regression(ArrayLoss):
    """The mean, over the data, of a loss of wx + b."""

    data: Dataset
    batch: int  # points in each mini-batch; 0 is all of them
    standardise: bool

    def __post_init__(self) -> None:
        if (self.data.x == self.data.x[0]).all():
            raise FormulaError("Every x in the data is the same, so no line can be fitted.")

    @property
    def uses_batches(self) -> bool:
        return 0 < self.batch < len(self.data.x)

    @property
    def is_steady(self) -> bool:
        return not self.uses_batches

    @abstractmethod
    def shapes(self, path: Array) -> Array: ...

    @abstractmethod
    def errors(self, score: Array, y: Array) -> Array:
        """The slope of one point's loss by its score wx + b."""

    @property
    @abstractmethod
    def exact(self) -> Array | None:
        """The w and b of least loss, if there are any."""

    @property
    @abstractmethod
    def best(self) -> Array:
        """The point that the view is built around."""

    @property
    @abstractmethod
    def is_standard(self) -> bool:
        """Whether w and b are free of the data's units."""

    @cached_property
    def x_units(self) -> Units:
        return Units.standard(self.data.x) if self.standardise else Units()

    @property
    def y_units(self) -> Units:
        return Units()

    @cached_property
    def x(self) -> Array:
        return self.x_units.of(self.data.x)

    @cached_property
    def y(self) -> Array:
        return self.y_units.of(self.data.y)

    def in_own_units(self, points: Array) -> Array:
        """w and b as they are for the data itself, standardised or not."""
        x, y = self.x_units, self.y_units
        slope = points[0] * y.spread / x.spread
        return np.array([slope, points[1] * y.spread + y.centre - slope * x.centre])

    def classify(self, points: Array, radius: Array) -> tuple[NDArray[np.str_], Array]:
        """The loss is strictly convex, even in a ravine too narrow to probe."""
        if self.exact is None:
            return np.full(len(radius), ""), points
        near = np.abs(points - self.exact[:, None]).max(axis=0) <= radius
        return np.where(near, "minimum", ""), np.where(near, self.exact[:, None], points)

    def pace(self, half: float, steepest: float) -> tuple[float, int]:
        """A learning rate and a number of steps, given the view's size and the most curvature."""
        return 0.8 / steepest, STEPS

    def training(self, seed: Seeds, steps: int, calls_a_step: int = 1) -> Gradient:
        if not self.uses_batches:
            return self.gradient
        passes = _batches(len(self.x), self.batch, seed)
        batches = (rows for rows in passes for _call in range(calls_a_step))

        def gradient(points: Array) -> Array:
            rows = next(batches)
            x, y = self.x[rows], self.y[rows]
            errors = self.errors(points[0][..., None] * x + points[1][..., None], y)
            sums = np.array([(errors * x).sum(axis=-1), errors.sum(axis=-1)])
            return np.asarray(sums / rows.shape[-1])

        return gradient

    def dots(self, y: Array) -> Mark:
        shown = np.linspace(0, len(y) - 1, min(len(y), _MOST_DOTS)).astype(int)
        return Mark("dots", self.data.x[shown], y[shown])

    def exact_line(self) -> list[Mark]:
        if self.exact is None:
            return []
        x, y = self.shapes(self.exact[:, None])[..., 0]
        return [Mark("line", x, y, "exact")]

    @cached_property
    def across(self) -> tuple[float, float]:
        """The range of x in the model view."""
        return padded(self.data.x, 0.05)


def padded(values: Array, share: float) -> tuple[float, float]:
    room = share * float(np.ptp(values)) or 1.0
    return float(values.min()) - room, float(values.max()) + room


def _batches(count: int, size: int, seeds: Seeds) -> Iterator[NDArray[np.int64]]:
    """Each pass over the data is in a new order. With several seeds, a batch has a row for each."""
    draws = [np.random.RandomState(seed) for seed in np.ravel(seeds)]
    while True:
        order = np.reshape([own.permutation(count) for own in draws], (*np.shape(seeds), count))
        for first in range(0, count, size):
            yield order[..., first : first + size]


@np.errstate(all="ignore")
def fitting_preset(problem: Regression) -> Preset:
    """A view, a start and rates that suit its data."""
    best = problem.best
    # In standard units, the weakest of trends gets the same view as the strongest.
    size = float(np.abs(best).max())
    half = 0.9 * (max(size, _SMALLEST_STANDARD) if problem.is_standard else size) or 1.0
    hessian = np.nan_to_num(problem.curvature(np.zeros(2), 1e-9 * half))
    steepest = float(np.linalg.eigvalsh(hessian)[-1])
    if not (_VIEW_SIZES[0] < half < _VIEW_SIZES[1] and _CURVATURES[0] < steepest < _CURVATURES[1]):
        raise FormulaError("These numbers are too large or too small to fit. Change their units.")
    away = np.where(best > 0, -1, 1) * (0.55, 0.3) * half
    x, y = (rounded(value, 2) for value in best / 2 + away)
    rate, steps = problem.pace(half, steepest)
    return Preset(
        view=square_view(best[0] / 2, best[1] / 2, half),
        start=(x, y),
        steps=steps,
        rate=rounded(rate),
        stride=rounded(half / 12),
    )
