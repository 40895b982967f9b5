"""How bad input is reported."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from descent_lab.language import _
from landscapes import FormulaError

_LONGEST_QUOTE = 40  # characters

Report = Callable[["InputError"], None]


class InputError(ValueError):
    """Something typed cannot be used. The message says why, in the visitor's language."""

    def __init__(self, message: str, place: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.place = place  # the characters at fault, in a formula or a rule


class AmbiguityError(InputError):
    """Input that can be read in two ways. Each interface has its own way to ask which."""

    def __init__(self, message: str, field: str, values: list[str]) -> None:
        super().__init__(message)
        self.field, self.values = field, values  # the field of a scene that settles it


def refuse(error: InputError) -> None:
    """The Report for callers that want nothing but a whole, good value."""
    raise error


@contextmanager
def explained(field: str) -> Iterator[None]:
    """Puts a fault in a formula or a rule into the visitor's language, with its place."""
    try:
        yield
    except FormulaError as error:
        message = _(error.template, **error.values)
        if not error.place:
            raise InputError(f"{field}: {message}") from None
        said = _(
            "{field}, at character {place}: {message}",
            field=field,
            place=error.place[0] + 1,
            message=message,
        )
        raise InputError(said, error.place) from None


def shorten(text: str, longest: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def quote(text: str) -> str:
    return f"“{shorten(text)}”"


def some_of(items: list[str], most: int = 8) -> str:
    """A list in a sentence, cut short if it is long."""
    return ", ".join([*items[:most], "…"] if len(items) > most else items)
