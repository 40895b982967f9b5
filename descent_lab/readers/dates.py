"""Dates in their usual spellings."""

import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise

ORDERS = ("dmy", "mdy")  # for a date such as 01/02/2024

_MONTH_NAMES = (
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "jan feb mar apr mei jun jul agu sep okt nov des",
)
_MONTHS = {name: n for names in _MONTH_NAMES for n, name in enumerate(names.split(), 1)}
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_YEAR, _DAY = r"(?P<year>\d{4}|\d{2})", r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_TIME = (
    r"(?:[t, ]+(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)?(?P<zone>z|[-+]\d\d:?\d\d)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"


def _spelling(date: str) -> re.Pattern[str]:
    return re.compile(_WEEKDAY + date + _TIME, re.IGNORECASE | re.ASCII)


_RUN_TOGETHER = _spelling(r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)")
_SURE = [
    _RUN_TOGETHER,
    _spelling(rf"(?P<year>\d{{4}})[-/.](?P<month>\d{{1,2}}|{_MONTH})[-/.]{_DAY}"),
    _spelling(rf"{_DAY}\.(?P<month>\d{{1,2}})\.{_YEAR}"),
    _spelling(rf"{_DAY}[-/. ]+(?P<month>{_MONTH})[-/., ]+{_YEAR}"),
    _spelling(rf"(?P<month>{_MONTH})[-/. ]+{_DAY}[-/, ]+{_YEAR}"),
    _spelling(rf"(?P<month>{_MONTH})-(?P<year>\d\d)"),  # as Excel shows a month
    _spelling(r"(?P<year>\d{4})[-/](?P<month>\d{1,2})"),
    _spelling(rf"(?P<month>{_MONTH}|\d{{1,2}}(?=/))[-/ ](?P<year>\d{{4}})"),
]
_SPELLINGS = {
    "dmy": [*_SURE, _spelling(rf"{_DAY}[-/](?P<month>\d{{1,2}})[-/]{_YEAR}")],
    "mdy": [*_SURE, _spelling(rf"(?P<month>\d{{1,2}})[-/]{_DAY}[-/]{_YEAR}")],
}
_LONGEST = 50  # characters
_CENTURY = timedelta(days=36525)  # from 1901 to 2099, every fourth year is a leap year
_CENTURY_TURNS = 69  # as in POSIX: 68 is 2068, and 69 is 1969


def parse_date(cell: str, order: str) -> datetime | None:
    if len(cell) > _LONGEST:
        return None
    found = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS[order])), None)
    if not found:
        return None
    parts = found.groupdict()
    year, month, hour = int(parts["year"]), parts["month"].lower(), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 2000 if year < _CENTURY_TURNS else 1900
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].lower() == "pm" else 0)
    month_number, day = _MONTHS.get(month[:3]) or int(month), int(parts.get("day", 1))
    clock = f"{hour:02}:{parts['minute'] or '00'}:{parts['second'] or '00'}"
    try:
        moment = datetime.fromisoformat(
            f"{year:04}-{month_number:02}-{day:02}T{clock}{(parts['zone'] or '').upper()}"
        )
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError:
        return None


def is_date(cell: str) -> bool:
    return any(parse_date(cell, order) for order in ORDERS)


def are_run_together(sample: list[str]) -> bool:
    """Whether numbers such as 20231201 are dates. By chance, a few in a row would not all be."""
    return len(set(sample)) > 2 and all(map(_RUN_TOGETHER.fullmatch, sample))


def in_one_span(dates: dict[str, datetime | None]) -> dict[str, datetime | None]:
    """Two-digit years in the centuries that keep them closest: 60 to 81 is 1960 to 1981."""
    short = {c: d for c, d in dates.items() if d and not re.search(r"\d{4}", c)}
    years = sorted({date.year for date in short.values()})
    gap, last = max(((b - a, a) for a, b in pairwise(years)), default=(0, 0))
    if not years or gap <= 100 - (years[-1] - years[0]):
        return dates
    return dates | {c: d - _CENTURY for c, d in short.items() if d.year > last}
