"""Naming how a run ended. Every test compares the run with itself, so none depends on units."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from optim.algebra import FLAT_SHARE
from optim.objective import Array, Objective
from optim.trends import Trends

TOLERANCE = 1e-3  # a run has arrived when it stays within this share of the way that it came
PROBE = 24  # unreported steps past the end, which tell resting from passing through
_FINEST_SHARE = 1e-11  # of a point's coordinates; any closer is lost in their rounding
_ANY_RADIUS = 1e-9  # for a run that stays at the origin, and so gives no hint of a scale
_NUMBERS_AT_ONCE = 250_000  # so that a large batch is worked on within the processor's cache
_FEWEST_ROWS_AT_ONCE = 16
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
    total, last = len(path), len(path) - 1 - PROBE
    rows, settled = np.full(path.shape[2], total), np.full(path.shape[2], -1)
    outcome = np.full(rows.shape, Outcome.UNFINISHED.value, dtype="U11")

    radius = arrival_radius(path[0], path[last])
    resting = np.ptp(path[last:], axis=0).max(axis=0) <= 2 * radius
    resting &= np.abs(objective.value(path[last])) < _SQUARE_OVERFLOWS
    if resting.any():
        kind, centre = objective.classify(path[last][:, resting], radius[resting])
        centres = path[last].copy()
        centres[:, resting] = centre
        since = _arrival(path, centres, radius, resting)[resting]
        arrived = (kind != "") & (since <= last)
        (runs,) = np.nonzero(resting)
        outcome[runs[arrived]], settled[runs[arrived]] = kind[arrived], since[arrived]

    (others,) = np.nonzero(settled < 0)
    for first in range(0, len(others), size := max(_NUMBERS_AT_ONCE // path[..., 0].size, 1)):
        runs = others[first : first + size]
        own = path.take(runs, axis=2)
        loss = objective.value(own.swapaxes(0, 1))
        finite = np.isfinite(loss) & np.isfinite(own).all(axis=1)
        broken = ~finite.all(axis=0)
        if not broken.all():
            outcome[runs] = _trend(Trends(objective, own, loss), radius[runs])
        if broken.any():
            ended = runs[broken]
            rows[ended] = finite[:, broken].argmin(axis=0)
            # A run that would leave the domain only in the probe has not done so yet.
            left = np.where(rows[ended] <= last, Outcome.UNDEFINED.value, Outcome.UNFINISHED.value)
            undefined = _left_domain(objective, path, rows[ended], ended)
            outcome[ended] = np.where(undefined, left, Outcome.DIVERGED.value)
        if divides_by_curvature:
            stopped = _lacks_curvature(objective, own, loss, rows[runs])
            outcome[runs[stopped & (outcome[runs] != Outcome.UNDEFINED)]] = Outcome.SINGULAR.value
    return np.minimum(rows, last + 1), outcome, settled


def _arrival(path: Array, centres: Array, radius: Array, wanted: NDArray[np.bool_]) -> Runs:
    """For each wanted run, the row after the last one that lies outside its radius."""
    since, searching = np.zeros(path.shape[2], dtype=np.intp), wanted.copy()
    size = max(_NUMBERS_AT_ONCE // path[0].size, _FEWEST_ROWS_AT_ONCE)
    for end in range(len(path), 0, -size):
        rows = path[max(end - size, 0) : end]
        # A box around these rows is quick to find, and mostly shows that none has left.
        corner = np.maximum(rows.max(axis=0) - centres, centres - rows.min(axis=0))
        (runs,) = np.nonzero(searching & ~((corner * corner).sum(axis=0) <= radius**2))
        offset = rows[..., runs] - centres[:, runs]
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
    objective: Objective, path: Array, loss: Array, rows: Runs
) -> NDArray[np.bool_]:
    """Whether a Hessian that is singular, or nearly, is what stopped each run.

    With little curvature, one step leaps from calm ground to overflow. With none, there is no step.
    """
    runs, last = np.arange(len(rows)), np.maximum(rows - 1, 0)
    calm = (loss[last, runs] <= loss[0]) & (np.abs(loss[last, runs]) < _SQUARE_OVERFLOWS)
    leapt = (rows > 0) & (rows <= len(path) - 1 - PROBE) & calm
    stuck = (path[1] == path[0]).all(axis=0)
    if stuck.any():
        hessians = np.nan_to_num(np.moveaxis(objective.hessian(path[-1][:, stuck]), -1, 0))
        stuck[stuck] = np.linalg.matrix_rank(hessians, rtol=FLAT_SHARE) < path.shape[1]
    return np.asarray(leapt | stuck)


def _trend(trends: Trends, radius: Array) -> NDArray[np.str_]:
    """What finite runs that have not settled were doing in their second half."""
    bouncing = trends.bounces(radius)
    overflowing = np.abs(trends.loss[-1]) > _SQUARE_OVERFLOWS
    diverging = trends.climbs() | trends.runs_downhill() | (trends.is_thrown_off() & ~bouncing)
    return np.select(
        [overflowing | diverging, bouncing],
        [Outcome.DIVERGED.value, Outcome.OSCILLATING.value],
        Outcome.UNFINISHED.value,
    )
