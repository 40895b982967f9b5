"""Where each run of a swarm is at each step, and how that is made small enough to send."""

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.experiments import paths
from descent_lab.experiments.cost import batch_seconds, batch_work
from descent_lab.figures.arrays import Json
from descent_lab.scene.model import Run, Setup
from landscapes.arrays import Array, View
from optim import Outcome

MOST_BYTES = 300_000  # of positions, whatever the scene
TRAIL = 3  # frames behind each dot
_MOST_RUNS, _FEWEST_RUNS = 2000, 100
_MOST_WORK = 6e8  # in the units of `batch_work`; a dearer run gets a smaller swarm
_MOST_NUMBERS = 2_000_000  # of the paths that are held at once
# The first that fits is sent. The last always does: 2000 runs × 2 axes × 36 frames × 2 bytes.
_FRAMES = (144, 72, 36)
_GRAIN = 2000  # places across the view's longer side, which is finer than its pixels
_GONE = 2**15 - 1  # the place of a run that has ended, or is too far away to count
# Multiples of these fill a square evenly, without the rows of a grid. They are 1/ρ and 1/ρ², where
# ρ³ = ρ + 1.
_EVEN_STRIDES = np.array([[0.7548776662], [0.5698402910]])


@dataclass(frozen=True, eq=False)
class Flight:
    steps: NDArray[np.intp]  # of each frame
    places: NDArray[np.int16]  # (frame, axis, run), in grains from the view's lower left corner
    view: View
    arrivals: int

    @cached_property
    def squeezed(self) -> bytes:
        """As moves from frame to frame, most of them tiny. They wrap as 16-bit numbers do."""
        moves = np.diff(self.places, axis=0, prepend=np.zeros_like(self.places[:1]))
        return zlib.compress(moves.astype("<i2").tobytes(), 1)

    @property
    def grain(self) -> float:
        return _grain(self.view)

    @property
    def count(self) -> int:
        return int(self.places.shape[2])

    def points(self) -> Array:
        corner = np.array(self.view[::2])[:, None]
        points: Array = corner + self.grain * self.places
        return np.where(self.places == _GONE, np.nan, points)


def _grain(view: View) -> float:
    return max(view[1] - view[0], view[3] - view[2]) / _GRAIN


def _count(setup: Setup, run: Run) -> int:
    affordable = int(_MOST_WORK / batch_work(setup, run, 1)) // _FEWEST_RUNS * _FEWEST_RUNS
    return min(max(affordable, _FEWEST_RUNS), _MOST_RUNS)


def starts_in(view: View, count: int) -> Array:
    low, high = (np.array(bounds, dtype=float)[:, None] for bounds in (view[::2], view[1::2]))
    return np.asarray(low + (high - low) * ((0.5 + _EVEN_STRIDES * np.arange(1, count + 1)) % 1))


def _frame_steps(steps: int, frames: int) -> NDArray[np.intp]:
    """Every step at first, when the runs move most, and then ever fewer."""
    frame = np.arange(min(frames, steps + 1))
    return np.asarray(frame + (steps - frame[-1]) * (frame / frame[-1]) ** 4, dtype=np.intp)


@engine.remembered(lambda setup, run, _view: batch_seconds(setup, run, _count(setup, run)))
@np.errstate(all="ignore")
def flight(setup: Setup, run: Run, view: View) -> Flight:
    starts, corner = starts_in(view, _count(setup, run)), np.array(view[::2])[:, None]
    choices = [_frame_steps(setup.steps, frames) for frames in _FRAMES]
    kept = np.unique(np.concatenate(choices))
    size = max(_MOST_NUMBERS // (2 * setup.steps), 1)
    blocks, arrivals = [], 0
    for first in range(0, starts.shape[1], size):
        batch = paths.batch(setup, run, starts[:, first : first + size])
        places = np.rint((batch.path[kept] - corner) / _grain(view))
        is_seen = (np.abs(places) < _GONE).all(axis=1) & (kept[:, None] < batch.rows)
        blocks.append(np.where(is_seen[:, None], places, _GONE).astype(np.int16))
        arrivals += int((batch.outcome == Outcome.MINIMUM).sum())
    every = np.concatenate(blocks, axis=2)
    flights = (
        Flight(steps, every[np.searchsorted(kept, steps)], view, arrivals) for steps in choices
    )
    return next(each for each in flights if len(each.squeezed) <= MOST_BYTES)


def flight_part(setup: Setup, run: Run, view: View) -> Json:
    found = flight(setup, run, view)
    return {
        "moves": {"dtype": "u1", "bdata": base64.b64encode(found.squeezed).decode()},
        "steps": found.steps.tolist(),
        "count": found.count,
        "corner": view[::2],
        "grain": found.grain,
        "gone": _GONE,
        "trail": TRAIL,
    }
