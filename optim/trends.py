"""Where runs that have not settled are heading."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from optim.objective import Array, Objective

Mask = NDArray[np.bool_]

_WINDOWS = 8  # the second half of a run is judged in this many stretches
_ROUNDING = 1e-13  # of a loss
_NOTICEABLE = 1e-9  # of how far the loss has changed since the start
_FAR = 1e6  # times the first step, or the first drop
# The way ahead is sampled from 4 to 10¹² times as far as the run went in its second half.
_AHEAD = 4.0 ** np.arange(1, 21)[:, None]


@dataclass(frozen=True, eq=False)
class Trends:
    objective: Objective
    path: Array  # (row, coordinate, run)
    loss: Array  # (row, run)

    @cached_property
    def _width(self) -> int:
        return max(len(self.path) // (2 * _WINDOWS), 3)

    @cached_property
    def _windows(self) -> Array:
        return self.loss[-self._width * _WINDOWS :].reshape(_WINDOWS, self._width, -1)

    def _accelerates(self, envelope: Array) -> Mask:
        rise = np.diff(envelope, axis=0)
        noise = _ROUNDING * np.abs(envelope[1:]) + _NOTICEABLE * np.abs(envelope[1:] - envelope[0])
        steady = (rise > noise).all(axis=0)
        quickens = rise[-2:].sum(axis=0) - rise[:2].sum(axis=0) > 4 * noise[-1]
        return np.asarray(steady & quickens)

    def climbs(self) -> Mask:
        """The loss is above where it began, and grows ever faster."""
        peaks = self._windows.max(axis=1)
        return np.asarray(self._accelerates(peaks) & (peaks[-1] > self.loss[0]))

    def runs_downhill(self) -> Mask:
        """The loss falls ever faster, and nothing ahead will stop it, as another valley would."""
        middle = len(self.path) // 2
        gains = self.loss[middle] - self.loss[-1] > self.loss[0] - self.loss[middle]
        falling = self._accelerates(-self._windows.min(axis=1)) & gains
        if falling.any():
            end = self.path[-1][:, falling]
            heading = end - self.path[middle][:, falling]
            # A run that is still closing in on a ridge would seem to cross it and climb.
            main_axis = np.where(np.abs(heading) == np.abs(heading).max(axis=0), heading, 0)
            falling[falling] = self._is_bottomless(end, heading) | self._is_bottomless(
                end, main_axis
            )
        return np.asarray(falling)

    def _is_bottomless(self, points: Array, heading: Array) -> Mask:
        drops = self.objective.value(points) - self.objective.value(
            points[:, None] + _AHEAD * heading[:, None]
        )
        # Far out the loss may overflow to NaN, which says nothing either way.
        rises = (np.diff(drops, axis=0) < 0).any(axis=0)
        deepest = np.fmax.reduce(drops, axis=0)
        return np.asarray((drops[0] > 0) & ~rises & (deepest >= _FAR * drops[0]))

    def is_thrown_off(self) -> Mask:
        """It ended higher than it began, and out of all proportion far away."""
        first_step, distance = (
            np.abs(self.path[row] - self.path[0]).max(axis=0) for row in (1, -1)
        )
        return np.asarray((distance > _FAR * first_step) & (self.loss[-1] > self.loss[0]))

    def bounces(self, radius: Array) -> Mask:
        """It moves back and forth by more than `radius`, and neither closes in nor drifts."""
        quarter = self._width * _WINDOWS // 2
        before, after = self.path[-2 * quarter : -quarter], self.path[-quarter:]
        size_before, size = (np.ptp(rows, axis=0).max(axis=0) for rows in (before, after))
        bouncing = (size > 0.9 * size_before) & (size > radius)
        before, after, size = before[..., bouncing], after[..., bouncing], size[bouncing]
        drift = np.abs(after.mean(axis=0) - before.mean(axis=0)).max(axis=0)
        travelled = np.abs(np.diff(after, axis=0)).max(axis=1).sum(axis=0)
        bouncing[bouncing] = (drift < size / 4) & (travelled > 2 * size)
        return np.asarray(bouncing)
