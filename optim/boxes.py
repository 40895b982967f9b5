"""Boxes around stretches of a path, which answer most questions without another pass over it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from optim.objective import Array

STRETCHES_A_HALF = 8  # of a path
_FEWEST_ROWS = 3  # in a stretch
_NUMBERS_IN_CACHE = 100_000


@dataclass(frozen=True, eq=False)
class Boxes:
    """The stretches are counted back from the last row, so the first two may overlap."""

    width: int  # rows in a stretch
    first_rows: list[int]
    low: Array  # (stretch, coordinate, run); NaN if the stretch holds one
    high: Array

    @classmethod
    def around(cls, path: Array) -> Boxes:
        """For paths of shape (row, coordinate, run)."""
        width = max(len(path) // (2 * STRETCHES_A_HALF), _FEWEST_ROWS)
        skipped = len(path) % width
        stretches = path[skipped:].reshape(-1, width, *path.shape[1:])
        # A few at a time, so that the second pass finds them in the processor's cache.
        count = max(_NUMBERS_IN_CACHE // stretches[0].size, 1)
        groups = [stretches[first : first + count] for first in range(0, len(stretches), count)]
        sides = [(group.min(axis=1), group.max(axis=1)) for group in [path[None, :width], *groups]]
        low, high = map(np.concatenate, zip(*sides, strict=True))
        return cls(width, [0, *range(skipped, len(path), width)], low, high)

    def size(self, stretches: slice, runs: NDArray[np.intp]) -> Array:
        """For each of `runs`, the longest side of the one box around these stretches."""
        low, high = (side[stretches].take(runs, axis=2) for side in (self.low, self.high))
        return np.asarray((high.max(axis=0) - low.min(axis=0)).max(axis=0))

    def corners(self) -> Array:
        """Four of the box around each whole path, as (coordinate, corner, run)."""
        low, high = self.low.min(axis=0), self.high.max(axis=0)
        corners = np.stack([low, low, high, high], axis=1)
        corners[0, 1], corners[0, 2] = high[0], low[0]
        return corners
