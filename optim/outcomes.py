"""Naming how a run ended."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from optim.objective import Array, Objective

TOLERANCE = 1e-3  # a run has arrived when it stays this near a critical point
PROBE = 24  # unreported steps past the end, which tell resting from passing through
_WINDOWS = 8
_CACHE = (
    60_000  # numbers at a time, so that a large batch is worked on within the processor's cache
)


class Outcome(StrEnum):
    MINIMUM = "minimum"
    SADDLE = "saddle"
    MAXIMUM = "maximum"
    FLAT = "flat"
    DIVERGED = "diverged"
    UNDEFINED = "undefined"
    OSCILLATING = "oscillating"
    UNFINISHED = "unfinished"


def judge(
    objective: Objective, path: Array
) -> tuple[NDArray[np.intp], NDArray[np.str_], NDArray[np.intp]]:
    """Finite rows, outcome and settling step of paths (row, coordinate, run) with their probe."""
    total, last = len(path), len(path) - 1 - PROBE
    rows, settled = np.full(path.shape[2], total), np.full(path.shape[2], -1)
    outcome = np.full(rows.shape, Outcome.UNFINISHED.value, dtype="U11")

    resting = _extent(path[last:]) <= 2 * TOLERANCE
    resting &= np.isfinite(objective.value(path[last]))
    if resting.any():
        kind, centre = objective.classify(path[last][:, resting], TOLERANCE)
        centres = path[last].copy()
        centres[:, resting] = centre
        since = _arrival(path, centres)[resting]
        arrived = (kind != "") & (since <= last)
        (runs,) = np.nonzero(resting)
        outcome[runs[arrived]], settled[runs[arrived]] = kind[arrived], since[arrived]

    (others,) = np.nonzero(settled < 0)
    for first in range(0, len(others), size := max(_CACHE // path[..., 0].size, 1)):
        runs = others[first : first + size]
        own = path.take(runs, axis=2)
        loss = objective.value(own.swapaxes(0, 1))
        finite = np.isfinite(loss) & np.isfinite(own).all(axis=1)
        broken = ~finite.all(axis=0)
        if not broken.all():
            outcome[runs] = _trend(own, loss)
        if broken.any():
            runs = runs[broken]
            rows[runs] = finite[:, broken].argmin(axis=0)
            # A run that would leave the domain only in the probe has not done so yet.
            left = np.where(rows[runs] <= last, Outcome.UNDEFINED.value, Outcome.UNFINISHED.value)
            undefined = _left_domain(objective, path, rows[runs], runs)
            outcome[runs] = np.where(undefined, left, Outcome.DIVERGED.value)
    return np.minimum(rows, last + 1), outcome, settled


def _extent(path: Array) -> Array:
    return np.asarray(np.ptp(path, axis=0).max(axis=0))


def _arrival(path: Array, centres: Array) -> NDArray[np.intp]:
    """The row after the last one that is farther from its centre than the tolerance."""
    since = np.zeros(path.shape[2], dtype=np.intp)
    size = max(_CACHE // path[0].size, 1)
    for end in range(len(path), 0, -size):
        offset = path[max(end - size, 0) : end] - centres
        away = ~(np.einsum("rcn,rcn->rn", offset, offset) <= TOLERANCE**2)
        (news,) = np.nonzero(away.any(axis=0) & (since == 0))
        since[news] = end - away[::-1, news].argmax(axis=0)
        if since.all():
            break
    return since


def _left_domain(
    objective: Objective, path: Array, rows: NDArray[np.intp], runs: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Whether each run broke on something undefined, rather than by overflow."""
    good, bad = path[np.maximum(rows - 1, 0), :, runs].T, path[rows, :, runs].T
    # A NaN step from a modest gradient is 0/0 in the rule, or a look-ahead out of the domain.
    modest = ~(np.abs(objective.gradient(good)) > 1e100).any(axis=0)
    no_step = np.isnan(bad).any(axis=0) & modest & (np.abs(good) < 1e9).all(axis=0)
    finite = np.isfinite(bad).all(axis=0)
    return np.where(finite, objective.outside(bad), objective.outside(good) | no_step)


def _trend(path: Array, loss: Array) -> NDArray[np.str_]:
    """What finite runs that have not settled were doing in their second half."""
    width = max(len(path) // (2 * _WINDOWS), 3)
    windows = loss[-width * _WINDOWS :].reshape(_WINDOWS, width, -1)

    def accelerates(envelope: Array) -> NDArray[np.bool_]:
        rise = np.diff(envelope, axis=0)
        steady = (rise > 1e-9 * np.abs(envelope[1:])).all(axis=0)
        return np.asarray(steady & (rise[-2:].sum(axis=0) > rise[:2].sum(axis=0)))

    distance = np.abs(path[-1] - path[0]).max(axis=0) / (1 + np.abs(path[0]).max(axis=0))
    climbing = accelerates(windows.max(axis=1)) & (windows[-1].max(axis=0) > loss[0])
    falling = accelerates(-windows.min(axis=1)) & (distance > 100)
    lost = (distance > 1e6) & (loss[-1] > loss[0])

    half = width * _WINDOWS // 2
    before, after = path[-2 * half : -half], path[-half:]
    size = _extent(after)
    drift = np.abs(after.mean(axis=0) - before.mean(axis=0)).max(axis=0)
    travelled = np.abs(np.diff(after, axis=0)).max(axis=1).sum(axis=0)
    bouncing = (size > 0.9 * _extent(before)) & (drift < size / 4) & (travelled > 2 * size)
    return np.select(
        [climbing | falling | lost, bouncing & (size > TOLERANCE)],
        [Outcome.DIVERGED.value, Outcome.OSCILLATING.value],
        Outcome.UNFINISHED.value,
    )
