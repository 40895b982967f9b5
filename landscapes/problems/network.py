"""A small network that learns to tell two spirals apart, with back-propagation by hand."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from landscapes.landscape import Array
from landscapes.losses import ArrayLoss
from landscapes.parts import Parts, Preset
from landscapes.picture import Mark, Picture
from landscapes.program import written
from landscapes.surface import REAL_PROBLEMS, Surface

WIDTHS = (2, 20, 20, 1)
_SHAPES = [(inputs + 1, outputs) for inputs, outputs in pairwise(WIDTHS)]  # the last row is biases
_ENDS = np.cumsum([rows * columns for rows, columns in _SHAPES])
_REACH = 2.4
_GRID = np.array(np.meshgrid(*[np.linspace(-_REACH, _REACH, 24)] * 2)).reshape(2, -1).T


def spirals(count: int, seed: int) -> tuple[Array, Array]:
    """Generated points, and their classes 0 and 1."""
    draws = np.random.RandomState(seed)
    along, labels = np.sqrt(draws.uniform(0.02, 1, count)), np.resize([0.0, 1.0], count)
    arms = 2 * along * np.exp(1j * np.pi * (1.9 * along + labels))
    return np.column_stack([arms.real, arms.imag]) + draws.normal(0, 0.11, (count, 2)), labels


TRAINING, HELD_OUT = spirals(120, 0), spirals(1000, 1)


@dataclass(frozen=True)
class Network(ArrayLoss):
    @property
    def size(self) -> int:
        return int(_ENDS[-1])

    @property
    def cost(self) -> int:
        return 700

    def layers(self, points: Array) -> list[Array]:
        """Each as (n, inputs + 1, outputs)."""
        parts = np.split(np.ascontiguousarray(points.T), _ENDS[:-1], axis=1)
        return [part.reshape(-1, *shape) for part, shape in zip(parts, _SHAPES, strict=True)]

    def seeded_start(self, seed: int) -> tuple[float, ...]:
        draws = np.random.RandomState(seed)
        layers = [draws.normal(0, (2 / (rows - 1)) ** 0.5, (rows, n)) for rows, n in _SHAPES]
        for layer in layers:
            layer[-1] = 0
        return tuple(np.concatenate([layer.ravel() for layer in layers]).tolist())

    def _forward(self, layers: list[Array], inputs: Array) -> list[Array]:
        """What goes into each layer, and last of all the score."""
        signals = [inputs]
        for layer in layers:
            summed = signals[-1] @ layer[:, :-1] + layer[:, -1:]
            signals.append(summed if layer is layers[-1] else np.tanh(summed))
        return signals

    def scores(self, points: Array, inputs: Array) -> Array:
        return self._forward(self.layers(points), inputs)[-1][..., 0]

    def accuracy(self, points: Array) -> Array:
        """On points that training never sees."""
        return np.asarray(((self.scores(points, HELD_OUT[0]) > 0) == HELD_OUT[1]).mean(axis=1))

    def losses(self, points: Array) -> Array:
        inputs, labels = TRAINING
        return np.asarray(
            np.logaddexp(0, (1 - 2 * labels) * self.scores(points, inputs)).mean(axis=1)
        )

    def slopes(self, points: Array) -> Array:
        layers, (inputs, labels) = self.layers(points), TRAINING
        *signals, score = self._forward(layers, inputs)
        error = (0.5 + 0.5 * np.tanh(score / 2) - labels[:, None]) / len(labels)
        parts: list[Array] = []
        for layer, signal in zip(layers[::-1], signals[::-1], strict=True):
            weights = signal.swapaxes(-1, -2) @ error
            parts[:0] = [weights.reshape(len(layer), -1), error.sum(axis=1)]
            if signal is not inputs:
                error = (error @ layer[:, :-1].swapaxes(1, 2)) * (1 - signal * signal)
        return np.concatenate(parts, axis=1).T

    def picture(self) -> Picture:
        inputs, labels = TRAINING
        classes = (
            Mark("dots", inputs[labels == 0, 0], inputs[labels == 0, 1], "plain"),
            Mark("dots", inputs[labels == 1, 0], inputs[labels == 1, 1], "second"),
        )
        view = (-_REACH, _REACH, -_REACH, _REACH)
        return Picture("The data and the boundary", view, classes, "boundary", equal=True)

    def shapes(self, path: Array) -> Array:
        return self.batched(lambda points: self.scores(points, _GRID).T, path)[None]


def _parts(_surface: Surface) -> Parts:
    network = Network()
    preset = Preset(view=(-1.2, 1.2, -1.2, 1.2), start=(0, 0), steps=300, rate=0.3, stride=0.02)
    return Parts(
        network, preset, model=network, seeded_start=network.seeded_start, has_landmarks=False
    )


TINY_NETWORK = Surface(
    key="tiny-network",
    label="Tiny network",
    group=REAL_PROBLEMS,
    why="Two hidden layers of 20 units, 501 parameters in all, learn to tell two spirals apart.",
    formula=written(
        "mean(c)",
        "c = -y*log(p) - (1 - y)*log(1 - p)",
        "p = sigmoid(W_3*tanh(W_2*tanh(W_1*x)))",
        variables=("theta",),
    ),
    recipe=_parts,
)
