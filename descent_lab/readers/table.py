"""A data file, read whole. Which of its columns to fit is a later choice."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from descent_lab import engine
from descent_lab.errors import shorten
from descent_lab.readers.columns import (
    Column,
    date_column,
    label_column,
    number_column,
    numbers_in,
    sample_of,
)
from descent_lab.readers.dates import are_run_together
from descent_lab.readers.layout import Layout, find_layout
from descent_lab.readers.rows import SAMPLE, split_text
from descent_lab.readers.text import decode, refuse_large
from descent_lab.readers.workbook import is_workbook, split_workbook
from landscapes.landscape import Array

_BYTES_A_SECOND = 5e6
_TOTAL = re.compile(
    r"(?i)(grand |sub ?-?)?(totals?|totale|totaal|sum|summe|gesamt|jumlah|average|avg|mean|median"
    r"|rata-rata|mittelwert|std\.? ?(dev\.?)?|st\.? ?dev|standard deviation|sd|variance|count"
    r"|max|maximum|min|minimum)[:.]?( \(.*\))?"
)
_MOST_TOTALS = 0.25  # of the rows; more often than that, the word is a category
_FEWEST_SUMMED = 3  # rows; with fewer, a sum is as likely to be chance
_MOST_HASHED = 30  # columns


@dataclass(frozen=True, eq=False)
class Table:
    digest: str  # what a link calls the file
    columns: list[Column]
    named: list[bool]  # whether the header gave each its name
    lines: NDArray[np.int32]  # where each row stands in the file
    is_total: NDArray[np.bool_]
    preview: list[list[str]]
    overlong: list[int]
    header_is_short: bool
    has_more_columns: bool
    sheet: str


def read_table(contents: bytes) -> Table:
    refuse_large(contents)
    engine.admit(len(contents) / _BYTES_A_SECOND)
    file = split_workbook(contents) if is_workbook(contents) else split_text(decode(contents))
    layout = find_layout(file)
    names = [shorten(" ".join(name.split())) or str(i + 1) for i, name in enumerate(layout.header)]

    def each_column() -> Iterator[list[str]]:
        for place in range(len(names)):
            engine.checkpoint()
            yield layout.column(place)

    samples = list(map(sample_of, each_column()))
    numbers = list(map(numbers_in, samples))
    marks = {number.decimal_mark for sample in numbers for number in sample} - {""}
    measured: list[Column | None] = []
    plain: dict[int, Array] = {}
    for place, (name, cells) in enumerate(zip(names, each_column(), strict=True)):
        if not numbers[place]:
            measured.append(date_column(name, cells, samples[place]))
            continue
        measured.append(column := number_column(name, cells, numbers[place], marks, file.separator))
        if _is_plain(column, cells):
            plain[place] = column.values
        if are_run_together(samples[place]):
            measured[-1] = date_column(name, cells, samples[place])
    is_total = _totals(layout, [c for c in measured if c and c.kind == "number"])

    # A total's or a footnote's words must not count as a third label.
    is_data = np.zeros(len(is_total), dtype=bool)
    for found in filter(None, measured):
        is_data |= np.isfinite(found.values) & ~is_total
    return Table(
        digest=_digest(contents, plain, layout.header),
        columns=[c or _words(names[i], layout.column(i), is_data) for i, c in enumerate(measured)],
        named=list(map(bool, layout.header)),
        lines=np.array(layout.lines, dtype=np.int32),
        is_total=is_total,
        preview=[list(map(shorten, row)) for row in layout.preview],
        overlong=layout.overlong,
        header_is_short=layout.header_is_short,
        has_more_columns=layout.has_more_columns,
        sheet=file.sheet,
    )


def _words(name: str, cells: Sequence[str], is_data: NDArray[np.bool_]) -> Column:
    kept = [cell if wanted else "" for cell, wanted in zip(cells, is_data.tolist(), strict=True)]
    return label_column(name, kept) or Column(name, "text" if any(cells) else "empty")


def _totals(layout: Layout, amounts: list[Column]) -> NDArray[np.bool_]:
    """Rows that sum up the others: by their name and their place, or by their numbers."""
    first_columns = [layout.column(place) for place in range(min(len(layout.header), 2))]
    has_numbers = np.zeros(len(layout.lines), dtype=bool)
    for column in amounts:
        has_numbers |= np.isfinite(column.values)

    found = np.zeros_like(has_numbers)
    for cells in first_columns:
        counts = {word: count for word, count in Counter(cells).items() if _TOTAL.fullmatch(word)}
        named = np.array([cell in counts for cell in cells])
        # Max may be a student, and Total a company. Subtotals recur, and the rest stand last.
        others = np.flatnonzero(has_numbers & ~named)
        found[others.max(initial=0) :] |= named[others.max(initial=0) :]
        recurring = {
            w
            for w, n in counts.items()
            if 1 < n <= _MOST_TOTALS * len(cells) and "total" in w.lower()
        }
        found |= np.array([cell in recurring for cell in cells])

    (rows,) = np.nonzero(has_numbers & ~found)
    for order in (rows, rows[::-1]) if len(rows) > _FEWEST_SUMMED else ():
        given = [c.values for c in amounts if np.isfinite(c.values[order[-1]])]
        # One column can add up by chance, so it takes two, or a row that looks different.
        labels = [cells[order[-1]] for cells in first_columns]
        stands_out = len(given) > 1 or not all(labels) or any(map(_TOTAL.fullmatch, labels))
        found[order[-1]] = stands_out and all(_ends_in_its_sum(values[order]) for values in given)
    return found


@np.errstate(all="ignore")
def _ends_in_its_sum(values: Array) -> bool:
    # Zeros and a single one add up too, and are no total.
    parts = np.nan_to_num(values[:-1])
    return int(np.count_nonzero(parts)) >= _FEWEST_SUMMED and math.isclose(parts.sum(), values[-1])


def _is_plain(column: Column, cells: list[str]) -> bool:
    """Whether most of its filled cells are numbers without a unit."""
    every = max(len(cells) // SAMPLE, 1)
    nans = sum(cell.lower() == "nan" for cell in cells[::every])
    numbers = int(np.isfinite(column.values[::every]).sum()) + nans
    return not column.unit and 2 * numbers > sum(map(bool, cells[::every]))


def _digest(contents: bytes, plain: dict[int, Array], header: list[str]) -> str:
    """Of the columns of plain numbers, so that a file keeps its name however it is saved again.

    Links of version 1 hold this, so what goes into it must not change.
    """
    places = list(plain)[:_MOST_HASHED]
    if len(places) > 2 and places[0] == 0 and not header[0] and any(header):
        del places[0]  # row numbers
    digest = hashlib.sha256(b"" if len(places) > 1 else contents)
    for place in places:
        digest.update(plain[place].tobytes())
    return digest.hexdigest()[:8]
