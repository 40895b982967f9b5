"""A visitor's own data: which two columns to fit, and what became of the rest of the file."""

import re
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from descent_lab import engine
from descent_lab.errors import AmbiguityError, InputError, quote, some_of
from descent_lab.language import _
from descent_lab.readers.columns import Column, Doubt, Reading
from descent_lab.readers.table import Table, read_table
from descent_lab.scene.reading import choice, whole
from landscapes.regression import Dataset

Pair = tuple[int, int]  # two columns by their place in the file, from 0

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|nr|no|num|number|code|kode|zip|phone|telp|hp)\.?|(id|kode)[\W_].*|#|n°|nomor|nim|idx|index"
    r"|rows?(.?names?)?|obs|rank|serial|sn|s/n|case|subject|unnamed: 0)|.*[a-z](Id|ID)"
)
_SECONDS_A_ROW = 2e-6  # to pick the rows, and to set up the problem on them
_FEW = 5  # different values
_CLASS = re.compile(r"(?i)y|class|label|target|outcome|result|response|kelas|passed|survived")
_TRAIT = re.compile(r"(?i)sex|gender|jenis kelamin")  # two-valued, but seldom what is predicted


@dataclass(frozen=True, eq=False)
class Upload:
    table: Table

    @property
    def digest(self) -> str:
        return self.table.digest

    @property
    def columns(self) -> list[Column]:
        return self.table.columns

    @cached_property
    def doubts(self) -> list[Doubt]:
        """For each option that the file leaves open, the first cell that depends on it."""
        open_ones = [c.doubt for c in reversed(self.columns) if c.doubt and c.usual is None]
        return list({doubt.option: doubt for doubt in open_ones}.values())

    def place(self, text: str) -> int:
        """A column by its number from 1, or by its name."""
        names = [column.name for column in self.columns]
        text = text.strip()
        if text.isdecimal() and not (text in names and int(text) > len(names)):
            return whole(text, "columns", (1, len(names))) - 1
        return names.index(choice(text, "columns", names))

    def first_choice(self, classes: bool) -> Pair:
        """The first two columns of measurements; with `classes`, one of those and a class."""
        places = sorted(range(len(self.columns)), key=self._unlikeliness.__getitem__)
        two_valued = [place for place in sorted(places) if self._distinct[place] == 2]
        if classes and two_valued:
            last = max(place for place in places if self.columns[place].readings)

            def unlikeliness(place: int) -> tuple[bool, ...]:
                name = self.columns[place].name
                return not _CLASS.fullmatch(name), bool(_TRAIT.fullmatch(name)), place != last

            y = min(two_valued, key=unlikeliness)
            return next((place for place in places if place != y), y), y

        def role(place: int) -> tuple[bool, bool, int]:
            column = self.columns[place]
            return (
                column.name.lower() != "x" and column.kind != "date",
                column.name.lower() == "y",
                place,
            )

        x, y = sorted((places * 2)[:2], key=role)
        return x, y

    @cached_property
    def _distinct(self) -> list[int]:
        """How many different values each column has."""

        def count(column: Column) -> int:
            values = column.values[~self.table.is_total] if column.readings else np.empty(0)
            return len(np.unique(values[np.isfinite(values)]))

        return list(map(count, self.columns))

    @cached_property
    def _unlikeliness(self) -> list[tuple[bool, ...]]:
        """For each column, the reasons against fitting it, the weightiest first."""
        names = {column.name.lower() for column in self.columns}
        return [
            (
                not column.readings,
                distinct < 2,
                column.kind == "number" and self._is_identifier(place),
                not (column.name.lower() in ("x", "y") and {"x", "y"} <= names),
                distinct == 2,
                column.kind == "date",
                distinct <= min(_FEW, len(self.table.lines) / 3),  # a category in numbers
            )
            for place, (column, distinct) in enumerate(
                zip(self.columns, self._distinct, strict=True)
            )
        ]

    def _is_identifier(self, place: int) -> bool:
        column = self.columns[place]
        values = column.values[np.isfinite(column.values) & ~self.table.is_total]
        if re.match(r"0\d{4}", self.table.preview[0][place]):  # no amount begins like that
            return True
        if self.table.named[place]:
            return bool(_IDENTIFIER.fullmatch(column.name)) and not (values % 1).any()
        # pandas and R save the row numbers as a first column with no name.
        return place == 0 and (any(self.table.named) or bool((np.diff(values) == 1).all()))

    def dataset(self, pair: Pair, spelling: Mapping[str, str]) -> Dataset:
        x, y = (self._reading(self.columns[place], spelling) for place in pair)
        return _dataset(weakref.ref(self.table), x, y, pair)

    def _reading(self, column: Column, spelling: Mapping[str, str]) -> Reading:
        if not column.readings:
            raise InputError(
                _(
                    "Two columns of numbers, dates or two labels are needed, and {name} holds "
                    "none of those.",
                    name=quote(column.name),
                )
            )
        if not (doubt := column.doubt):
            return column.readings[""]
        key = spelling[doubt.option] if spelling[doubt.option] in column.readings else column.usual
        if key is None:
            one, other = doubt.meanings.values()
            message = _(
                "Line {line}: {text} could be {one} or {other}. Choose one.",
                line=self.table.lines[doubt.row],
                text=quote(doubt.cell),
                one=one,
                other=other,
            )
            raise AmbiguityError(message, doubt.option, list(doubt.meanings))
        return column.readings[key]


