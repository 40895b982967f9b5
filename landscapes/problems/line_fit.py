"""Fitting a line by least squares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from landscapes.landscape import Arithmetic, Array
from landscapes.parts import Parameter, Parts
from landscapes.picture import Picture
from landscapes.problems.samples import LINE
from landscapes.program import written
from landscapes.regression import (
    BATCH,
    STANDARDISE,
    Regression,
    Units,
    fitting_preset,
    padded,
)
from landscapes.surface import REAL_PROBLEMS, Surface

_STANDARDISE_Y = Parameter(
    "standardise_y", "and y", 0, (0, 1), (0, 1), "switch", needs="standardise"
)


def _slopes(w: Any, b: Any, *moments: Any) -> list[Any]:
    x, y, spread, slope, _left = moments
    offset = 2 * (w * x + b - y)
    return [2 * spread * (w - slope) + x * offset, offset]


@dataclass(frozen=True, kw_only=True)
class LineFit(Regression):
    standardise_y: bool

    @property
    def cost(self) -> int:
        return 8 + self.batch // 4

    @cached_property
    def _moments(self) -> tuple[float, float, float, float, float]:
        """All that the loss needs of the data, so that its size costs nothing at each step."""
        x, y = self.x - self.x.mean(), self.y - self.y.mean()
        slope = (x @ y) / (x @ x)
        return self.x.mean(), self.y.mean(), x.var(), slope, ((y - slope * x) ** 2).mean()

    @property
    def exact(self) -> Array:
        x, y, _spread, slope, _left = self._moments
        return np.array([slope, y - slope * x])

    @property
    def best(self) -> Array:
        return self.exact

    @property
    def is_standard(self) -> bool:
        return self.standardise and self.standardise_y

    @cached_property
    def y_units(self) -> Units:
        return Units.standard(self.data.y) if self.is_standard else Units()

    def errors(self, score: Array, y: Array) -> Array:
        return 2 * (score - y)

    def losses(self, points: Array) -> Array:
        (w, b), (x, y, spread, slope, left) = points, self._moments
        return np.asarray(spread * (w - slope) ** 2 + (w * x + b - y) ** 2 + left)

    def slopes(self, points: Array) -> Array:
        return np.array(_slopes(points[0], points[1], *self._moments))

    @property
    def arithmetic(self) -> tuple[Arithmetic, tuple[float, ...]] | None:
        return None if self.uses_batches else (Arithmetic(_slopes, 5), self._moments)

    def hessian(self, points: ArrayLike) -> Array:
        x, _y, spread, _slope, _left = self._moments
        constant = 2 * np.array([[spread + x * x, x], [x, 1]])
        return np.asarray(np.multiply.outer(constant, np.ones(np.shape(points)[1:])))

    def picture(self) -> Picture:
        view = (*self.across, *padded(self.data.y, 0.25))
        marks = (self.dots(self.data.y), *self.exact_line())
        return Picture("The data and the line", view, marks, "line", self.data.names)

    def shapes(self, path: Array) -> Array:
        (w, b), x = self.in_own_units(path), np.linspace(*self.across, 2)[:, None] + 0 * path[0]
        return np.array([x, w * x + b])


def _parts(surface: Surface) -> Parts:
    assert surface.data
    fit = LineFit(
        data=surface.data,
        batch=int(surface.setting("batch")),
        standardise=bool(surface.setting("standardise")),
        standardise_y=bool(surface.setting("standardise_y")),
    )
    return Parts(fit, fitting_preset(fit), model=fit)


LINE_FIT = Surface(
    key="line-fit",
    label="Fit a line",
    group=REAL_PROBLEMS,
    why="Each point of the surface is a line: w is its slope.",
    formula=written("mean((w*x + b - y)**2)", variables=("w", "b")),
    recipe=_parts,
    parameters=(BATCH, STANDARDISE, _STANDARDISE_Y),
    data=LINE,
)
