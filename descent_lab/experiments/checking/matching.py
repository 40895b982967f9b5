"""Which of the printed numbers are the path: the reading that follows the true one longest."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from descent_lab import engine
from descent_lab.errors import InputError
from descent_lab.experiments.checking.reference import Reference, Steps
from descent_lab.language import _
from descent_lab.readers.printed import PrintedPath
from descent_lab.readers.printed.grids import Grid, Guesswork
from descent_lab.readers.printed.labels import is_part_of_a_name, named_pair
from descent_lab.readers.printed.precision import loose_slack, slack
from landscapes.landscape import Array

_MOST_STRAY_ROWS = 4  # above the path, that look just like its rows
_FIRST_LOOK = 8  # steps; each further look is this many times as long
_MOST_TWINS = 3  # columns that begin with the same number
INTERVALS = (5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000)


@dataclass(frozen=True)
class Choice:
    """What the student has said about their table. Anything left at None is worked out."""

    grid: int | None = None
    x: int | None = None
    y: int | None = None
    counter: int | None = None  # −1 for none


@dataclass(frozen=True, eq=False)
class Reading:
    """Two columns of a table as the path, and the step that each row stands for."""

    source: int  # the table's place among those of the printed path
    grid: Grid  # the rows of it that are compared
    columns: tuple[int, int]
    counter: int | None
    steps: Steps
    named: bool = False  # its columns bear the variables' names
    interval: int = 1  # the steps from row to row, where no column counts them
    strays: int = 0  # rows skipped at the top
    beyond: int = 0  # rows past the last step that can be checked

    @cached_property
    def points(self) -> Array:
        return self.grid.tokens.values[self.grid.cells[:, self.columns]]

    @cached_property
    def slack(self) -> Array:
        return slack(self.grid.tokens, self.grid.cells[:, self.columns])

    def until(self, end: int) -> Reading:
        return replace(self, grid=self.grid.rows(0, end), steps=self.steps[:end])


@dataclass(frozen=True, eq=False)
class Match:
    reading: Reading
    agreed: int  # rows, from the first on

    @property
    def is_whole(self) -> bool:
        return self.agreed == len(self.reading.steps)

    @property
    def progress(self) -> int:
        """The rows that agree, other than the start."""
        return int((self.reading.steps[: self.agreed] > 0).sum())


def compare(reading: Reading, reference: Reference) -> Match:
    horizon = _FIRST_LOOK
    while True:
        rows = max(int(np.searchsorted(reading.steps, horizon, side="right")), 1)
        found = reference.agrees(reading.steps[:rows], reading.points[:rows], reading.slack[:rows])
        good = found[:, 0, 0] & found[:, 1, 1]
        if not good.all():
            agreed = int(good.argmin())
            ended = reading.counter is None and _has_ended(reading, agreed)
            return Match(reading.until(agreed) if ended else reading, agreed)
        if rows >= len(reading.steps):
            return Match(reading, len(reading.steps))
        horizon *= _FIRST_LOOK


def _has_ended(reading: Reading, row: int) -> bool:
    """Whether this row is no step: it repeats the result at the end, or begins another run."""
    if row < 2:
        return False
    points, room = reading.points, reading.slack[row - 1] + reading.slack[row]
    if row == len(points) - 1 and (np.abs(points[row] - points[row - 1]) <= room).all():
        return True
    gaps = np.diff(reading.grid.lines[:, 0])
    to_first, to_previous = (np.hypot(*(points[row] - points[other])) for other in (0, row - 1))
    return bool(gaps[row - 1] > gaps[: row - 1].max() and to_first < to_previous / 2)


def best_match(
    printed: PrintedPath, reference: Reference, choice: Choice, intervals: Sequence[int] = (1,)
) -> Match:
    """Where nothing agrees at all, the reading that a person would most likely take."""
    matches: list[Match] = []
    grids = candidate_grids(printed, choice)
    # There are many ways to fold lines, and no need for them once two steps agree, or names do.
    for folded in (False, True):
        matches += [
            match
            for source, grid in grids
            if (grid.guesswork == Guesswork.FOLDED) == folded
            for numbered in _numberings(source, grid, reference.last_step, choice, intervals)
            for match in _matches(numbered, reference, choice)
        ]
        longest = max((match.progress for match in matches), default=0)
        if longest > 1 or any(
            match.reading.named and len(match.reading.steps) > 2 for match in matches
        ):
            break
    if not matches:
        raise InputError(_("None of these steps lies within the scene’s."))

    def merit(match: Match) -> tuple[float, ...]:
        reading = match.reading
        first = reference.points(reading.steps[:1])[0]
        distance = np.fmin(math.dist(reading.points[0], first), np.inf)  # NaN is the farthest
        return (
            # Names win, unless other numbers are the path and these never move with it.
            reading.named and (match.progress > 0 or not longest),
            match.progress,
            len(reading.steps) > 1,
            match.agreed > 0,
            -reading.grid.guesswork,
            -reading.strays,
            reading.counter is not None,
            len(reading.steps),
            # Of the points before and after each update, only the latter show the last step.
            reading.steps[-1] if match.agreed else -abs(reading.steps[0] - _stated_step(reading)),
            -distance,
            reading.columns[1] == reading.columns[0] + 1,
        )

    return max(matches, key=merit)


def _stated_step(reading: Reading) -> int:
    """Of a first row that matches nothing. It is then no start, so it is at least step 1."""
    stated = 0 if reading.counter is None else reading.grid.rows(0, 1).values[0, reading.counter]
    return max(int(stated), 1)


def sparse_match(
    printed: PrintedPath, reference: Reference, like: Reading, intervals: Sequence[int]
) -> Match | None:
    """For a program that prints every so many steps, and does not say which."""
    choice = Choice(like.source, counter=-1)
    match = best_match(printed, reference, choice, intervals)
    moved = match.reading.points[match.reading.steps > 0][:2]
    convincing = match.is_whole and match.progress > 1 and (moved[0] != moved[1]).any()
    return match if convincing else None


def candidate_grids(printed: PrintedPath, choice: Choice) -> list[tuple[int, Grid]]:
    grids = list(enumerate(printed.grids))
    if choice.grid is not None:
        return [grids[choice.grid]]
    # A closing line may well be right after a wrong path, so it never stands in for a table.
    tables = [(n, grid) for n, grid in grids if len(grid) > 1]
    has_table = any(
        grid.guesswork == Guesswork.NONE and len(_free_columns(grid)) > 1 for _n, grid in tables
    )
    return tables if has_table else grids


def _free_columns(grid: Grid) -> list[int]:
    """Those that neither count nor belong to a name."""
    counters = grid.counters if len(grid) > 1 else []
    columns = range(grid.cells.shape[1])
    return [c for c in columns if c not in counters and not is_part_of_a_name(grid, c)]


def _numberings(
    source: int, grid: Grid, last_step: int, choice: Choice, intervals: Sequence[int]
) -> Iterator[Reading]:
    """Each way to number the rows. The columns of the path are still to be chosen."""

    def numbered(steps: Steps, counter: int | None, interval: int, strays: int) -> list[Reading]:
        rows = int(np.searchsorted(steps, last_step, side="right"))
        if not rows or steps[0] < 0:
            return []
        kept, beyond = grid.rows(strays, strays + rows), len(steps) - rows
        reading = Reading(source, kept, (0, 1), counter, steps[:rows])
        return [replace(reading, interval=interval, strays=strays, beyond=beyond)]

    # The first row may be the start or step 1, whatever the student's loop called it.
    for counter in grid.counters if grid.cells.shape[1] > 2 else ():
        if choice.counter in (None, counter):
            for shift in (0, 1, -1):
                yield from numbered(grid.values[:, counter].astype(np.intp) + shift, counter, 1, 0)
    may_have_strays = not (grid.counters or grid.guesswork) and len(grid) > 2 * _MOST_STRAY_ROWS
    for strays in range(1 + _MOST_STRAY_ROWS if may_have_strays else min(2, len(grid))):
        for interval in intervals if choice.counter in (None, -1) else ():
            for first in dict.fromkeys((0, 1, interval)):
                steps = first + interval * np.arange(len(grid) - strays)
                yield from numbered(steps, None, interval, strays)


def _matches(numbered: Reading, reference: Reference, choice: Choice) -> Iterator[Match]:
    """With the columns that agree in the first row, and with the likeliest ones."""
    engine.checkpoint()
    grid = numbered.grid
    fits = reference.agrees(
        numbered.steps[:1], grid.rows(0, 1).values, loose_slack(grid.tokens, grid.cells[:1])
    )[0]
    # Many columns may equal a start such as (0, 0), so the second row narrows them down.
    narrowed = fits
    if fits.sum(axis=0).max() > _MOST_TWINS and len(grid) > 1:
        second = loose_slack(grid.tokens, grid.cells[1:2])
        narrowed = fits & reference.agrees(numbered.steps[1:2], grid.rows(1, 2).values, second)[0]
    xs, ys = (np.flatnonzero(a if a.any() else b) for a, b in zip(narrowed.T, fits.T, strict=True))
    pairs = [(x, y) for x in xs[:_MOST_TWINS].tolist() for y in ys[:_MOST_TWINS].tolist()]
    variables = reference.setup.landscape.formula.variables
    is_plain = not (numbered.strays or grid.guesswork == Guesswork.FOLDED)
    named = named_pair(grid, variables) if pairs or is_plain else None
    if not numbered.strays:
        pairs.append(_nearest_pair(numbered, reference))
    # Columns that call each other's variable their own are a mistake, not another reading.
    pairs = [pair for pair in pairs if pair[::-1] != named]
    if choice.x is not None and choice.y is not None:
        pairs, named = [(choice.x, choice.y)], None
    for x, y in dict.fromkeys([*pairs, named] if named else pairs):
        if choice.x is not None or (x != y and numbered.counter not in (x, y)):
            reading = replace(numbered, columns=(x, y), named=(x, y) == named)
            hopeful = fits[x, 0] and fits[y, 1]
            yield compare(reading, reference) if hopeful else Match(reading, 0)


def _nearest_pair(numbered: Reading, reference: Reference) -> tuple[int, int]:
    """The neighbouring columns whose first row is nearest to where it should be."""
    free = _free_columns(numbered.grid)
    free = free if len(free) > 1 else list(range(numbered.grid.cells.shape[1]))[-2:]
    row, (x, y) = numbered.grid.rows(0, 1).values[0, free], reference.points(numbered.steps[:1])[0]
    place = int(np.fmin(np.hypot(row[:-1] - x, row[1:] - y), np.inf).argmin())
    return free[place], free[place + 1]
