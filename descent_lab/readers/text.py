"""A file's bytes as text."""

lazy from bs4 import UnicodeDammit

from descent_lab.errors import InputError
from descent_lab.language import _

LARGEST = 20_000_000  # bytes in any file

# What spreadsheets, Notepad and PowerShell write. UTF-16 announces itself, and is tried first.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]

# Signs that only look different from the ones on a keyboard.
PLAIN_SIGNS = str.maketrans(
    "−–\u00a0\u202f\u2009’０１２３４５６７８９．－", "--   '0123456789.-", "\ufeff\u200b"
)


def refuse_large(contents: bytes) -> None:
    if len(contents) > LARGEST:
        raise InputError(_("A file can be at most {most} MB.", most=LARGEST // 10**6))


def decode(contents: bytes) -> str:
    # It takes the first encoding that fits. Libraries that guess by language mistake short tables.
    refuse_large(contents)
    text = UnicodeDammit(contents, user_encodings=_ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise InputError(_("This file is not text. In a spreadsheet, save it as “CSV UTF-8”."))
    return text
