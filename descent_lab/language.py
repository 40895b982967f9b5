"""The visitor's language. Words shown to people pass through `_`."""

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

lazy import polib

LANGUAGES = {"en": "English", "id": "Bahasa Indonesia"}
LOCALE = Path(__file__).parent / "locale"

current: ContextVar[str] = ContextVar("language", default="en")  # visitors are threads


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    # Compiled here, so that no .mo file can fall behind its source.
    source = polib.pofile(LOCALE / language / "LC_MESSAGES" / "messages.po")
    return gettext.GNUTranslations(io.BytesIO(source.to_binary()))


@contextmanager
def speaking(wishes: Iterable[str]) -> Iterator[None]:
    """In the first of these that we have, such as "id-ID", or else in English."""
    codes = (wish.strip().lower().partition("-")[0] for wish in wishes)
    token = current.set(next((code for code in codes if code in LANGUAGES), "en"))
    try:
        yield
    finally:
        current.reset(token)


def _(message: str, /, **values: object) -> str:
    text = _catalogue(current.get()).gettext(message) if message else ""
    return text.format(**values) if values else text
