"""An active contour that closes on a shape in a generated image (Kass, Witkin and Terzopoulos)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from landscapes.landscape import Array
from landscapes.losses import ArrayLoss
from landscapes.parts import Parameter, Parts, Preset
from landscapes.picture import Mark, Picture
from landscapes.program import written
from landscapes.surface import REAL_PROBLEMS, Surface

POINTS, PIXELS = 60, 64
_AXIS = np.linspace(-1, 1, PIXELS)
_PITCH = 2 / (PIXELS - 1)
_NEXT, _BEFORE = np.roll(np.arange(POINTS), -1), np.roll(np.arange(POINTS), 1)


def in_shape(x: Array, y: Array) -> NDArray[np.bool_]:
    turn = np.arctan2(y, x)
    return np.asarray(
        np.hypot(x, y) < 0.52 + 0.11 * np.cos(3 * turn + 0.5) + 0.04 * np.sin(2 * turn)
    )


@cache
def _image() -> Array:
    return in_shape(*np.meshgrid(_AXIS, _AXIS)) + np.random.RandomState(1).normal(
        0, 0.12, (PIXELS,) * 2
    )


@cache
def _edges() -> Array:
    """Edge strength, from 0 to 1: a sharp ridge on a wide one, which reaches out to the snake."""

    def blurred(image: Array, pixels: float) -> Array:
        weights = np.exp(-0.5 * ((_AXIS[:, None] - _AXIS) / (pixels * _PITCH)) ** 2)
        weights /= weights.sum(axis=1, keepdims=True)
        return np.asarray(weights @ image @ weights.T)

    sharp = np.square(np.gradient(blurred(_image(), 1.5))).sum(axis=0)
    both = sharp / sharp.max() + 4 * blurred(sharp / sharp.max(), 5)
    return np.asarray(both / both.max())


def _sampled(contour: Array) -> tuple[Array, Array]:
    """Edge strength and its gradient at (2, point, n), by a quadratic B-spline, which is smooth."""
    exact = (contour + 1) / _PITCH
    place = np.clip(np.nan_to_num(exact), 1, PIXELS - 2)
    pixel = np.rint(place).astype(np.intp)
    u = place - pixel
    weights = np.array([(0.5 - u) ** 2 / 2, 0.75 - u * u, (0.5 + u) ** 2 / 2])
    turns = np.array([u - 0.5, -2 * u, u + 0.5]) * (place == exact) / _PITCH
    around = np.arange(-1, 2)[:, None, None]
    patch = _edges()[(pixel[1] + around)[:, None], pixel[0] + around]
    rows, bent = (patch * weights[:, 0]).sum(axis=1), (patch * turns[:, 0]).sum(axis=1)
    slopes = [(bent * weights[:, 1]).sum(axis=0), (rows * turns[:, 1]).sum(axis=0)]
    return (rows * weights[:, 1]).sum(axis=0), np.array(slopes)


@dataclass(frozen=True)
class Snake(ArrayLoss):
    """The parameters are all the xs, and then all the ys."""

    elasticity: float
    bending: float

    @property
    def size(self) -> int:
        return 2 * POINTS

    @property
    def cost(self) -> int:
        return 400

    def seeded_start(self, seed: int) -> tuple[float, ...]:
        turns = 2 * np.pi * np.arange(POINTS) / POINTS
        centre = np.random.RandomState(seed).uniform(-0.08, 0.08, (2, 1))
        return tuple((centre + 0.85 * np.array([np.cos(turns), np.sin(turns)])).ravel().tolist())

    def losses(self, points: Array) -> Array:
        v = self.shapes(points)
        stretch = v[:, _NEXT] - v
        bend = stretch - stretch[:, _BEFORE]
        inner = self.elasticity * stretch**2 + self.bending * bend**2
        return np.asarray(inner.sum(axis=(0, 1)) + (1 - _sampled(v)[0]).sum(axis=0))

    def slopes(self, points: Array) -> Array:
        v = self.shapes(points)
        bend = v[:, _NEXT] - 2 * v + v[:, _BEFORE]
        fourth = bend[:, _NEXT] - 2 * bend + bend[:, _BEFORE]
        inner = 2 * (self.bending * fourth - self.elasticity * bend)
        return np.asarray((inner - _sampled(v)[1]).reshape(points.shape))

    def picture(self) -> Picture:
        image = Mark("image", _AXIS, _AXIS, z=_image())
        return Picture("The image and the snake", (-1, 1, -1, 1), (image,), "loop", equal=True)

    def shapes(self, path: Array) -> Array:
        return path.reshape(2, POINTS, -1)


def _parts(surface: Surface) -> Parts:
    snake = Snake(surface.setting("elasticity"), surface.setting("bending"))
    preset = Preset(view=(-1.2, 1.2, -1.2, 1.2), start=(0, 0), steps=300, rate=0.002, stride=0.01)
    return Parts(snake, preset, model=snake, seeded_start=snake.seeded_start, has_landmarks=False)


SNAKE = Surface(
    key="snake",
    label="Snake",
    group=REAL_PROBLEMS,
    why="Sixty points on a loop. Stretching (d) and bending (c) cost energy, and so does lying off "
    "the image’s edges (E).",
    formula=written("sum(a*abs(d_i)**2 + b*abs(c_i)**2 + 1 - E_i)", variables=("theta",)),
    recipe=_parts,
    parameters=(
        Parameter(
            "elasticity",
            "a: how hard the loop pulls itself tight",
            15,
            limits=(0, 1e4),
            slider=(0, 400),
            word="Elasticity",
        ),
        Parameter(
            "bending",
            "b: how hard it resists bending",
            10,
            limits=(0, 1e4),
            slider=(0, 100),
            word="Bending",
        ),
    ),
)
