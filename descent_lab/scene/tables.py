"""Tables of numbers as spreadsheets save them: any usual separator, decimal mark and preamble."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from descent_lab.language import _
from descent_lab.scene.reading import InputError, quote

_SIGNS = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\ufeff": "", "’": "'"})
_SIGNS |= str.maketrans(dict(zip("０１２３４５６７８９．－", "0123456789.-", strict=True)))
_NUMERIC = re.compile(
    r"[+-]?(?:\d+(?:[ '.,]\d{3})*(?:[.,]\d+|\.)?|[.,]\d+)(?:[eE][+-]?\d+)?|[+-]?(?i:nan|inf)", re.A
)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # a thousand and more, or a few?
_ERROR = re.compile(r"#[A-Z]+[/!?]")  # as a spreadsheet shows one: #DIV/0!, #N/A
# An accountant's negative number, (1.5) or 1.5-, as a whole cell.
_OWED = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
_MARKED = re.compile(r"\d[, ']\d|\.\d+\.|(?<!\d),\d")
_GROUPED = re.compile(r"\d[. ']\d|,\d+,")
_SAMPLE = 200


@dataclass(frozen=True)
class Table:
    """Cells that are numbers are in Python's spelling, with all the digits that were written."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]  # where each row stands in the file

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def numeric_columns(self) -> list[int]:
        sample = self.rows[:: max(len(self.rows) // _SAMPLE, 1)]
        filled = ([row[i] for row in sample if row[i]] for i in range(len(self.header)))
        return [i for i, cells in enumerate(filled) if 2 * sum(map(is_number, cells)) > len(cells)]


def is_number(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def _is_comment(cell: str) -> bool:
    return cell.startswith("#") and not _ERROR.match(cell)


def _count(cells: list[str]) -> int:
    return sum(map(is_number, cells))


def _split(text: str, separator: str) -> list[tuple[int, list[str]]]:
    if separator == " ":
        text = re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text).replace("\t", " ")
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    except csv.Error:
        raise InputError(
            _("Line {line}: a quotation mark is never closed.", line=reader.line_num)
        ) from None
    return [(line, cells) for line, cells in rows if any(cells) and not _is_comment(cells[0])]


def read_table(text: str, most_rows: int) -> Table:
    if "\0" in text:
        raise InputError(_("This is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”."))
    if max(text.count("\n"), text.count("\r")) > 2 * most_rows + 100:
        raise InputError(_("A table can have at most {most} rows.", most=most_rows))
    text = text.translate(_SIGNS)
    sample = "\n".join(text[:100_000].splitlines()[:_SAMPLE])
    separator = max("\t;| ,", key=lambda s: _fitness([cells for _line, cells in _split(sample, s)]))
    rows = _split(text, separator)
    if ")" in text or re.search(r"\d-(?!\d)", text):
        rows = [(line, [_OWED.sub(r"-\1\2", cell) for cell in cells]) for line, cells in rows]

    # The numbers begin with the first row that has as many of them as rows usually do.
    counts = Counter(n for _line, cells in rows[:_SAMPLE] if (n := _count(cells)) > 1)
    if not counts:
        raise InputError(_("No rows with two or more numbers were found."))
    usual = counts.most_common(1)[0][0]
    first = next(i for i, (_line, cells) in enumerate(rows) if _count(cells) >= usual)
    width = len(rows[first][1])
    while first and len(rows[first - 1][1]) == width and _is_gappy(rows[first - 1][1]):
        first -= 1
    # Above a row of units there may be a row of names; the first that is full enough names them.
    above = [cells for _line, cells in rows[max(first - 2, 0) : first] if sum(map(bool, cells)) > 1]
    header = next((cells for cells in above if len(cells) >= width), above[-1] if above else [])
    body = [(line, cells) for line, cells in rows[first:] if cells != header]
    if len(body) > most_rows:
        raise InputError(_("A table can have at most {most} rows.", most=most_rows))
    named = len(header) if separator == "," and len(header) > 1 else width
    for line, cells in body:
        if len(cells) > named and any(cells[named:]) and _count(cells) > 1:
            raise InputError(
                _("Line {line} has more values than there are columns. With decimal commas, "
                  "separate the columns by semicolons.", line=line)
            )  # fmt: skip
    lines = [line for line, _cells in body]
    even = [row if len(row) == width else (row + [""] * width)[:width] for _line, row in body]
    names = [""] * (width - len(header)) + header[-width:] if separator == " " else header
    return Table((names + [""] * width)[:width], _respelled(even, lines, separator), lines)


def _fitness(rows: list[list[str]]) -> tuple[int, float]:
    good = [cells for cells in rows if _count(cells) > 1]
    return len(good), sum(map(_count, good)) / max(sum(bool(c) for cells in good for c in cells), 1)


def _is_gappy(cells: list[str]) -> bool:
    """A row of numbers with some of them missing, as opposed to a title or a header."""
    return _count(cells) > 0 or all(
        c.upper() in ("", "NA", "N/A") or _ERROR.match(c) for c in cells
    )


def _respelled(rows: list[list[str]], lines: list[int], separator: str) -> list[list[str]]:
    every = "\n".join(map("\n".join, rows))
    if not _MARKED.search(every):
        return rows
    if separator == ";" and not _GROUPED.search(every):  # the usual European file, done quickly
        return [[cell.replace(",", ".") for cell in cells] for cells in rows]
    numbers = [cell for cells in rows for cell in cells if is_number(cell)]
    votes = Counter(_decimal_mark(cell) for cell in numbers)
    doubtful = next((cell for cell in numbers if _EITHER.fullmatch(cell) and "," in cell), None)
    undecided = doubtful and not votes[","] and not votes["."] and separator != ";"
    if undecided or (votes[","] and votes["."] and any(map(_EITHER.fullmatch, numbers))):
        cell = doubtful or next(filter(_EITHER.fullmatch, numbers))
        line = next(line for line, cells in zip(lines, rows, strict=True) if cell in cells)
        raise InputError(
            _("Line {line}: {text} could be a decimal or thousands. Save the numbers with decimal "
              "points and no thousands separators.", line=line, text=quote(cell))
        )  # fmt: skip
    usual = "." if votes["."] else ","

    def respell(cell: str) -> str:
        mark = _decimal_mark(cell) or usual
        return re.sub(rf"[ '{'.' if mark == ',' else ','}]", "", cell).replace(",", ".")

    return [[respell(cell) if is_number(cell) else cell for cell in cells] for cells in rows]


def _decimal_mark(cell: str) -> str:
    """The mark that this number shows to be the decimal one, if it shows that."""
    marks = re.findall("[.,]", cell)
    if not marks or _EITHER.fullmatch(cell):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")
