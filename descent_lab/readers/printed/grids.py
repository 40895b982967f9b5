"""The tables that printed numbers can be arranged in."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.readers.printed.tokens import CLOSING, NEW_LINE, NUMBER, OPENING, Tokens
from landscapes.landscape import Array

Cells = NDArray[np.intp]  # (row, column): places in the list of numbers
Shape = tuple[str, ...]  # a record's words, with # for each number
Record = tuple[int, int]  # its first number, and how many it has

_MOST_SHAPES = 12  # the commonest ones; other lines are remarks
_MOST_COLUMNS = 40
_MOST_LINES_A_STEP = 6
_MOST_RUNS = 8  # that are printed one after the other
_FEWEST_GUESSED_ROWS = 3


class Guesswork(IntEnum):
    """How far a table is from what the text plainly shows."""

    NONE = 0  # lines of one shape, or a repeated block of lines
    LOOSE = 1  # lines whose shapes differ a little, or only some of the lines
    FOLDED = 2  # several alike lines taken for one step, or rows taken for columns


@dataclass(frozen=True, eq=False)
class Grid:
    tokens: Tokens
    cells: Cells
    guesswork: Guesswork = Guesswork.NONE

    def __len__(self) -> int:
        return len(self.cells)

    # A long path has dozens of grids, so these two are looked up each time and not kept.
    @property
    def values(self) -> Array:
        return self.tokens.values[self.cells]

    @property
    def lines(self) -> NDArray[np.intp]:
        return self.tokens.lines[self.cells]

    @cached_property
    def counters(self) -> list[int]:
        """The columns that could be the step: whole numbers that rise."""
        values = self.values
        with np.errstate(invalid="ignore"):
            whole = ((values % 1 == 0) & (values >= 0) & (values < 2**31)).all(axis=0)
            return np.flatnonzero(whole & (np.diff(values, axis=0) > 0).all(axis=0)).tolist()

    def rows(self, first: int, end: int | None = None) -> Grid:
        kept = self.cells[first:end]
        return self if len(kept) == len(self) else replace(self, cells=kept)


def arrange(tokens: Tokens) -> list[Grid]:
    """Every different table of at least two columns, the plainest first."""
    groupings = [_records(tokens, by_brackets=False)]
    if CLOSING in tokens.stream:
        groupings.append(_records(tokens, by_brackets=True))
    grids = [grid for records in groupings for grid in _grids(tokens, records)]
    grids += [run for grid in grids for run in _runs(grid)]
    different: dict[tuple[int, bytes], Grid] = {}
    for grid in sorted(grids, key=lambda grid: grid.guesswork):
        enough = len(grid) >= (_FEWEST_GUESSED_ROWS if grid.guesswork == Guesswork.LOOSE else 1)
        if enough and 2 <= grid.cells.shape[1] <= _MOST_COLUMNS:
            different.setdefault((len(grid), grid.cells.tobytes()), grid)
    return list(different.values())


def _records(tokens: Tokens, by_brackets: bool) -> dict[Shape, list[Record]]:
    """A record is a line. By brackets, it ends with each closing one, and may span lines."""
    records: dict[Shape, list[Record]] = defaultdict(list)
    shape: list[str] = []
    first, count, in_brackets = 0, 0, False
    for token in chain(tokens.stream, [""]):
        if token in (OPENING, CLOSING):
            in_brackets = by_brackets and token == OPENING
        if (
            not token
            or (token == NEW_LINE and not in_brackets)
            or (by_brackets and token == CLOSING)
        ):
            if any(tokens.numbers[first : first + count]):
                records[tuple(shape)].append((first, count))
            shape, first, count = [], first + count, 0
        elif token not in (OPENING, CLOSING, NEW_LINE):
            shape.append(token)
            count += token == NUMBER
    return records


def _cells(records: list[Record], width: int) -> Cells:
    firsts = [first for first, _count in records]
    return np.asarray(np.add.outer(firsts, np.arange(width)))


def _grids(tokens: Tokens, records: dict[Shape, list[Record]]) -> Iterator[Grid]:
    common = sorted(records, key=lambda shape: -len(records[shape]) * shape.count(NUMBER))
    plain = {s: _cells(records[s], s.count(NUMBER)) for s in common[:_MOST_SHAPES]}
    every = sorted(chain.from_iterable(records.values()))
    for shape, cells in plain.items():
        engine.checkpoint()
        width = cells.shape[1]
        for before in (False, True):
            yield Grid(tokens, _joined(cells, list(plain.values()), before=before))
        yield (grid := Grid(tokens, cells))

        # Some lines may go on further than others, or say the same in other words.
        longer = sorted(
            r for other, own in records.items() if other[: len(shape)] == shape for r in own
        )
        alike = [record for record in every if record[1] == width]
        for loose in (longer, alike):
            yield Grid(tokens, _cells(loose, width), Guesswork.LOOSE)

        if width >= _FEWEST_GUESSED_ROWS and len(alike) <= _MOST_LINES_A_STEP:
            yield Grid(tokens, _cells(alike, width).T, Guesswork.FOLDED)  # all xs, then all ys
        # Folding lines that count their steps would skip some, and a slip with them.
        if len(cells) == 1 or not grid.counters:
            yield from _folded(tokens, cells.T if len(cells) == 1 else cells)


def _joined(anchor: Cells, others: list[Cells], *, before: bool) -> Cells:
    """Each row, with the records that come after every one of the rows, or before every one."""
    parts = [anchor]
    for other in others:
        if other is anchor or len(anchor) == 1:
            continue
        following = np.searchsorted(other[:, 0], anchor[:, 0])
        counts = np.diff(following, prepend=0) if before else np.diff(following, append=len(other))
        for n in range(min(int(counts.min()), _MOST_LINES_A_STEP)):
            parts.append(other[following - 1 - n if before else following + n])
    return np.hstack(sorted(parts, key=lambda part: part[0, 0]))


def _folded(tokens: Tokens, cells: Cells) -> Iterator[Grid]:
    for period in range(2, _MOST_LINES_A_STEP + 1):
        for skipped in range(period):
            if (rows := (len(cells) - skipped) // period) > 1:
                kept = cells[skipped : skipped + rows * period]
                yield Grid(tokens, kept.reshape(rows, -1), Guesswork.FOLDED)


def _runs(grid: Grid) -> Iterator[Grid]:
    """Several runs in one output: the step starts again, or a heading comes between them."""
    if len(grid) < 3 or grid.counters or grid.guesswork != Guesswork.NONE:
        return
    values = grid.values[:, :_MOST_COLUMNS]
    with np.errstate(invalid="ignore"):
        whole = values[:, (values % 1 == 0).all(axis=0)]
    gaps = np.diff(grid.lines[:, 0])
    cuts = [(falls, Guesswork.NONE) for falls in (np.diff(whole, axis=0) <= 0).T]
    for ends, guesswork in [*cuts, (gaps > np.median(gaps), Guesswork.LOOSE)]:
        if 0 < ends.sum() <= min(_MOST_RUNS, len(grid) / 3):
            for first, end in pairwise([0, *(np.flatnonzero(ends) + 1).tolist(), len(grid)]):
                if end - first > 1:
                    yield replace(grid.rows(first, end), guesswork=guesswork)
