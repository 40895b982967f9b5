"""Naming how a run ended. Every test compares the run with itself, so none depends on units."""

from collections.abc import Iterator
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from optim.algebra import FLAT_SHARE
from optim.boxes import Boxes
from optim.objective import Array, Objective
from optim.trends import Trends

TOLERANCE = 1e-3  # a run has arrived when it stays within this share of the way that it came
PROBE = 24  # unreported steps past the end, which tell resting from passing through
_FINEST_SHARE = 1e-11  # of a point's coordinates; any closer is lost in their rounding
_ANY_RADIUS = 1e-9  # for a run that stays at the origin, and so gives no hint of a scale
_NUMBERS_AT_ONCE = 1_000_000  # of the paths that are copied out of a large batch
_SQUARE_OVERFLOWS = 1e150

Runs = NDArray[np.intp]


class Outcome(StrEnum):
    MINIMUM = "minimum"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    FLAT = "flat"
    DIVERGED = "diverged"
    UNDEFINED = "undefined"
    OSCILLATING = "oscillating"
    UNFINISHED = "unfinished"
    SINGULAR = "singular"


def arrival_radius(start: Array, end: Array) -> Array:
    """How near a critical point a run has to stay. Coordinates are on the first axis."""
    way, size = np.abs(end - start).max(axis=0), np.abs(end).max(axis=0)
    radius = np.maximum(TOLERANCE * way, _FINEST_SHARE * size)
    return np.where(radius == 0, _ANY_RADIUS, radius)


def judge(
    objective: Objective, path: Array, *, divides_by_curvature: bool
) -> tuple[Runs, NDArray[np.str_], Runs]:
    """Finite rows, outcome and settling step of paths (row, coordinate, run) with their probe."""
    last, boxes = len(path) - 1 - PROBE, Boxes.around(path)
    rows = _finite_rows(objective, path, boxes)
    whole, settled = rows == len(path), np.full(len(rows), -1)
    outcome = np.full(len(rows), Outcome.UNFINISHED.value, dtype="U11")

    radius = arrival_radius(path[0], path[last])
    resting = whole & (np.ptp(path[last:], axis=0).max(axis=0) <= 2 * radius)
    if resting.any():
        resting &= np.abs(objective.value(path[last])) < _SQUARE_OVERFLOWS
        kind, centre = objective.classify(path[last][:, resting], radius[resting])
        centres = path[last].copy()
        centres[:, resting] = centre
        since = _arrival(path, boxes, centres, radius, resting)[resting]
        arrived = (kind != "") & (since <= last)
        (runs,) = np.nonzero(resting)
        outcome[runs[arrived]], settled[runs[arrived]] = kind[arrived], since[arrived]

    for runs in _in_blocks(whole & (settled < 0), path):
        outcome[runs] = _trend(Trends(objective, path, boxes, runs), radius[runs])
    for runs in _in_blocks(~whole, path):
        # A run that would leave the domain only in the probe has not done so yet.
        left = np.where(rows[runs] <= last, Outcome.UNDEFINED.value, Outcome.UNFINISHED.value)
        undefined = _left_domain(objective, path, rows[runs], runs)
        outcome[runs] = np.where(undefined, left, Outcome.DIVERGED.value)
    if divides_by_curvature:
        for runs in _in_blocks((settled < 0) & (outcome != Outcome.UNDEFINED), path):
            stopped = _lacks_curvature(objective, path, rows[runs], runs)
            outcome[runs[stopped]] = Outcome.SINGULAR.value
    return np.minimum(rows, last + 1), outcome, settled


