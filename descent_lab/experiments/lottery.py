"""The lottery-ticket experiment of Frankle and Carbin (2019), pruning once and by magnitude."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

from descent_lab import engine
from descent_lab.experiments.cost import run_seconds
from descent_lab.experiments.paths import training
from descent_lab.scene.model import Run, Setup
from landscapes.landscape import Array, Landscape
from landscapes.problems.network import Network

LEVELS = (50, 70, 80, 90)  # per cent of the weights pruned
SEEDS = 5


@dataclass(frozen=True, eq=False)
class Draw:
    """One seed's held-out accuracies, for each level."""

    dense: float
    ticket: Array
    fresh: Array  # the same masks, on newly drawn weights
    masks: NDArray[np.bool_]  # (parameter, level)


def prune(network: Network, trained: Array) -> NDArray[np.bool_]:
    """Drops the smallest weights of the whole network. Biases stay."""
    places = network.layers(np.arange(network.size, dtype=float)[:, None])
    weights = np.concatenate([layer[0, :-1].ravel() for layer in places]).astype(int)
    ranked = weights[np.argsort(np.abs(trained[weights]))]
    masks = np.ones((network.size, len(LEVELS)), dtype=bool)
    for column, level in enumerate(LEVELS):
        masks[ranked[: len(ranked) * level // 100], column] = False
    return masks


@dataclass(frozen=True, eq=False)
class _Masked(Landscape):
    """A pruned weight counts as 0 whatever the optimizer does to it, and gets no gradient."""

    network: Network
    masks: NDArray[np.bool_]

    def _masks(self, points: ArrayLike) -> NDArray[np.bool_]:
        return np.expand_dims(self.masks, tuple(range(1, np.ndim(points) - 1)))

    def value(self, points: ArrayLike) -> Array:
        return self.network.value(np.asarray(points) * self._masks(points))

    def gradient(self, points: ArrayLike) -> Array:
        return self.network.gradient(np.asarray(points) * self._masks(points)) * self._masks(points)


@engine.remembered(lambda setup, run, _number: (1 + 2 * len(LEVELS)) * run_seconds(setup, run))
@np.errstate(all="ignore")
def draw(setup: Setup, run: Run, number: int) -> Draw:
    network = setup.landscape.loss
    assert isinstance(network, Network)
    seed, init = ((own + number) % 2**32 for own in (setup.effects.seed, setup.start_seed))
    first, other = (np.array(network.seeded_start(s))[:, None] for s in (init, init ^ 2**31))

    def trained(starts: Array, masks: NDArray[np.bool_]) -> Array:
        effects, masked = replace(setup.of(run).effects, seed=seed), _Masked(network, masks)
        steps = replace(training(setup, run), objective=masked, effects=effects).iterate(
            starts * masks
        )
        return np.asarray(next(islice(steps, setup.steps - 1, None)).after["theta"] * masks)

    dense = trained(first, np.ones(first.shape, dtype=bool))
    masks = prune(network, dense[:, 0])
    ticket, fresh = (network.accuracy(trained(start, masks)) for start in (first, other))
    return Draw(float(network.accuracy(dense)[0]), ticket, fresh, masks)
