"""Controls that do more than change a field: tuning, lessons, and the visitor's own files."""

import json
from dataclasses import replace

from descent_lab import lessons
from descent_lab.experiments.race import tune
from descent_lab.language import _
from descent_lab.lessons import OWN, Lesson, Page, read_lesson, write_lesson
from descent_lab.scene import InputError, Scene, edit, write_link
from descent_lab.scene.data import read_upload
from descent_lab.scene.fields import with_data
from descent_lab.scene.printed import read_path
from descent_lab.scene.reading import whole
from descent_lab.ui.visit import Files


def keep(files: Files, kind: str, text: str, scene: Scene) -> None:
    """A lesson or a data set replaces the one before only once it has been read."""
    if kind == "lesson":
        files.lesson = read_lesson(text) if text else None
    elif kind == "data":
        files.data = read_upload(text)
    elif kind == "path":
        files.path = None  # an old verdict must not stand under a path that could not be read
        files.path = read_path(text, scene.landscape.formula.variables) if text.strip() else None


def act(scene: Scene, name: str, text: str, files: Files) -> Scene:
    match name.split("."):
        case ["tune"]:
            return tune(scene)
        case ["lesson"] if not text:
            return replace(scene, lesson="", page=0)
        case ["lesson"]:
            return lessons.turn(scene, text, 0, files.lesson)
        case ["page"]:
            return lessons.turn(
                scene, scene.lesson, whole(text, "page", (1, 999)) - 1, files.lesson
            )
        case ["file", "data"]:
            scene = with_data(replace(scene, upload=read_upload(text)))
            files.data = scene.upload
            return scene
        case ["file", kind]:
            keep(files, kind, text, scene)
            return act(scene, "lesson", OWN, files) if kind == "lesson" else scene
        case ["own-lesson", change]:
            files.lesson = _changed(files.lesson or Lesson(_("My lesson"), ()), change, text, scene)
            return replace(scene, lesson="", page=0) if scene.lesson == OWN else scene
        case ["surface" | "formula"]:
            return replace(edit(scene, name, text), lesson="", page=0)
    return edit(scene, name, text)


def _changed(lesson: Lesson, change: str, text: str, scene: Scene) -> Lesson | None:
    pages = list(lesson.pages)
    if change == "add":
        if scene.columns:
            raise InputError(_("A lesson cannot hold a scene with uploaded data."))
        form = json.loads(text)
        link = write_link(
            replace(scene, lesson="", page=0, theme="auto", lang="auto", present=False)
        )
        title = form["scene"].strip() or _("Scene {number}", number=len(pages) + 1)
        pages.append(Page(title, link, form["predict"], form["why"]))
    elif change in ("remove", "raise"):
        place = whole(text, "scene", (0, len(pages) - 1))
        page = pages.pop(place)
        pages[max(place - 1, 0) : max(place - 1, 0)] = [page] * (change == "raise")
    elif change == "title":
        lesson = replace(lesson, title=text)
    else:
        raise InputError(_("There is no control named {name}.", name=change[:40]))
    # Through the file's own reader, so that whatever is kept can be opened again.
    return read_lesson(write_lesson(replace(lesson, pages=tuple(pages))), False) if pages else None
