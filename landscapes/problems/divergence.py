"""Fitting one Gaussian to two peaks, by either direction of the Kullback–Leibler divergence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from landscapes.landscape import Array
from landscapes.losses import ArrayLoss
from landscapes.parts import Parts, Preset
from landscapes.picture import Mark, Picture
from landscapes.program import written
from landscapes.surface import REAL_PROBLEMS, Surface

SUPPORT = np.linspace(-3, 3, 49)
_PEAKS = 0.55 * np.exp(-8 * (SUPPORT + 1) ** 2) + 0.45 * np.exp(-8 * (SUPPORT - 1) ** 2)


def log_gaussian(points: Array) -> tuple[Array, Array]:
    """ln Q, normalised over the support, and the support in units of σ from μ; a row a point."""
    z = (SUPPORT - points[0][:, None]) * np.exp(-points[1][:, None])
    heights = -0.5 * z * z
    heights -= heights.max(axis=1, keepdims=True)
    return heights - np.log(np.exp(heights).sum(axis=1, keepdims=True)), z


@dataclass(frozen=True, kw_only=True)
class Divergence(ArrayLoss):
    reverse: bool
    target: tuple[float, ...] = tuple(_PEAKS / _PEAKS.sum())

    @property
    def cost(self) -> int:
        return 150

    @cached_property
    def _p(self) -> tuple[Array, Array]:
        return np.array(self.target), np.log(self.target)

    def losses(self, points: Array) -> Array:
        (p, log_p), (log_q, _z) = self._p, log_gaussian(points)
        terms = np.exp(log_q) * (log_q - log_p) if self.reverse else p * (log_p - log_q)
        return np.asarray(terms.sum(axis=1))

    def slopes(self, points: Array) -> Array:
        (p, log_p), (log_q, z) = self._p, log_gaussian(points)
        q = np.exp(log_q)
        # The loss's slope by each unnormalised height, which is −z²/2.
        pull = q * (log_q - log_p) if self.reverse else q - p
        pull = (pull - q * pull.sum(axis=1, keepdims=True) if self.reverse else pull) * z
        return np.array([pull.sum(axis=1) * np.exp(-points[1]), (pull * z).sum(axis=1)])

    def picture(self) -> Picture:
        bars = Mark("bars", SUPPORT, np.array(self.target))
        return Picture("P as bars, and Q", (-3, 3, 0, 0.25), (bars,), "line")

    def shapes(self, path: Array) -> Array:
        q = np.exp(log_gaussian(path)[0]).T
        return np.array([SUPPORT[:, None] + 0 * q, q])


def _parts(*, reverse: bool, start: tuple[float, float], rate: float) -> Parts:
    divergence = Divergence(reverse=reverse)
    view = (-1.8, 1.8, -2.1, 1.5)
    preset = Preset(view=view, start=start, steps=300, rate=rate, stride=0.05, inertia=0.7)
    return Parts(divergence, preset, model=divergence)


_Q = "Q = gaussian(mu, exp(s))"
KL_FORWARD = Surface(
    key="kl-forward",
    label="KL(P‖Q)",
    group=REAL_PROBLEMS,
    why="Q pays wherever P has mass and Q has little, so it spreads over both peaks. s is ln σ.",
    formula=written("sum(P*log(P/Q))", _Q, variables=("mu", "s")),
    recipe=lambda _surface: _parts(reverse=False, start=(1.4, -0.6), rate=0.05),
)
KL_REVERSE = Surface(
    key="kl-reverse",
    label="KL(Q‖P)",
    group=REAL_PROBLEMS,
    why="Q pays wherever it has mass and P has little, so it settles on one peak. s is ln σ.",
    formula=written("sum(Q*log(Q/P))", _Q, variables=("mu", "s")),
    recipe=lambda _surface: _parts(reverse=True, start=(-1.55, -0.6), rate=0.015),
)
