"""How one run would end for every setting of its knobs, or from every start."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import optim
from descent_lab import engine
from descent_lab.experiments import paths
from descent_lab.experiments.cost import batch_seconds, batch_work
from descent_lab.language import _
from descent_lab.scene import InputError, Scene
from descent_lab.scene.model import Run, Setup
from descent_lab.scene.stops import stops
from landscapes import CriticalPoint, View
from landscapes.landscape import Array
from optim.outcomes import PROBE

MOST_WORK = 2e10  # in the units of `batch_work`: some ten seconds
_SAME_MINIMUM = 10  # arrival radii; on a kink, neither point is known exactly
# Runs at a time: enough for NumPy to work at full speed, and few enough for the processor's cache.
_MOST_AT_ONCE = 8192
_MOST_NUMBERS = 9_000_000  # of their paths: 72 MB. The page asks for smaller pieces than that.


@dataclass(frozen=True, eq=False)
class Ends:
    """One entry for each run of a batch."""

    outcome: NDArray[np.str_]
    steps: NDArray[np.intp]  # to reach a minimum, or -1
    point: Array  # the last that is finite
    radius: Array  # within which each counts as having arrived
    loss: Array
    way: Array  # from the start to that point
    has_fallen: NDArray[np.bool_]  # below the loss at its start


def refuse_excess(amount: float) -> None:
    if amount > MOST_WORK:
        raise InputError(
            _(
                "That is {times} times the limit on work. Ask for fewer cells or steps.",
                times=f"{amount / MOST_WORK:.2g}",
            )
        )


def survey(setup: Setup, run: Run, starts: Array, varied: Mapping[str, Array]) -> Ends:
    """Runs from `starts`, of shape (coordinates, n), with knobs of shape (n,) for its own."""
    count = starts.shape[1]
    refuse_excess(batch_work(setup, run, count))
    engine.admit(batch_seconds(setup, run, count))
    size = min(max(_MOST_NUMBERS // ((setup.steps + 1 + PROBE) * len(starts)), 1), _MOST_AT_ONCE)

    def block(cut: slice) -> tuple[NDArray[np.str_], NDArray[np.intp], Array]:
        knobs = {name: values[cut] for name, values in varied.items()}
        batch = paths.batch(setup, run, starts[:, cut], knobs)
        last_rows = np.maximum(batch.rows - 1, 0)[None, None]
        return batch.outcome, batch.settled, np.take_along_axis(batch.path, last_rows, axis=0)[0]

    blocks = [block(slice(first, first + size)) for first in range(0, count, size)]
    outcome, settled, point = (np.concatenate(part, -1) for part in zip(*blocks, strict=True))
    with np.errstate(all="ignore"):
        loss, radius = setup.landscape.value(point), optim.arrival_radius(starts, point)
        way, has_fallen = point - starts, loss < setup.landscape.value(starts)
    steps = np.where(outcome == optim.Outcome.MINIMUM, settled, -1)
    return Ends(outcome, steps, point, radius, loss, way, has_fallen)


def rates(setup: Setup, run: Run, axes: Mapping[str, Sequence[float]]) -> Ends:
    """Every combination of the knob values, with the first knob changing fastest."""
    grids = [grid.ravel() for grid in np.meshgrid(*axes.values())]
    count = math.prod(map(len, axes.values()))
    starts = np.repeat(np.array(setup.start, dtype=float)[:, None], count, axis=1)
    return survey(setup, run, starts, dict(zip(axes, grids, strict=True)))


def basins(setup: Setup, run: Run, x: Sequence[float], y: Sequence[float]) -> Ends:
    """For one variable, y holds any one number."""
    starts = np.array(np.meshgrid(x, y), dtype=float).reshape(2, -1)
    return survey(setup, run, starts[: setup.landscape.size], {})


@engine.remembered()  # so that the keys of a map's tiles share one copy
def cell_centres(view: View, size: int) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Rounded, so that the link of a clicked cell is short and still gives exactly its run."""

    def centres(low: float, high: float) -> tuple[float, ...]:
        width = (high - low) / size
        digits = 2 - int(np.floor(np.log10(width)))
        return tuple(round(low + (cell + 0.5) * width, digits) for cell in range(size))

    return centres(*view[:2]), centres(*view[2:])


@np.errstate(all="ignore")
def nearest_minimum(ends: Ends, known: Sequence[CriticalPoint]) -> tuple[NDArray[np.intp], Array]:
    """For each run, the place in `known` of the minimum nearest to its end, and how far that is."""
    found, nearest = np.full(len(ends.steps), -1), np.full(len(ends.steps), np.inf)
    for index, point in enumerate(known):
        offsets = np.abs(ends.point - point.coordinates(len(ends.point))[:, None])
        distance = np.hypot.reduce(offsets, axis=0)
        found[distance < nearest] = index
        nearest = np.fmin(nearest, distance)
    return found, nearest


def which_minimum(ends: Ends, known: Sequence[CriticalPoint]) -> NDArray[np.intp]:
    """For each run, the place in `known` of the minimum that it reached, or -1."""
    found, distance = nearest_minimum(ends, known)
    return np.where((ends.steps >= 0) & (distance < _SAME_MINIMUM * ends.radius), found, -1)


def rate_axes(scene: Scene, run: Run, wanted: Sequence[str]) -> dict[str, tuple[float, ...]]:
    """The one or two knobs that the map varies, at values that their sliders can take."""
    knobs = {knob.name: knob for knob in run.optimizer.knobs}
    usual = [name for name, knob in knobs.items() if not knob.advanced][:2] or list(knobs)[:1]
    names = wanted if wanted and knobs.keys() >= set(wanted) else usual
    suited = Run.suited(run.optimizer, scene.landscape).alpha
    axes = {}
    for name in names:
        values = stops(scene, knobs[name])
        if name == run.optimizer.rate_knob:
            axes[name] = tuple(value for value in values if suited / 100 <= value <= suited * 30)
        else:
            axes[name] = values[:: max(len(values) // 56, 1)]
    return axes
