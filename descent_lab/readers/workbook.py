"""The rows of an Excel workbook, spelled as they would be in a CSV file."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain, islice
from typing import Any

lazy import openpyxl  # only needed for such a file

from descent_lab import engine
from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.readers.numbers import parse_number
from descent_lab.readers.rows import (
    MOST_COLUMNS,
    SAMPLE,
    Row,
    Rows,
    is_value,
)
from descent_lab.readers.text import PLAIN_SIGNS

_LARGEST_UNPACKED = 60_000_000  # bytes
_BYTES_A_SECOND = 6e6
_LAST_LINE = 2**20  # that Excel has
_SHEETS_TRIED = 10

# It warns of styles and extensions that it leaves out, none of which matter here.
warnings.filterwarnings("ignore", module="openpyxl")


def is_workbook(contents: bytes) -> bool:
    return contents.startswith(b"PK\x03\x04")


def split_workbook(contents: bytes) -> Rows:
    """The first sheet that holds a table."""
    with _as_a_workbook():
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > _LARGEST_UNPACKED:
            raise InputError(
                _(
                    "Unpacked, a workbook can be at most {most} MB. Save the sheet as CSV.",
                    most=_LARGEST_UNPACKED // 10**6,
                )
            )
        engine.admit(unpacked / _BYTES_A_SECOND)
        book = openpyxl.load_workbook(io.BytesIO(contents), read_only=True, data_only=True)
    for sheet in book.worksheets[:_SHEETS_TRIED]:
        rows = _rows(sheet)
        head = list(islice(rows, SAMPLE))
        with_values = (cells for _line, cells in head if any(map(is_value, cells)))
        if sum(sum(map(bool, cells)) > 1 for cells in with_values) > 1:
            return Rows(chain(head, rows), sheet=sheet.title if len(book.worksheets) > 1 else "")
    return Rows(iter(()))


@contextmanager
def _as_a_workbook() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # a damaged file can fail anywhere in the library
        raise InputError(_("This is no .xlsx workbook that can be read. Save it as CSV.")) from None


def _rows(sheet: Any) -> Iterator[Row]:
    with _as_a_workbook():
        sheet.reset_dimensions()  # some programs state a wrong size
        for line, row in enumerate(sheet.iter_rows(), 1):
            cells = [_spelled(cell) for cell in row[: MOST_COLUMNS + 1]]
            if any(cells):
                yield line, cells
            elif line > _LAST_LINE:
                return


def _spelled(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if "%" in cell.number_format:
            return _without_doubt(f"{100 * value:.15g}") + "%"
        case int() | float():
            return _without_doubt(repr(value))
        case date():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value).translate(PLAIN_SIGNS).strip()


def _without_doubt(digits: str) -> str:
    """1.250 could be read as thousands, and 1.2500 cannot."""
    written = parse_number(digits) if digits[-4:-3] == "." else None
    return digits + "0" if written and written.is_doubtful else digits
