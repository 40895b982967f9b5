"""Fitting a logistic curve to two classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from landscapes.errors import FormulaError
from landscapes.framing import rounded
from landscapes.landscape import Array
from landscapes.parts import Parts
from landscapes.picture import Picture
from landscapes.problems.samples import CLASSES
from landscapes.program import written
from landscapes.regression import (
    BATCH,
    STANDARDISE,
    STEPS,
    Regression,
    Units,
    fitting_preset,
)
from landscapes.surface import REAL_PROBLEMS, Surface

_PANELS, _NODES = 16, 8
_PENALTY = 1e-3  # keeps the view finite where the classes do not overlap
_NEWTON_STEPS = 50
_BOLDEST = 100  # times the α that is safe everywhere; the gradient is bounded, so it recovers
_ERROR_FOLDS = 20  # descent gets the steps to shrink its error by e to this power
_MOST_STEPS = 5000


def _sigmoid(score: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(score / 2))


@dataclass(frozen=True, kw_only=True)
class Logistic(Regression):
    def __post_init__(self) -> None:
        if len(classes := np.unique(self.data.y)) != 2:
            raise FormulaError(
                "Logistic regression needs two classes, and y has {count} different values.",
                count=len(classes),
            )
        super().__post_init__()

    @property
    def built_in(self) -> bool:
        return self.data is CLASSES

    @property
    def cost(self) -> int:
        return 10 + len(self._quadrature[0]) // 2

    @cached_property
    def y(self) -> Array:
        return np.where(self.data.y == self.data.y.max(), 1.0, 0.0)

    @cached_property
    def _quadrature(self) -> tuple[Array, Array]:
        """Nodes and weights that stand in for the xs: themselves, unless there are very many.

        Then each stretch of x gets Chebyshev nodes, weighted so that the mean of any polynomial of
        degree 7 over its data is exact.
        """
        x, counts = np.unique(self.x, return_counts=True)
        if len(x) <= 2 * _PANELS * _NODES:
            return x, counts / len(self.x)
        shares = np.linspace(0, 1, _PANELS + 1)[1:-1]
        cuts = np.union1d(
            np.searchsorted(x, x[0] + shares * np.ptp(x)), (shares * len(x)).astype(int)
        )
        vander, nodes = np.polynomial.chebyshev.chebvander, np.polynomial.chebyshev.chebpts1(_NODES)
        rules = []
        for own, weights in zip(
            np.split(x, cuts), np.split(counts / len(self.x), cuts), strict=True
        ):
            if len(own) > _NODES:
                middle, half = (own[0] + own[-1]) / 2, np.ptp(own) / 2
                moments = weights @ vander((own - middle) / half, _NODES - 1)
                weights = np.linalg.solve(vander(nodes, _NODES - 1).T, moments).astype(float)
                own = np.asarray(middle + half * nodes, dtype=float)
            rules.append((own, weights))
        nodes, weights = np.concatenate(rules, axis=1)
        return nodes, weights

    @cached_property
    def _targets(self) -> Array:
        return np.array([[(self.x * self.y).mean()], [self.y.mean()]])

    @cached_property
    def exact(self) -> Array | None:
        """None where the classes do not overlap: then a steeper curve is always better."""
        ones, zeros = self.x[self.y == 1], self.x[self.y == 0]
        if ones.min() >= zeros.max() or zeros.min() >= ones.max():
            return None
        return self._solved(penalty=0)

    @cached_property
    def best(self) -> Array:
        return self._solved(_PENALTY) if self.built_in or self.exact is None else self.exact

    @property
    def is_standard(self) -> bool:
        return self.standardise and not self.built_in

    def _solved(self, penalty: float) -> Array:
        """By Newton's method, in standard units."""
        x, weights = self._quadrature
        units = Units.standard(self.x)
        basis, theta = np.array([units.of(x), np.ones_like(x)]), np.zeros(2)
        targets = np.array([(units.of(self.x) * self.y).mean(), self.y.mean()])
        for _ in range(_NEWTON_STEPS):
            p = _sigmoid(theta @ basis)
            hessian = (basis * weights * p * (1 - p)) @ basis.T + penalty * np.eye(2)
            gradient = basis @ (weights * p) - targets + penalty * theta
            theta -= np.linalg.pinv(np.nan_to_num(hessian)) @ gradient
        slope = theta[0] / units.spread
        return np.array([slope, theta[1] - slope * units.centre])

    def pace(self, half: float, steepest: float) -> tuple[float, int]:
        """Where the classes barely overlap, the ground around the fit is nearly flat."""
        if not self.is_standard or self.exact is None:
            return super().pace(half, steepest)
        least, most = np.linalg.eigvalsh(self.curvature(self.exact, 1e-6 * half)).tolist()
        rate = 1 / max(most, steepest / _BOLDEST)
        steps = _ERROR_FOLDS / (rate * max(least, 1e-12))
        return rate, int(min(max(rounded(steps), STEPS), _MOST_STEPS))

    def errors(self, score: Array, y: Array) -> Array:
        return _sigmoid(score) - y

    def losses(self, points: Array) -> Array:
        x, weights = self._quadrature
        score = points[0][:, None] * x + points[1][:, None]
        soft = np.maximum(score, 0) + np.log1p(np.exp(-np.abs(score)))
        return np.asarray((soft * weights).sum(axis=1) - (points * self._targets).sum(axis=0))

    def slopes(self, points: Array) -> Array:
        x, weights = self._quadrature
        p = _sigmoid(points[0][:, None] * x + points[1][:, None]) * weights
        return np.asarray(np.array([(p * x).sum(axis=1), p.sum(axis=1)]) - self._targets)

    def picture(self) -> Picture:
        marks = (self.dots(self.y), *self.exact_line())
        view = (*self.across, -0.08, 1.08)
        return Picture("The data and the curve", view, marks, "line", self.data.names)

    def shapes(self, path: Array) -> Array:
        (w, b), x = self.in_own_units(path), np.linspace(*self.across, 33)[:, None] + 0 * path[0]
        return np.array([x, _sigmoid(w * x + b)])


def _parts(surface: Surface) -> Parts:
    assert surface.data
    fit = Logistic(
        data=surface.data,
        batch=int(surface.setting("batch")),
        standardise=bool(surface.setting("standardise")),
    )
    return Parts(fit, fitting_preset(fit), model=fit)


LOGISTIC = Surface(
    key="logistic",
    label="Logistic regression",
    group=REAL_PROBLEMS,
    why="Each point of the surface is a curve that gives the chance of class 1.",
    formula=written(
        "mean(c)",
        "c = -y*log(p) - (1 - y)*log(1 - p)",
        "p = sigmoid(w*x + b)",
        variables=("w", "b"),
    ),
    recipe=_parts,
    parameters=(BATCH, STANDARDISE),
    data=CLASSES,
)
