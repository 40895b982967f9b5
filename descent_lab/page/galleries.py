"""Surfaces and lessons to choose from, each with a picture of the scene that it opens."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from descent_lab import engine, lessons
from descent_lab.figures.thumbnail import thumbnail
from descent_lab.language import _
from descent_lab.scene import read_link
from landscapes import SURFACES

_CLASSICS = ("rosenbrock", "beale", "saddle")  # these are on the first screen
_SECONDS = 0.9  # to draw a gallery for the first time


@dataclass(frozen=True)
class Exhibit:
    key: str
    name: str
    line: str
    pictures: tuple[str, str]  # for the light theme, and for the dark one


Groups = list[tuple[str, list[Exhibit]]]


@cache  # only the built-in scenes come here, and they take under a megabyte in all
def _pictures(link: str) -> tuple[str, str]:
    return thumbnail(read_link(link))


def _surface(key: str) -> Exhibit:
    surface = SURFACES[key]
    return Exhibit(key, _(surface.label), _(surface.why), _pictures(f"surface={key}"))


def _grouped(exhibits: Iterable[tuple[str, Exhibit]]) -> Groups:
    groups = groupby(exhibits, lambda pair: pair[0])
    return [(group, [exhibit for _group, exhibit in members]) for group, members in groups]


@engine.remembered(lambda: _SECONDS, has_words=True)
def surface_gallery() -> Groups:
    return _grouped((_(surface.group), _surface(key)) for key, surface in SURFACES.items())


@engine.remembered(lambda: _SECONDS, has_words=True)
def lesson_gallery() -> Groups:
    # By the lesson with which each group begins.
    groups = {
        "one-variable": _("First steps"),
        "momentum": _("Momentum and adaptive methods"),
        "line-search": _("Line search and curvature"),
        "line-fit": _("Data and noise"),
        "projection": _("Constraints and penalties"),
        "kl": _("Real problems"),
    }
    found, group = [], ""
    for number, (key, lesson) in enumerate(lessons.shipped().items(), 1):
        group, scenes = groups.get(key, group), " · ".join(_(page.title) for page in lesson.pages)
        pictures = _pictures(lesson.pages[0].link)
        found.append((group, Exhibit(key, f"{number}. {_(lesson.title)}", scenes, pictures)))
    return _grouped(found)


def picker_values(key: str, label: str) -> dict[str, object]:
    """For the surface on show, which has no key if it was typed."""
    return {
        "current": _surface(key) if key in SURFACES else None,
        "label": _(label),
        "classics": [(classic, _(SURFACES[classic].label)) for classic in _CLASSICS],
        "count": len(SURFACES),
    }
