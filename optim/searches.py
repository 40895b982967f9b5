"""Line searches: how far to go along a direction. The batch is on the last axes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from optim.algebra import dot
from optim.objective import Array, Function

USUAL_SUFFICIENT, USUAL_SHRINK = 1e-4, 0.5  # c and ρ of Nocedal and Wright
_SHORTEST = 2.0**-31  # of α; backtracking gives up below that
_AT_ONCE, _MOST_ROUNDS = 8, 26  # enough to get there with ρ = 0.9

_FIRST_TRIAL = 1e-3  # of θ's size; at the origin, of 1
_GROWTH = 3.0  # at most, from one trial to the next, so that the walk leaps over no hill
_MOST_TRIALS = 100
_TRUSTED_SECANTS = 6  # in a bracket. After those, as at a kink, every other trial halves it
_SETTLED = 1e-8  # of the step and of the first slope; the secant's next trial is then exact
_ROUNDING = 4 * float(np.finfo(float).eps)
_NO_RISE = 1e-12  # of the loss


def backtrack(
    loss: Function, theta: Array, g: Array, d: Array, alpha: Any, sufficient: Any, shrink: Any
) -> Array:
    """The first a of α, ρα, ρ²α, … that meets Armijo's condition, or 0 if none does."""
    here, slope = loss(theta), dot(g, d)
    found, waiting = np.zeros(here.shape), slope < 0
    factors, first = np.full((_AT_ONCE, *here.shape), shrink), 1.0
    for _round in range(_MOST_ROUNDS):
        if not waiting.any():
            break
        factors[0] = first
        shares = np.multiply.accumulate(factors)
        trials, first = alpha * shares, shares[-1] * factors[-1]
        good = loss(theta[:, None] + trials * d[:, None]) <= here + sufficient * trials * slope
        good &= shares >= _SHORTEST
        found = np.where(waiting, np.where(good, trials, 0).max(axis=0), found)
        waiting = waiting & ~good.any(axis=0) & (first >= _SHORTEST)
    return found


def argmin(loss: Function, gradient: Function, theta: Array, d: Array) -> Any:
    """The a ≥ 0 at which the loss along θ + ad stops falling."""
    size, length = np.abs(theta).max(axis=0), np.abs(d).max(axis=0)
    found = _walk(
        lambda a: dot(gradient(theta + a * d), d),
        first=_FIRST_TRIAL * np.where(size > 0, size, 1.0) / length,
        grain=_ROUNDING * size / length,
    )
    # Only the slope guided the walk, so it may have stepped over a narrow ridge.
    here = loss(theta)
    has_risen = ~(loss(theta + found * d) <= here + _NO_RISE * np.abs(here))
    if not (has_risen & (found > 0)).any():
        return found
    shorter = backtrack(loss, theta, gradient(theta), d, found, USUAL_SUFFICIENT, USUAL_SHRINK)
    return np.where(has_risen, shorter, found)


def _walk(slope_at: Callable[[Any], Any], first: Any, grain: Any) -> Any:
    """The secant method on the slope, kept within a bracket as soon as there is one.

    `grain` is the change in a that is lost in the rounding of θ. One run is computed on numbers,
    which is several times quicker, and rounds as a batch does.
    """
    where: Any = np.where if np.ndim(first) else _where
    is_any: Callable[[Any], Any] = np.any if np.ndim(first) else bool
    low, high = 0 * grain, 0 * grain + math.inf
    first_slope = slope_at(low)
    before, slope_before, trial, secants = low, first_slope, first, 0
    found, waiting = np.zeros(np.shape(first))[()], first_slope < 0
    for number in range(_MOST_TRIALS):
        if not is_any(waiting):
            break
        slope = slope_at(trial)
        falls = slope < 0  # where it is undefined, the walk has gone too far
        low, high = where(falls, trial, low), where(falls, high, trial)
        secants = secants + (high < math.inf)
        guess = trial - slope * ((trial - before) / (slope - slope_before))
        change = abs(guess - trial)
        is_exact = (change <= _SETTLED * trial) & (abs(slope) <= -_SETTLED * first_slope)
        is_exact |= (change <= grain) & (abs(slope_before) <= -first_slope / _SETTLED)
        is_closed = high - low <= grain + _ROUNDING * low
        found = where(waiting, where(is_exact, guess, where(slope == 0, trial, low)), found)
        waiting = where(is_exact | is_closed | (slope == 0), False, waiting)

        farthest = where(high < math.inf, high, _GROWTH * low)
        is_trusted = (low < guess) & (guess < farthest)
        is_trusted &= (secants <= _TRUSTED_SECANTS) | (number % 2 == 0)
        otherwise = where(high < math.inf, (low + high) / 2, farthest)
        before, slope_before, trial = trial, slope, where(is_trusted, guess, otherwise)
    return found


def _where(condition: Any, if_true: Any, otherwise: Any) -> Any:
    return if_true if condition else otherwise
