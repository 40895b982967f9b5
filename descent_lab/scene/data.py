"""A visitor's own data set, for the problems that fit one."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from descent_lab.language import _
from descent_lab.scene.reading import InputError, choice, quote, whole
from descent_lab.scene.tables import Table, read_table
from landscapes.landscape import Array
from landscapes.problems.regression import Dataset

MOST_ROWS = 200_000
LARGEST = 20_000_000  # characters


@dataclass(frozen=True, eq=False)
class Upload:
    """The numeric columns of a file. A missing value is NaN."""

    digest: str
    names: list[str]
    columns: dict[int, Array]  # by their place in the file, from 0
    lines: Array
    _chosen: dict[tuple[int, int], Dataset] = field(default_factory=dict)

    def place(self, text: str) -> int:
        """A column by its name, or by its number from 1."""
        if text.strip().isdecimal():
            index = whole(text, "columns", (1, len(self.names))) - 1
        else:
            index = self.names.index(choice(text, "columns", self.names))
        if index not in self.columns:
            raise InputError(
                _("columns: {name} does not hold numbers.", name=quote(self.names[index]))
            )
        return index

    def dataset(self, pair: tuple[int, int] | None = None) -> Dataset:
        """The same object each time, because results are cached by it."""
        first, second = pair or list(self.columns)[:2]
        if (first, second) not in self._chosen:
            x, y = self.columns[first], self.columns[second]
            whole_rows = np.isfinite(x) & np.isfinite(y)
            if whole_rows.sum() < 2:
                raise InputError(_("The data needs at least two rows with both numbers."))
            self._chosen[first, second] = Dataset(
                x[whole_rows], y[whole_rows], (self.names[first], self.names[second]),
                f"{self.digest}:{first + 1},{second + 1}",
                tuple(self.lines[~whole_rows].astype(int).tolist()),
            )  # fmt: skip
        return self._chosen[first, second]


def read_upload(text: str) -> Upload:
    if len(text) > LARGEST:
        raise InputError(_("A file can be at most {most} MB.", most=LARGEST // 10**6))
    table = read_table(text, MOST_ROWS)
    columns = {index: _numbers(table, index) for index in table.numeric_columns()[:30]}
    # pandas and R save the row numbers as a first column with no name.
    if len(columns) > 2 and 0 in columns and not table.header[0] and any(table.header):
        del columns[0]
    if len(columns) < 2:
        raise InputError(_("Two columns of numbers, x and y, are needed."))
    names = [" ".join(name.split())[:40] or str(i + 1) for i, name in enumerate(table.header)]
    digest = hashlib.sha256(np.array(list(columns.values())).tobytes()).hexdigest()[:8]
    return Upload(digest, names, columns, np.array(table.lines, dtype=float))


def _numbers(table: Table, index: int) -> Array:
    return np.array(list(map(_number, table.column(index))))


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def data_words(data: Dataset) -> str:
    x, y = map(quote, data.names)
    words = _("{count} rows, with x from {x} and y from {y}.", count=len(data.x), x=x, y=y)
    if data.left_out:
        lines = ", ".join(map(str, data.left_out[:8])) + ", …" * (len(data.left_out) > 8)
        words += " " + _(
            "Rows left out for a missing value: {count} (line {lines}).",
            count=len(data.left_out), lines=lines,
        )  # fmt: skip
    return words