@engine.remembered(lambda _source, x, *_rest: _SECONDS_A_ROW * len(x.values))
def _dataset(source: weakref.ref[Table], x: Reading, y: Reading, pair: Pair) -> Dataset:
    """The same object each time, because results are remembered by it.

    Remembering it must not keep the file's other columns alive, hence the weak reference.
    """
    table = source()
    assert table
    complete = np.isfinite(x.values) & np.isfinite(y.values)
    kept = complete & ~table.is_total
    if kept.sum() < 2:
        raise InputError(_("The data needs at least two rows with both numbers."))
    return Dataset(
        x.values[kept],
        y.values[kept],
        names=(x.label, y.label),
        tag=f"{table.digest}:{pair[0] + 1},{pair[1] + 1}",
        left_out=tuple(table.lines[~complete & ~table.is_total].tolist()),
    )


def read_upload(contents: bytes) -> Upload:
    return Upload(read_table(contents))


def data_words(upload: Upload, data: Dataset, pair: tuple[int, ...]) -> list[str]:
    """What is being fitted, and everything in the file that is not."""
    table, (x, y) = upload.table, map(quote, data.names)
    words = [_("{count} rows, with x from {x} and y from {y}.", count=len(data.x), x=x, y=y)]
    if any(table.columns[place].kind == "date" for place in pair):
        words.append(_("Dates count in days."))
    if table.sheet:
        words.append(_("They are from the sheet {name}.", name=quote(table.sheet)))
    for message, lines in (
        (
            _("Rows left out for an unreadable or missing value: {count} (line {lines})."),
            data.left_out,
        ),
        (_("Rows left out as totals: {count} (line {lines})."), table.lines[table.is_total]),
        (_("Rows left out for having too many cells: {count} (line {lines})."), table.overlong),
    ):
        if len(lines):
            words.append(message.format(count=len(lines), lines=some_of(list(map(str, lines[:9])))))
    if unread := [quote(column.name) for column in table.columns if column.kind == "text"]:
        words.append(
            _("Columns that could not be read as numbers: {names}.", names=some_of(unread))
        )
    if table.header_is_short:
        words.append(_("The header is shorter than the rows, so it names only the first columns."))
    if table.has_more_columns:
        words.append(_("Only the first {most} columns were read.", most=len(table.columns)))
    return words
