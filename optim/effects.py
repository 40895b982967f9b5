"""What training adds around any rule: a changing α, noisy gradients and clipping."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from optim.objective import Array, Function, Seeds

Schedule = Callable[[Array, int], Any]  # α's share, from the steps t and their number T

_DRAWS_AT_ONCE = 64  # gradients


# α's share, from how far the run has come (0 to 1) and the share at which it is to end.
def constant(done: Array, end: float) -> Array:
    return np.ones_like(done)


def in_steps(done: Array, end: float) -> Array:
    return end ** (np.floor(4 * done) / 3)


def exponential(done: Array, end: float) -> Array:
    return end**done


def inverse_time(done: Array, end: float) -> Array:
    return 1 / (1 + (1 / end - 1) * done)


def cosine(done: Array, end: float) -> Array:
    return np.asarray(end + (1 - end) * (1 + np.cos(np.pi * done)) / 2)


SCHEDULES = {
    "none": constant,
    "step": in_steps,
    "exponential": exponential,
    "inverse-time": inverse_time,
    "cosine": cosine,
}


@dataclass(frozen=True)
class Effects:
    anneal: str | Schedule = "none"
    floor: float = 0.01  # the share of α that annealing ends on
    warmup: int = 0  # steps over which α first rises in a straight line
    noise: float = 0.0  # standard deviation of what is added to each part of the gradient
    clip: float = 0.0  # the longest gradient that a rule is handed; 0 is no limit
    seed: int = 0

    @property
    def varies_alpha(self) -> bool:
        return self.anneal != "none" or self.warmup > 0

    def shares(self, steps: int) -> Array:
        """α's share at steps 1 to `steps`."""
        before = np.arange(steps, dtype=float)
        warmth = np.minimum((before + 1) / max(self.warmup, 1), 1)
        if callable(self.anneal):
            return np.asarray(warmth * self.anneal(before + 1, steps))
        return np.asarray(warmth * SCHEDULES[self.anneal](before / steps, self.floor))

    def draws(self) -> np.random.RandomState:
        """Of the noise. NumPy has frozen this generator's stream, so a link keeps its picture."""
        return np.random.RandomState(self.seed)

    def disturbing(self, gradient: Function, seeds: Seeds) -> Function:
        """The gradient as a run sees it. Runs with the same seed get the same draws."""
        if not (self.noise or self.clip):
            return gradient
        draws: Iterator[Array] | None = None

        def seen(theta: Array) -> Array:
            nonlocal draws
            g, noise = gradient(theta), None
            if self.noise:
                draws = draws or _normal_draws(seeds, len(g))
                shape = g.shape if np.ndim(seeds) else (len(g), *[1] * (g.ndim - 1))
                noise = self.noise * next(draws).reshape(shape)
            return np.asarray(disturbed(g, noise, self.clip or None))

        return seen


def _normal_draws(seeds: Seeds, size: int) -> Iterator[Array]:
    """For each gradient, as (coordinate, seed)."""
    generators = [np.random.RandomState(seed) for seed in np.ravel(seeds)]
    while True:
        yield from np.stack([own.standard_normal((_DRAWS_AT_ONCE, size)) for own in generators], -1)


def disturbed(gradient: Any, noise: Any | None, longest: Any | None) -> Any:
    if noise is not None:
        gradient = gradient + noise
    if longest is not None:
        gradient = gradient * np.minimum(1.0, longest / np.hypot.reduce(gradient, axis=0))
    return gradient


PLAIN = Effects()
