"""The files and pictures that the page offers, and that `descent-lab export` writes."""

import base64
from dataclasses import replace

from descent_lab import engine
from descent_lab.experiments import report
from descent_lab.exports.script import script
from descent_lab.figures.arrays import Json
from descent_lab.hosts.recording.export import offline_page
from descent_lab.language import _
from descent_lab.lessons import write_lesson
from descent_lab.page.messages import Animation, Attachment, Download, Picture
from descent_lab.scene import InputError, Scene
from descent_lab.views.picture import SIZES, PictureOptions, picture, size_around
from descent_lab.views.view import Showing
from descent_lab.visit.visit import Visit
lazy from descent_lab.exports.gif import animation  # Pillow is needed for nothing else

_LARGEST = 15_000_000  # bytes, through the page
_SECONDS = 0.5
_SMALLEST_STAGE = (560, 420)  # px; a phone's picture is drawn larger, so that its legend has room


def download(kind: str, scene: Scene, visit: Visit) -> tuple[str, bytes]:
    """The file's name and contents."""
    name = f"descent-lab-{scene.landscape.key or 'formula'}"
    if kind == "csv":
        return f"{name}.csv", report.as_csv(scene).encode()
    if kind == "py":
        return f"{name.replace('-', '_')}.py", script(scene).encode()
    if kind == "html":
        return f"{name}.html", offline_page(scene, visit, whole_lesson=False).encode()
    if kind == "lesson-html" and scene.lesson:
        return f"lesson-{scene.lesson}.html", offline_page(scene, visit, whole_lesson=True).encode()
    if kind == "lesson" and visit.files.lesson:
        return "lesson.txt", write_lesson(visit.files.lesson).encode()
    raise InputError(_("There is nothing of that kind to download."))


def attachment(ask: Download | Animation, showing: Showing) -> Attachment:
    if ask == Download("csv") and report.csv_bytes(showing.scene) > _LARGEST:
        raise _too_large()
    engine.admit(_SECONDS)
    if isinstance(ask, Animation):
        name, contents = "descent-lab.gif", animation(ask.backdrop, ask.frames)
    else:
        name, contents = download(ask.format, showing.scene, showing.visit)
    if len(contents) > _LARGEST:
        raise _too_large()
    return Attachment(name, base64.b64encode(contents).decode())


def stage_picture(ask: Picture, showing: Showing) -> Json:
    """What is on screen, but on white paper, whatever the theme."""
    engine.admit(_SECONDS)
    scene = replace(showing.scene, at=max(ask.step, 0), theme="light")
    sides = zip((ask.width, ask.height), _SMALLEST_STAGE, strict=True)
    width, height = (min(max(side, least), SIZES[1]) for side, least in sides)
    size = size_around(scene, (width, height), with_curve=False)
    return picture(replace(showing, scene=scene), PictureOptions(size=size, shows_the_rest=True))


def _too_large() -> InputError:
    return InputError(
        _(
            "That file would be over {most} MB, which is too large for the page. Ask for fewer "
            "steps or runs, or use the command descent-lab export.",
            most=_LARGEST // 10**6,
        )
    )