def _in_blocks(wanted: NDArray[np.bool_], path: Array) -> Iterator[Runs]:
    (runs,) = np.nonzero(wanted)
    size = max(_NUMBERS_AT_ONCE // (path.shape[0] * path.shape[1]), 1)
    return (runs[first : first + size] for first in range(0, len(runs), size))


def _finite_rows(objective: Objective, path: Array, boxes: Boxes) -> Runs:
    """For each run, how many rows come before the first whose point or loss is not finite."""
    rows = np.full(path.shape[2], len(path))
    doubtful = np.ones(len(rows), dtype=bool)
    if objective.is_total:
        # Then only an overflow ends a run, and a loss that is modest all around it does not.
        corners = boxes.corners()
        modest = (np.abs(objective.value(corners)) < _SQUARE_OVERFLOWS) & np.isfinite(corners)
        doubtful[modest.all(axis=(0, 1))] = False
    for runs in _in_blocks(doubtful, path):
        own = path.take(runs, axis=2)
        finite = np.isfinite(objective.value(own.swapaxes(0, 1))) & np.isfinite(own).all(axis=1)
        rows[runs] = np.where(finite.all(axis=0), len(path), finite.argmin(axis=0))
    return rows


def _arrival(
    path: Array, boxes: Boxes, centres: Array, radius: Array, wanted: NDArray[np.bool_]
) -> Runs:
    """For each wanted run, the row after the last one that lies outside its radius."""
    since, searching = np.zeros(path.shape[2], dtype=np.intp), wanted.copy()
    corner = np.maximum(boxes.high - centres, centres - boxes.low)
    sticks_out = ~((corner * corner).sum(axis=1) <= radius**2) & wanted
    for stretch in np.flatnonzero(sticks_out.any(axis=1))[::-1]:
        first = boxes.first_rows[stretch]
        end, (runs,) = first + boxes.width, np.nonzero(searching & sticks_out[stretch])
        offset = path[first:end].take(runs, axis=2) - centres.take(runs, axis=1)
        away = ~((offset * offset).sum(axis=1) <= radius[runs] ** 2)
        has_left = away.any(axis=0)
        since[runs[has_left]] = end - away[::-1, has_left].argmax(axis=0)
        searching[runs[has_left]] = False
        if not searching.any():
            break
    return since


def _left_domain(objective: Objective, path: Array, rows: Runs, runs: Runs) -> NDArray[np.bool_]:
    """Whether each run broke on something undefined, rather than by overflow."""
    good, bad = path[np.maximum(rows - 1, 0), :, runs].T, path[rows, :, runs].T
    # A NaN step from a modest gradient is 0/0 in the rule, or a look-ahead out of the domain.
    modest = ~(np.abs(objective.gradient(good)) > 1e100).any(axis=0)
    no_step = np.isnan(bad).any(axis=0) & modest & (np.abs(good) < 1e18).all(axis=0)
    finite = np.isfinite(bad).all(axis=0)
    return np.where(finite, objective.outside(bad), objective.outside(good) | no_step)


def _lacks_curvature(
    objective: Objective, path: Array, rows: Runs, runs: Runs
) -> NDArray[np.bool_]:
    """Whether a Hessian that is singular, or nearly, is what stopped each run.

    With little curvature, one step leaps from calm ground to overflow. With none, there is no step.
    """
    start, second, end = (path[row][:, runs] for row in (0, 1, -1))
    final_loss = objective.value(path[np.maximum(rows - 1, 0), :, runs].T)
    calm = (final_loss <= objective.value(start)) & (np.abs(final_loss) < _SQUARE_OVERFLOWS)
    leapt = (rows > 0) & (rows <= len(path) - 1 - PROBE) & calm
    stuck = (second == start).all(axis=0)
    if stuck.any():
        hessians = np.nan_to_num(np.moveaxis(objective.hessian(end[:, stuck]), -1, 0))
        stuck[stuck] = np.linalg.matrix_rank(hessians, rtol=FLAT_SHARE) < path.shape[1]
    return np.asarray(leapt | stuck)


def _trend(trends: Trends, radius: Array) -> NDArray[np.str_]:
    """What finite runs that have not settled were doing in their second half."""
    bouncing = trends.bounces(radius)
    overflowing = np.abs(trends.last_loss) > _SQUARE_OVERFLOWS
    diverging = trends.climbs() | trends.runs_downhill() | (trends.is_thrown_off() & ~bouncing)
    diverging &= trends.objective.region is None
    otherwise = np.where(bouncing, Outcome.OSCILLATING.value, Outcome.UNFINISHED.value)
    return np.where(overflowing | diverging, Outcome.DIVERGED.value, otherwise)
