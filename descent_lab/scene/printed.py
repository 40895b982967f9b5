"""A path as a student's program printed it, and how exact its digits claim to be."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

import numpy as np

from descent_lab.language import _
from descent_lab.scene.model import MOST_STEPS
from descent_lab.scene.reading import InputError, quote
from descent_lab.scene.tables import Table, is_number, read_table
from landscapes.landscape import Array

LONGEST = 2_000_000  # characters
_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|nan\b|inf\b)", re.A)
# A line that begins with numbers in brackets, or with names that are given numbers.
_CODE = re.compile(
    r"^[^,;\t\n]*?(?:[\[(]\s*(?:np\.|tensor|[-+]?[\d.]+[^\n]*?[\s,][-+\d.])"
    r"|[=:] *[-+]?\.?\d.*[=:] *[-+]?\.?\d)",
    re.M,
)
_COUNTERS = re.compile(r"(?i)step|iter|epoch|langkah|index|^(t|i|k|n|no\.?|#|run)$")
_PAIRS = (
    ("x", "y"),
    *((f"{b}{i}", f"{b}{i + 1}") for b in ("x", "w", "theta", "θ") for i in (0, 1)),
)


@dataclass(frozen=True, eq=False)
class Printed:
    points: Array
    slack: Array  # how far each number may be from the one that was rounded to print it
    steps: list[int] | None  # the step column, if there is one


def read_path(text: str, variables: tuple[str, ...]) -> Printed:
    if len(text) > LONGEST:
        raise InputError(_("A path can be at most {most} characters long.", most=LONGEST))
    if re.search(r"(?m)(^|[\s,\[])(\.\.\.|…)[\s,]", text):
        raise InputError(
            _("Rows are missing where it says “...”. Print them all, as with print(path.tolist()).")
        )
    table = _from_code(text) if _CODE.search(text[:5000]) else read_table(text, MOST_STEPS + 1)
    # A closing remark is no row of the path.
    while not any(map(is_number, table.rows[-1])):
        table = Table(table.header, table.rows[:-1], table.lines[:-1])
    counter, pair = _columns(table, variables)
    cells = [[row[i] for i in pair] for row in table.rows]
    for line, row in zip(table.lines, cells, strict=True):
        if not all(map(is_number, row)):
            if not (bad := next(cell for cell in row if not is_number(cell))):
                raise InputError(_("Line {line}: a value is missing.", line=line))
            raise InputError(_("Line {line}: {text} is not a number.", line=line, text=quote(bad)))
    steps = None if counter is None else [int(float(cell)) for cell in table.column(counter)]
    return Printed(np.array(cells, dtype=float), _slack(cells), steps)


def _from_code(text: str) -> Table:
    """NumPy arrays, tensors, lists, tuples, and lines such as `step 3: x=0.5, y=1`."""
    plain = re.sub(r"(?:np\.)?float\d\d\(([^()]*)\)|tensor\(([-+\w.]+)[^()]*\)", r"\1\2", text)
    plain = re.sub(r"(dtype|grad_fn|device|shape)=(\([^)]*\)|[^,)]*)", "", plain.replace("−", "-"))
    groups = [
        (plain.count("\n", 0, group.start()) + 1 if len(plain) < 50_000 else 0, numbers)
        for group in re.finditer(r"[\[(]([^\[\]()]*)[\])]", plain)
        if len(numbers := _NUMBER.findall(group[1])) > 1
    ]
    lines = [(n, _NUMBER.findall(line)) for n, line in enumerate(plain.splitlines(), 1)]
    lines = [(n, numbers) for n, numbers in lines if len(numbers) > 1]
    # One point a line may have its step number beside the brackets.
    found = lines if len(lines) >= len(groups) and len({len(n) for _l, n in lines}) == 1 else groups
    if len(found) == 2 and len(found[0][1]) == len(found[1][1]) > 4:  # all the xs, then all the ys
        found = [(found[0][0], list(pair)) for pair in zip(found[0][1], found[1][1], strict=True)]
    if not found:
        raise InputError(_("No rows with two or more numbers were found."))
    if len(found) > MOST_STEPS + 1:
        raise InputError(_("A table can have at most {most} rows.", most=MOST_STEPS + 1))
    width = len(found[0][1])
    for line, numbers in found:
        if len(numbers) != width or width > 6:
            raise InputError(_("Line {line}: one point, as x and y, is expected.", line=line))
    return Table([""] * width, [numbers for _line, numbers in found], [line for line, _n in found])


def _columns(table: Table, variables: tuple[str, ...]) -> tuple[int | None, list[int]]:
    numeric = table.numeric_columns()
    names = [re.sub(r"[\W_]", "", name).lower() for name in table.header]

    def counts(index: int) -> bool:
        if not all(
            re.fullmatch(r"\d{1,9}(\.0*)?(e\+0\d)?|\d\.\d+e\+0\d", c) for c in table.column(index)
        ):
            return False
        values = [float(cell) for cell in table.column(index)]
        return all(v.is_integer() for v in values) and all(a < b for a, b in pairwise(values))

    own = tuple(name.replace("_", "").lower() for name in variables)
    pair = next(([names.index(n) for n in p] for p in (own, *_PAIRS) if set(p) <= set(names)), None)
    if not pair:
        rest = [i for i in numeric if not _COUNTERS.search(table.header[i])]
        while (
            len(rest) > 2
            and counts(rest[0])
            and (len(table.rows) > 1 or table.rows[0][rest[0]].isdigit())
        ):
            del rest[0]
        if len(rest) < 2:
            raise InputError(_("Two columns of numbers, x and y, are needed."))
        pair = rest[:2]
    labelled = [i for i in numeric if _COUNTERS.search(table.header[i]) and names[i] != "run"]
    if labelled and not counts(labelled[-1]):
        raise InputError(_("The steps do not count upwards. Give one run, with its rows in order."))
    others = labelled or [i for i in numeric if i < min(pair) and counts(i)]
    return (others[-1] if others else None), pair


def _slack(cells: list[list[str]]) -> Array:
    """Half a unit in the last place that the format keeps.

    Printing drops trailing zeros, so 0.8 among numbers of eight decimals is exact to eight. The
    format is read from them all: so many decimals, or so many significant digits.
    """

    def shape(cell: str) -> tuple[bool, int, int]:
        value = Decimal(cell)
        place = value.as_tuple().exponent
        last = place if isinstance(place, int) else 0
        return (
            "e" in cell.lower(),
            last,
            value.adjusted() if value.is_finite() and value else last - 99,
        )

    scientific, last, lead = np.moveaxis(
        np.array([[shape(c) for c in row] for row in cells]), -1, 0
    )
    place = np.zeros(last.shape)
    for kind in (scientific == 0, scientific == 1):
        if kind.any():
            digits = (lead - last)[kind].max()
            finest = -400 if scientific[kind].any() else last[kind].min()
            place[kind] = np.minimum(np.maximum(lead - digits, finest), last)[kind]
    # Nobody rounds a path to whole numbers, so those are meant exactly.
    if not scientific.any() and last.min() >= 0:
        place[:] = -8
    return np.asarray(0.5 * 10.0 ** np.minimum(place, 300))
