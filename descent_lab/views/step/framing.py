"""How much ground a close-up shows, and the step at which the view opens."""

import numpy as np

from descent_lab.experiments.paths import anatomy, trace
from descent_lab.scene.model import Run, Setup
from landscapes import Region
from landscapes.landscape import Array

_ROOM = 0.7  # half the close-up's side, in widths of what it has to hold
_FINEST_SHARE = 1e-11  # of the coordinates; any closer, and only their rounding would show
_BOUNDARY_REACH, _BOUNDARY_POINTS = 3, 33  # halves of a side, each way; and samples
_EARLY_STEPS = 30  # later on, there is seldom any motion left to see on the map
_WORTH_SEEING = ("projection", "penalty", "momentum")  # beside the gradient, the best first
_IN_LINE = 0.1  # what parts are worth that lie on one line, beside those that do not
_PATIENCE = 0.99  # of a step's worth, for each step that comes before it


@np.errstate(all="ignore")
def _square(setup: Setup, run: Run) -> tuple[Array, Array]:
    """For each step, the centre of a square that holds its arrows, and half its side."""
    found = anatomy(setup, run)
    origin = found.before["theta"]
    tips = origin + np.cumsum([*found.parts.values()], axis=0)
    corners = np.array([origin, found.at, found.at + found.parts["gradient"], *tips])
    low, high = corners.min(axis=0), corners.max(axis=0)
    centre = (low + high) / 2
    finest = _FINEST_SHARE * np.abs(centre).max(axis=0) + 1e-300
    half = np.maximum(_ROOM * (high - low).max(axis=0), finest)
    has_ended = np.arange(len(half)) >= len(trace(setup, run).path) - 1
    return centre, np.where(has_ended, np.nan, half)


def frames(setup: Setup, run: Run, beside: tuple[Run, ...]) -> tuple[Array, Array]:
    """The same, but as large as the largest of these runs needs."""
    centre, half = _square(setup, run)
    return centre, np.fmax.reduce([half, *(_square(setup, other)[1] for other in beside)])


def boundary_near(region: Region, centres: Array, halves: Array) -> Array:
    """The stretch of it that each close-up may show, as (axis, step, corner)."""
    reach = np.minimum(_BOUNDARY_REACH * halves, region.perimeter / 2)[:, None]
    middle = region.nearest_way(centres)[:, None]
    laps = region.perimeter * np.array([[-1], [0], [1]])
    corners = np.clip((region.ways_to_corners[:-1] + laps).ravel(), middle - reach, middle + reach)
    ways = np.hstack([middle + reach * np.linspace(-1, 1, _BOUNDARY_POINTS), corners])
    return region.boundary(np.sort(ways, axis=1))[0]


@np.errstate(all="ignore")
def clearest_step(setup: Setup, runs: tuple[Run, ...]) -> int:
    """The early step at which the part that is hardest to make out is easiest to."""
    worth = (
        np.min([_clearness(setup, run) for run in runs], axis=0) / frames(setup, runs[0], runs)[1]
    )
    early = np.nan_to_num(worth[:_EARLY_STEPS], posinf=0)
    return int(np.argmax(early * _PATIENCE ** np.arange(len(early)))) + 1


def _clearness(setup: Setup, run: Run) -> Array:
    """The length of a lone arrow, or else the height of the triangle that two parts make."""
    parts = anatomy(setup, run).parts
    gradient = parts["gradient"]
    others = [parts[name] for name in _WORTH_SEEING if name in parts and parts[name].any()]
    if not others:
        return np.asarray(np.hypot(*gradient))
    other = others[0]
    lengths = np.array([np.hypot(*side) for side in (other, gradient, other + gradient)])
    height = np.abs(other[0] * gradient[1] - other[1] * gradient[0]) / lengths.max(axis=0)
    return np.asarray(height + _IN_LINE * lengths.min(axis=0))
