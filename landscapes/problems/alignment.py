"""Turning and scaling one set of points onto another. The centroids give the translation."""

from dataclasses import dataclass

import numpy as np

from landscapes.landscape import Array
from landscapes.losses import ArrayLoss
from landscapes.parts import Parts, Preset
from landscapes.picture import Mark, Picture
from landscapes.program import written
from landscapes.surface import REAL_PROBLEMS, Surface

# The letter F, as complex numbers, and a noisy copy that is turned, enlarged and moved.
RED = np.array(
    [*(0.4j * np.arange(7)), *(2.4j + 0.4 * np.arange(1, 5)), *(1.2j + 0.4 * np.arange(1, 4))]
)
_noise = np.random.RandomState(2).normal(0, 0.05, (len(RED), 2)) @ (1, 1j)
BLUE = 1.5 * np.exp(1.1j) * RED + (1.5 - 1.4j) + _noise

_P, _Q = RED - RED.mean(), BLUE - BLUE.mean()
_SPREAD = float(np.mean(np.abs(_P) ** 2))
_BEST = np.mean(_P.conj() * _Q) / _SPREAD
_LEFT = float(np.mean(np.abs(_BEST * _P - _Q) ** 2))


@dataclass(frozen=True)
class Alignment(ArrayLoss):
    @property
    def cost(self) -> int:
        return 12

    def losses(self, points: Array) -> Array:
        angle, scale = points
        return np.asarray(_SPREAD * np.abs(scale * np.exp(1j * angle) - _BEST) ** 2 + _LEFT)

    def slopes(self, points: Array) -> Array:
        left = _BEST * np.exp(-1j * points[0])
        return np.array(
            [-2 * _SPREAD * points[1] * left.imag, 2 * _SPREAD * (points[1] - left.real)]
        )

    def picture(self) -> Picture:
        centre, target = BLUE.mean(), Mark("dots", BLUE.real, BLUE.imag, "first")
        view = (centre.real - 2.9, centre.real + 2.9, centre.imag - 2.9, centre.imag + 2.9)
        return Picture("The moving points and the blue ones", view, (target,), "dots", equal=True)

    def shapes(self, path: Array) -> Array:
        moved = _P[:, None] * path[1] * np.exp(1j * path[0]) + BLUE.mean()
        return np.array([moved.real, moved.imag])


_PRESET = Preset(view=(-2.6, 3.4, -2.2, 2.6), start=(-0.4, 2), steps=200, rate=0.05, stride=0.1)

RIGID_ALIGN = Surface(
    key="rigid-align",
    label="Align two point sets",
    group=REAL_PROBLEMS,
    why="Each point of the surface turns the set p by φ and scales it by s, to bring it onto q.",
    formula=written("mean(abs(s*R_phi*p - q)**2)", variables=("phi", "s")),
    recipe=lambda _surface: Parts(Alignment(), _PRESET, model=Alignment()),
)
