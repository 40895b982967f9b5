"""Controls that do more than change a field: a view's own, lessons, and the visitor's own files."""

from dataclasses import replace

from descent_lab import lessons
from descent_lab.page import own_data, own_lesson
from descent_lab.scene import InputError, Scene, edit
from descent_lab.scene.reading import whole
from descent_lab.views import VIEWS
from descent_lab.visit.files import Files

_OF_VIEWS = {word: action for view in VIEWS.values() for word, action in view.actions.items()}


def take_file(scene: Scene, use: str, contents: str, files: Files) -> Scene:
    if use == "lesson":
        return own_lesson.open_file(scene, files, contents)
    files.take(use, contents)
    if use != "data":
        return scene
    files.drop_uploads(keeping=scene.upload if scene.columns else None)
    return own_data.opened(scene, files)


def act(scene: Scene, name: str, text: str, files: Files) -> Scene:
    match name.split("."):
        case [word, *control] if word in _OF_VIEWS:
            return _OF_VIEWS[word](scene, files, control, text)
        case ["lesson"] if not text:
            return replace(scene, lesson="", page=0)
        case ["lesson"]:
            return lessons.turn(scene, text, 0, files.lesson)
        case ["page"]:
            return lessons.turn(
                scene, scene.lesson, whole(text, "page", (1, 999)) - 1, files.lesson
            )
        case ["own-data"]:
            return own_data.fitting(scene, files)
        case ["columns", axis]:
            return own_data.with_column(scene, files, axis, text)
        case ["decimal" | "dates"]:
            spelled = edit(scene, name, text)
            try:
                return own_data.fitting(spelled, files)
            except InputError:
                return spelled  # another question may be open; the card says which
        case ["own-lesson", *control]:
            return own_lesson.act(scene, files, control, text)
        case ["surface" | "formula"]:
            changed = replace(edit(scene, name, text), lesson="", page=0)
            return own_data.following(scene, changed, files)
    return edit(scene, name, text)
