"""What training adds around any rule: a changing α, noisy gradients and clipping."""

from dataclasses import dataclass

import numpy as np

from optim.objective import Array, Function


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
    anneal: str = "none"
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
        return np.asarray(warmth * SCHEDULES[self.anneal](before / steps, self.floor))

    def disturbed(self, gradient: Function) -> Function:
        """The gradient as one run sees it. Every run, in a batch too, gets the same draws."""
        if not (self.noise or self.clip):
            return gradient
        # NumPy has frozen this generator's stream, so a saved link keeps its picture.
        draws = np.random.RandomState(self.seed)

        def grad(theta: Array) -> Array:
            g = gradient(theta)
            if self.noise:
                g = g + self.noise * draws.standard_normal(len(g)).reshape(-1, *[1] * (g.ndim - 1))
            if self.clip:
                g = g * np.minimum(1, self.clip / np.hypot.reduce(g, axis=0))
            return g

        return grad


PLAIN = Effects()
