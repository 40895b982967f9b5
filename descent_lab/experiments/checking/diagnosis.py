"""Naming what went wrong in a path that differs from the true one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Literal

import numpy as np

from descent_lab.experiments.checking.matching import Choice, Match, Reading, best_match, compare
from descent_lab.experiments.checking.reference import Reference, Steps
from descent_lab.experiments.paths import training
from descent_lab.readers.printed import PrintedPath
from landscapes.landscape import Array
from optim.mistakes import Mistake, miswritten, with_scaled_gradient

_CONVINCING_ROWS = 4
_DECAYS = (0.9, 0.99, 0.999, 0.95, 0.8, 0.5)
_GUARDS = (1e-8, 1e-7, 1e-6, 1e-10, 1e-5)
_FACTOR_ROWS, _FACTOR_STEPS = 3, 500  # from which a factor is estimated; each trial takes them all
_FACTOR_DECADES, _FACTOR_TRIALS, _FACTOR_ROUNDS = 4, 81, 6
_ABOUT = 0.02  # how nearly a printed gradient has to match, as it may have few digits


@dataclass(frozen=True)
class Factor:
    """Every step is as if α were this many times what it is."""

    size: float
    culprit: Literal["alpha", "gradient", "either"]


def mistakes_that_fit(
    printed: PrintedPath, match: Match, reference: Reference, choice: Choice
) -> list[tuple[Mistake, Reading]]:
    """The known mistakes that give every row, each with the reading in which it does."""
    found = []
    for mistake, optimizer in miswritten(reference.run.optimizer):
        variant = reference.of(optimizer)
        # Once a step has agreed, the reading is beyond doubt.
        reading = match.reading
        other = (
            compare(reading, variant) if match.progress else best_match(printed, variant, choice)
        )
        covers = len(other.reading.steps) >= min(len(reading.steps), _CONVINCING_ROWS)
        fits = (
            other.is_whole and other.progress and covers and other.reading.strays <= reading.strays
        )
        if fits and not (
            _is_vague(other.reading, variant) or compare(other.reading, reference).is_whole
        ):
            found.append((mistake, other.reading))
    return found


def _is_vague(reading: Reading, variant: Reference) -> bool:
    """A rule that is chaotic from its first printed step would fit any path."""
    return bool(variant.is_chaotic(reading.steps[reading.steps > 0][:1]).all())


def mistakes_not_ruled_out(reading: Reading, reference: Reference) -> Iterator[Mistake]:
    """For a path that agrees: those that would print the same digits, though not the same path."""
    for mistake, optimizer in miswritten(reference.run.optimizer):
        other = reference.of(optimizer)
        if compare(reading, other).agreed == len(reading.steps) and not _is_vague(reading, other):
            points = other.points(reading.steps)
            same = reference.agrees(reading.steps, points, np.zeros_like(points))
            if not (same[:, 0, 0] & same[:, 1, 1]).all():
                yield mistake


def repeats_one_point(reading: Reading, reference: Reference) -> Literal["start", "last", ""]:
    """Every row is the same if θ is never updated, or if a list holds one array many times."""
    points, slack = reading.points[-1:], reading.slack[-1:]
    if len(reading.points) < 3 or not (reading.points[1:] == points).all():
        return ""

    def is_at(step: int) -> bool:
        fits = reference.agrees(np.array([min(step, reference.last_step)]), points, slack)
        return bool(fits[0, 0, 0] and fits[0, 1, 1])

    last = int(reading.steps[-1])
    return "start" if is_at(0) else "last" if any(map(is_at, (last - 1, last, last + 1))) else ""


def is_swapped(reading: Reading, reference: Reference) -> bool:
    for shift in (0, -1) if reading.steps[0] else (0,):
        other = replace(reading, columns=reading.columns[::-1], steps=reading.steps + shift)
        if reading.named and compare(other, reference).progress:
            return True
    return False


def other_knob(reading: Reading, reference: Reference) -> tuple[str, float] | None:
    """A knob other than α, and another of its usual values that gives every row."""
    for knob in reference.run.optimizer.knobs:
        usual = _DECAYS if knob.scale == "decay" else _GUARDS if knob.advanced else ()
        for value in usual:
            other = reference.having(knob.name, value)
            if other.run != reference.run and compare(reading, other).is_whole:
                return knob.name, value
    return None


def wrong_factor(reading: Reading, reference: Reference) -> tuple[Factor, Reading] | None:
    """Whether some other α gives every row. The rows may also be numbered one too early."""
    name, alpha = reference.run.optimizer.rate_knob, reference.run.alpha
    if not name:
        return None
    for shift in (0, 1):
        shifted = replace(reading, steps=reading.steps + shift)
        if _early_rows(shifted).size < 2 or shifted.steps[-1] > reference.last_step:
            continue
        for size in _round_numbers(_best_factor(shifted, reference), alpha):
            if size != 1 and compare(shifted, reference.having(name, size * alpha)).is_whole:
                return Factor(size, _culprit(shifted, reference, size)), shifted
    return None


def _early_rows(reading: Reading) -> Steps:
    return np.flatnonzero((reading.steps > 0) & (reading.steps <= _FACTOR_STEPS))


def _best_factor(reading: Reading, reference: Reference) -> float:
    """By ever finer grids over its logarithm."""
    setup, run = reference.setup, reference.run
    rows = _early_rows(reading)
    steps, points = reading.steps[rows[:_FACTOR_ROWS]], reading.points[rows[:_FACTOR_ROWS]]
    starts = np.repeat(np.array(setup.start, dtype=float)[:, None], _FACTOR_TRIALS, axis=1)
    centre, reach = 0.0, float(_FACTOR_DECADES)
    for _round in range(_FACTOR_ROUNDS):
        powers = centre + np.linspace(-reach, reach, _FACTOR_TRIALS)
        taken = training(setup, run, {run.optimizer.rate_knob: run.alpha * 10**powers}).iterate(
            starts
        )
        path = np.array([step.after["theta"] for step in islice(taken, steps[-1])])
        misfit = ((path[steps - 1] - points[..., None]) ** 2).sum(axis=(0, 1))
        centre = powers[np.nan_to_num(misfit, nan=np.inf).argmin()]
        reach *= 2 / (_FACTOR_TRIALS - 1)
    return float(10**centre)


def _round_numbers(size: float, alpha: float) -> list[float]:
    """Factors near this one that a person might have caused, the roundest first."""
    near = [float(Fraction(size).limit_denominator(12)), 1 / max(round(1 / size), 1)]
    for digits in (1, 2, 3, 5):
        near += [float(f"{size:.{digits}g}"), float(f"{size * alpha:.{digits}g}") / (alpha or 1)]
    return [factor for factor in dict.fromkeys([*near, size]) if abs(factor / size - 1) < 0.1]


def _culprit(
    reading: Reading, reference: Reference, size: float
) -> Literal["alpha", "gradient", "either"]:
    scaled = reference.of(with_scaled_gradient(reference.run.optimizer, size))
    if not compare(reading, scaled).is_whole:
        return "alpha"  # an adaptive rule ignores the gradient's size
    if _prints_gradient(reading, reference, size):
        return "gradient"
    return "alpha" if _prints_gradient(reading, reference, 1) else "either"


def _prints_gradient(reading: Reading, reference: Reference, size: float) -> bool:
    """Whether two columns are this multiple of ∇L, at their row's point or at the one before."""
    slopes = size * reference.setup.landscape.gradient(reading.points[: 1 + _FACTOR_ROWS].T)
    others = np.delete(reading.grid.values[1 : 1 + _FACTOR_ROWS], reading.columns, axis=1)

    def is_printed(part: Array) -> bool:
        return bool(np.isclose(others, part[:, None], rtol=_ABOUT, atol=0).all(axis=0).any())

    return any(all(map(is_printed, own)) for own in (slopes[:, 1:], slopes[:, :-1]))
