"""Where runs that have not settled are heading."""

import numpy as np
from numpy.typing import NDArray

from optim.boxes import STRETCHES_A_HALF, Boxes
from optim.objective import Array, Objective

Mask = NDArray[np.bool_]

_ROUNDING = 1e-13  # of a loss
_NOTICEABLE = 1e-9  # of how far the loss has changed since the start
_KEEPS_ITS_SIZE = 0.9  # of its swing in the quarter before; less is closing in
_FAR = 1e6  # times the first step, or the first drop
# The way ahead is sampled from 4 to 10¹² times as far as the run went in its second half.
_AHEAD = 4.0 ** np.arange(1, 21)[:, None]


class Trends:
    """Of some `runs` of paths (row, coordinate, run).

    Each test begins with a few rows, and reads the second half only of the runs that pass.
    """

    def __init__(
        self, objective: Objective, path: Array, boxes: Boxes, runs: NDArray[np.intp]
    ) -> None:
        self.objective, self._path, self._boxes, self._runs = objective, path, boxes, runs
        rows = np.array([0, 1, len(path) // 2, *range(-boxes.width, 0)])
        points = path[rows[:, None], :, runs].transpose(2, 0, 1)
        loss = objective.value(points)
        self._start, self._second, self._middle, self._end = (points[:, i] for i in (0, 1, 2, -1))
        self._first_loss, self._middle_loss, self.last_loss = loss[0], loss[2], loss[-1]
        self._last_peak = loss[3:].max(axis=0)

    def _second_half(self, chosen: Mask) -> Array:
        return self._path[-self._boxes.width * STRETCHES_A_HALF :].take(self._runs[chosen], axis=2)

    def _losses(self, chosen: Mask) -> Array:
        """In the second half, as (stretch, row, run)."""
        losses = self.objective.value(self._second_half(chosen).swapaxes(0, 1))
        return losses.reshape(STRETCHES_A_HALF, self._boxes.width, -1)

    def _accelerates(self, envelope: Array) -> Mask:
        rise = np.diff(envelope, axis=0)
        noise = _ROUNDING * np.abs(envelope[1:]) + _NOTICEABLE * np.abs(envelope[1:] - envelope[0])
        steady = (rise > noise).all(axis=0)
        quickens = rise[-2:].sum(axis=0) - rise[:2].sum(axis=0) > 4 * noise[-1]
        return np.asarray(steady & quickens)

    def climbs(self) -> Mask:
        """The loss is above where it began, and grows ever faster."""
        climbing: Mask = self._last_peak > self._first_loss
        if climbing.any():
            climbing[climbing] = self._accelerates(self._losses(climbing).max(axis=1))
        return climbing

    def runs_downhill(self) -> Mask:
        """The loss falls ever faster, and nothing ahead will stop it, as another valley would."""
        falling: Mask = self._middle_loss - self.last_loss > self._first_loss - self._middle_loss
        if falling.any():
            falling[falling] = self._accelerates(-self._losses(falling).min(axis=1))
        if falling.any():
            end = self._end[:, falling]
            heading = end - self._middle[:, falling]
            # A run that is still closing in on a ridge would seem to cross it and climb.
            main_axis = np.where(np.abs(heading) == np.abs(heading).max(axis=0), heading, 0)
            falling[falling] = self._is_bottomless(end, heading) | self._is_bottomless(
                end, main_axis
            )
        return falling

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
            np.abs(point - self._start).max(axis=0) for point in (self._second, self._end)
        )
        return np.asarray((distance > _FAR * first_step) & (self.last_loss > self._first_loss))

    def bounces(self, radius: Array) -> Mask:
        """It moves back and forth by more than `radius`, and neither closes in nor drifts."""
        quarter = STRETCHES_A_HALF // 2
        size_before = self._boxes.size(slice(-2 * quarter, -quarter), self._runs)
        size = self._boxes.size(slice(-quarter, None), self._runs)
        bouncing: Mask = (size > _KEEPS_ITS_SIZE * size_before) & (size > radius)
        if bouncing.any():
            rows, size = self._second_half(bouncing), size[bouncing]
            before, after = rows.reshape(2, -1, *rows.shape[1:])
            drift = np.abs(after.mean(axis=0) - before.mean(axis=0)).max(axis=0)
            stays = drift < size / 4
            moves = np.diff(after.compress(stays, axis=2), axis=0)
            stays[stays] = np.abs(moves).max(axis=1).sum(axis=0) > 2 * size[stays]
            bouncing[bouncing] = stays
        return bouncing
