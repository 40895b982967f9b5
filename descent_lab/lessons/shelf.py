"""The lessons that ship, and moving through a lesson."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from descent_lab.errors import Report, refuse
from descent_lab.language import _
from descent_lab.lessons.files import Lesson, Page, read_lesson
from descent_lab.lessons.packing import pack, unpack
from descent_lab.scene import InputError, Scene, read_link
from descent_lab.scene.data import Upload
from descent_lab.scene.link import Pairs, read_fields
from descent_lab.scene.model import PHASES
from descent_lab.scene.reading import choice
from landscapes import Surface

OWN = "own"  # the visitor's own lesson, which only their browser holds
SHARED = "shared"  # one scene of somebody's own lesson, which the link's `question` holds


@cache
def shipped() -> dict[str, Lesson]:
    """In teaching order: a file's name is its place, a hyphen, and its key."""
    files = sorted((Path(__file__).parent / "library").glob("*.txt"))
    return {f.stem.partition("-")[2]: read_lesson(f.read_text("utf-8"), False) for f in files}


def find(key: str, own: Lesson | None, question: str = "") -> Lesson:
    """A shipped lesson comes in the visitor's language."""
    if key == SHARED:
        return unpack(question)
    if key == OWN:
        if not own:
            raise InputError(_("lesson: a link does not carry your own lesson. Open its file."))
        return own
    lesson = shipped()[choice(key, "lesson", shipped())]
    pages = (Page(_(p.title), p.link, _(p.predict), _(p.why)) for p in lesson.pages)
    return Lesson(_(lesson.title), tuple(pages))


def turn(scene: Scene, key: str, page: int, own: Lesson | None, report: Report = refuse) -> Scene:
    """That page's scene, whole. Only how the visitor likes things shown carries over."""
    lesson = find(key, own, scene.question)
    pages = lesson.pages
    if not 0 <= page < len(pages):
        raise InputError(_("page: this lesson has {count} scenes.", count=len(pages)))
    shown = read_link(pages[page].link, report, scene.upload)
    question = scene.question if key == SHARED else ""
    if key == OWN:
        question = pack(lesson.title, pages[page])
    return replace(
        shown,
        lesson=key,
        page=page,
        theme=scene.theme,
        lang=scene.lang,
        present=scene.present,
        hide=scene.hide or shown.hide,
        phase=PHASES[0],
        question=question,
    )


def open_fields(
    pairs: Pairs,
    own: Lesson | None,
    report: Report = refuse,
    upload: Upload | None = None,
    surface: Surface | None = None,
) -> Scene:
    """A link that names a lesson and no surface opens on that lesson's scene."""
    scene = read_fields(pairs, report, upload, surface)
    if not scene.lesson:
        return scene
    try:
        key = choice(scene.lesson, "lesson", [*shipped(), OWN, SHARED])
        if key == OWN and not own and scene.question:  # copied from its author's address bar
            key, scene = SHARED, replace(scene, page=0)
        if {name.lower() for name, _text in pairs} & {"surface", "formula"}:
            last = len(find(key, own, scene.question).pages) - 1
            return replace(scene, lesson=key, page=min(scene.page, last))
        return replace(turn(scene, key, scene.page, own, report), phase=scene.phase)
    except InputError as error:
        report(error)
        return replace(scene, lesson="", page=0)
