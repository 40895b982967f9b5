"""The lesson file, which docs/teaching.md describes."""

import re
from dataclasses import dataclass

from descent_lab.errors import quote
from descent_lab.language import _
from descent_lab.scene import InputError, read_link

VERSION = "1"
LONGEST = 200_000  # characters
MOST_PAGES = 40
_TEXTS = ("predict", "why")  # the entries that may go on over more lines
_BREAK = "\\"  # at the end of a line, and before an indented one


@dataclass(frozen=True)
class Page:
    title: str
    link: str
    predict: str = ""
    why: str = ""


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def read_lesson(text: str, check_links: bool = True) -> Lesson:
    if len(text) > LONGEST:
        raise InputError(_("A lesson file can be at most {most} characters long.", most=LONGEST))

    def refuse(line: int, message: str) -> InputError:
        return InputError(_("Lesson file, line {line}: {message}", line=line, message=message))

    head: dict[str, tuple[int, str]] = {}
    blocks, name = [head], ""
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        if name in _TEXTS and line[:1].isspace() and blocks[-1][name][1].endswith(_BREAK):
            first, so_far = blocks[-1][name]
            blocks[-1][name] = first, f"{so_far[:-1].rstrip(' ')}\n{line.strip()}"
            continue
        if not line.strip() or line.startswith("#"):
            continue
        entry = re.match(r"\s*(version|lesson|scene|link|predict|why)\s*:(.*)", line, re.I)
        if entry:
            name = entry[1].lower()
            if name == "scene":
                blocks.append({})
            if name in blocks[-1] or (name in ("version", "lesson")) != (blocks[-1] is head):
                raise refuse(number, _("“{name}:” does not belong here.", name=name))
            blocks[-1][name] = number, entry[2].strip()
        elif name in _TEXTS and (line[0].isspace() or not re.match(r"\w+:", line)):
            first, so_far = blocks[-1][name]
            blocks[-1][name] = first, f"{so_far} {line.strip()}".strip()
        else:
            raise refuse(
                number,
                _(
                    "{text} should begin with version:, lesson:, scene:, link:, predict: or why:.",
                    text=quote(line.strip()),
                ),
            )

    number, version = head.get("version", (1, ""))
    if version != VERSION:
        raise refuse(number, _("this release reads files that begin with “version: 1”."))
    if not 1 <= len(blocks) - 1 <= MOST_PAGES:
        raise refuse(number, _("a lesson has from 1 to {most} scenes.", most=MOST_PAGES))
    pages = []
    for block in blocks[1:]:
        values = {name: value for name, (_line, value) in block.items()}
        if not values.get("link"):
            raise refuse(block["scene"][0], _("this scene has no link."))
        try:
            if check_links:
                read_link(values["link"])
        except InputError as error:
            raise refuse(block["link"][0], str(error)) from None
        pages.append(Page(values.pop("scene"), **values))
    return Lesson(head.get("lesson", (0, ""))[1], tuple(pages))


def write_lesson(lesson: Lesson) -> str:
    entries = [("version", VERSION), ("lesson", lesson.title)]
    for page in lesson.pages:
        entries += [("\nscene", page.title), ("link", page.link)]
        entries += [
            (name, text) for name, text in (("predict", page.predict), ("why", page.why)) if text
        ]
    return "".join(f"{name}: {_written(name, text)}\n" for name, text in entries)


def _written(name: str, text: str) -> str:
    """Every line but the first comes after a break, so that no text can pass for an entry."""
    lines = text.strip().splitlines() if name in _TEXTS else [text]
    return f"{_BREAK}\n  ".join(" ".join(line.split()) for line in lines)
