"""Where a loss turns along a line: a formula in one variable, or the boundary of a region."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from landscapes.arrays import Array

Along = Callable[[Array], Array]  # from places on the line to the loss there, or to its slope

ROUGHLY, EXACTLY = 12, 56  # halvings of an interval, before a last step along the secant
_TOUCHES_ZERO = 0.01  # of the slope at the ends of an interval
_BESIDE = 1e-6  # of a cell
_BOTTOMLESS = 0.3  # of the fall from the cell's edge, if that much is still to come from so near


def kinds_between(
    slope: Along, low: Array, high: Array, halvings: int = ROUGHLY
) -> tuple[NDArray[np.str_], Array]:
    """The kind ("" for none) and place of a critical point in each interval. Kinks count."""
    middle = (low + high) / 2
    before, within, after = slope(np.array([low, middle, high]))
    # The lowest point of the parabola through those three tells x³ from a mere slope.
    bend = before - 2 * within + after
    offset = np.nan_to_num((before - after) / (2 * bend), posinf=2, neginf=2)
    least = within - bend * offset**2 / 2
    steepest = np.maximum(np.abs(before), np.abs(after))
    pauses = (np.abs(offset) <= 1) & (np.abs(least) <= _TOUCHES_ZERO * steepest)
    kinds = np.select(
        [
            (before < 0) & (after > 0),
            (before > 0) & (after < 0),
            (before == 0) | (after == 0),
            pauses,
        ],
        ["minimum", "maximum", "flat", "saddle"],
        "",
    )
    places = np.where(kinds == "saddle", middle + offset * (high - middle), middle)
    if (turns := np.sign(before) * np.sign(after) < 0).any():
        places[turns] = _root(slope, low[turns], high[turns], halvings)
    return kinds, places


def _root(slope: Along, low: Array, high: Array, halvings: int) -> Array:
    sign = np.sign(slope(low))
    for _halving in range(halvings):
        middle = (low + high) / 2
        is_beyond = sign * slope(middle) > 0
        low, high = np.where(is_beyond, middle, low), np.where(is_beyond, high, middle)
    before, after = slope(np.array([low, high]))
    return np.asarray(low + np.nan_to_num(before / (before - after)) * (high - low))


def turning_points(loss: Along, slope: Along, grid: Array) -> tuple[NDArray[np.str_], Array]:
    """The minima and maxima that a rising grid can tell apart. A pole is neither."""
    slopes = slope(grid)
    grid, signs = grid[slopes != 0], np.sign(slopes[slopes != 0])
    (cells,) = np.nonzero(signs[:-1] * signs[1:] < 0)
    low, high = grid[cells], grid[cells + 1]
    kinds, places = kinds_between(slope, low, high, EXACTLY)
    edge = np.where(places - low > high - places, low, high)
    there, beside, away = loss(places + np.array([[0], [_BESIDE], [1]]) * (edge - places))
    is_real = np.isfinite(there) & (np.abs(there - beside) <= _BOTTOMLESS * np.abs(away - beside))
    return kinds[is_real], places[is_real]
