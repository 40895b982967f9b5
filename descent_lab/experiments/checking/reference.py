"""The path that a rule takes, and how far correct code may stray from it by rounding alone."""

from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from descent_lab.experiments.paths import training
from descent_lab.scene.model import MOST_STEPS, Run, Setup
from landscapes.landscape import Array
from optim import Optimizer

DOUBLE, SINGLE = 1e-15, 1e-7  # the rounding of each operation
_SAFETY = 30  # roundings, or times the effect of one
_NUDGED = 4  # paths
_OVERFLOWED = 1e150
_CHAOTIC = 0.05  # of the size of the path's coordinates

Steps = NDArray[np.intp]


class Reference:
    """Computed only as far as it is asked for, since most wrong guesses fail at once."""

    def __init__(self, setup: Setup, run: Run, rounding: float) -> None:
        self.setup, self.run, self.rounding = setup, run, rounding
        # A schedule is spread over the scene's steps, so nothing is known beyond them.
        self.last_step = setup.steps if setup.of(run).effects.varies_alpha else MOST_STEPS
        # Correct code rounds differently at every step, and an unstable run magnifies that. So
        # beside the true path go a few that are nudged by as much.
        self._nudges = np.random.RandomState(0)
        starts = np.repeat(np.array(setup.start, dtype=float)[:, None], 1 + _NUDGED, axis=1)
        self._nudge(starts)
        self._steps = training(setup, run).iterate(starts.copy())
        self._paths, self._slack, self._size = starts[None], np.zeros(1), np.zeros(1)

    def of(self, optimizer: Optimizer) -> Reference:
        """The same for another rule."""
        return Reference(self.setup, replace(self.run, optimizer=optimizer), self.rounding)

    def having(self, knob: str, value: float) -> Reference:
        return Reference(self.setup, self.run.having({knob: value}), self.rounding)

    def points(self, steps: Steps) -> Array:
        self._reach(int(steps.max()))
        return np.asarray(self._paths[steps, :, 0])

    def agrees(self, steps: Steps, printed: Array, slack: Array) -> NDArray[np.bool_]:
        """For numbers (row, column): whether each could be x, and y, as (row, column, axis)."""
        true, printed = self.points(steps)[:, None], printed[..., None]
        room = 1.001 * slack[..., None] + self._slack[steps, None, None]
        overflowed = ~(np.abs(true) < _OVERFLOWED) & ~(np.abs(printed) < _OVERFLOWED)
        return np.asarray(((np.abs(printed - true) <= room) & np.isfinite(true)) | overflowed)

    def is_chaotic(self, steps: Steps) -> NDArray[np.bool_]:
        """Where rounding alone has changed the path so much that any point would agree."""
        self._reach(int(steps.max()))
        return np.asarray(self._slack[steps] > _CHAOTIC * self._size[steps])

    def _nudge(self, theta: Array) -> Array:
        """In place, so that the rule goes on from there."""
        theta[:, 1:] *= self._nudges.uniform(1 - self.rounding, 1 + self.rounding, (2, _NUDGED))
        return theta

    def _reach(self, step: int) -> None:
        if step < len(self._paths):
            return
        wanted = min(max(step, len(self._paths) * 5 // 4), self.last_step) + 1 - len(self._paths)
        more = [self._nudge(step.after["theta"]).copy() for step in islice(self._steps, wanted)]
        paths = self._paths = np.concatenate([self._paths, more])
        drift = np.fmax.accumulate(np.abs(paths[..., 1:] - paths[..., :1]).max(axis=(1, 2)))
        size = self._size = np.fmax.accumulate(np.abs(paths[..., 0]).max(axis=1))
        self._slack = _SAFETY * drift + self.rounding * size * (_SAFETY + np.arange(len(paths)))
