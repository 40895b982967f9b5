"""The files that the page offers, and that `descent-lab export` writes."""

from descent_lab.experiments import report
from descent_lab.exports.script import script
from descent_lab.language import _
from descent_lab.lessons import write_lesson
from descent_lab.scene import InputError, Scene
from descent_lab.ui.offline import offline_page
from descent_lab.ui.visit import Visit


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
