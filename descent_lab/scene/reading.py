"""Numbers and names as people type them."""

import difflib
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping

from descent_lab.errors import InputError, quote
from descent_lab.language import _

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?")
_FRACTION = re.compile(r"([+-]?[0-9][0-9.,]*) *[/⁄] *([0-9][0-9.,]*)")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([., _][0-9]{3})+")


def _tidy(text: str) -> str:
    powers = re.sub(r"[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)  # else 10² would become 102
    return unicodedata.normalize("NFKC", powers).replace("−", "-").strip().lower()


def show(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return re.sub(r"e\+?(-?)0*", r"e\1", repr(float(value) + 0.0).removesuffix(".0"))


def number(text: str, name: str, limits: tuple[float, float] = (-1e15, 1e15)) -> float:
    if fraction := _FRACTION.fullmatch(_tidy(text)):
        above, below = (number(part, name) for part in fraction.groups())
        return _within(above / below if below else math.inf, name, limits, text)
    plain = re.sub(r"(?:\s*[x×*]\s*|^)10\^", "e", _tidy(text))
    plain = "1" + plain if re.fullmatch(r"e[+-]?\d+", plain) and "^" in _tidy(text) else plain
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}", plain):
        raise InputError(
            _(
                "{name}: {text} could mean {small} or {large}. Type one of those.",
                name=name,
                text=quote(text),
                small=show(float(plain.replace(",", "."))),
                large=plain.replace(",", ""),
            )
        )
    if not _NUMBER.fullmatch(plain):
        raise InputError(_("{name} must be a number, not {text}.", name=name, text=quote(text)))
    return _within(float(plain.replace(",", ".")), name, limits, text)


def whole(text: str, name: str, limits: tuple[int, int]) -> int:
    plain = _tidy(text)
    if _GROUPED.fullmatch(plain):
        return int(_within(float(re.sub(r"\D", "", plain)), name, limits, text))
    value = number(text, name, limits)
    if not value.is_integer():
        raise InputError(
            _("{name} must be a whole number, not {text}.", name=name, text=quote(text))
        )
    return int(value)


def _within(value: float, name: str, limits: tuple[float, float], text: str) -> float:
    if not (math.isfinite(value) and limits[0] <= value <= limits[1]):
        raise InputError(
            _(
                "{name} must be from {low} to {high}, not {text}.",
                name=name,
                low=f"{limits[0]:.10g}",
                high=f"{limits[1]:.10g}",
                text=quote(text),
            )
        )
    return value


def numbers(text: str, name: str, example: str) -> list[float]:
    """As many numbers as the example has. Semicolons or spaces leave the comma for decimals."""
    count, plain = example.count(",") + 1, text.strip().strip("()[]").strip()
    for separator in (r";", r",?\s+", r","):
        parts = re.split(separator, plain)
        if len(parts) == count and "," not in parts:
            return [number(part, name) for part in parts]
    raise InputError(
        _(
            "{name} needs {count} numbers, such as {example}, not {text}. With decimal commas, "
            "put semicolons between them.",
            name=name,
            count=count,
            example=example,
            text=quote(text),
        )
    )


def squash(word: str) -> str:
    """Without the differences that a name may have and still be the same."""
    return re.sub(r"[\W_]", "", _tidy(word))


def choice(
    text: str, name: str, keys: Collection[str], aliases: Mapping[str, str] | None = None
) -> str:
    if text.strip() in keys:
        return text.strip()
    known = {squash(alias): key for alias, key in (aliases or {}).items() if key in keys}
    known |= {squash(key): key for key in keys}
    if squash(text) in known:
        return known[squash(text)]
    if close := difflib.get_close_matches(squash(text[:40]), known, 1, 0.65):
        hint = _("Did you mean {key}?", key=known[close[0]])
    else:
        hint = _("Choose from {keys}.", keys=", ".join(keys)) if keys else _("There are none.")
    raise InputError(_("{name}: {text} is unknown. {hint}", name=name, text=quote(text), hint=hint))


def switch(text: str, name: str) -> bool:
    words = dict.fromkeys(("true", "on", "yes"), "1") | dict.fromkeys(("false", "off", "no"), "0")
    return choice(text, name, ("0", "1"), words) == "1"


def assignments(text: str) -> Iterator[tuple[str, str]]:
    """The pairs of `a=1,b=0,5`. A comma before a digit, or in brackets, is part of a value."""
    parts = [""]
    for piece in re.split(r"([,;](?![0-9])|(?<=[0-9])\s+(?=[^\W\d]\w*\s*=))", text):
        is_open = parts[-1].count("(") > parts[-1].count(")")
        if is_open or piece.strip(",; \t\n"):
            parts[-1] += piece
        else:
            parts.append("")
    for part in filter(str.strip, parts):
        name, _equals, value = part.partition("=")
        yield name, value


def write_assignments(pairs: Iterable[tuple[str, object]]) -> str:
    return ",".join(
        f"{name}={show(value) if isinstance(value, int | float) else value}"
        for name, value in pairs
    )
