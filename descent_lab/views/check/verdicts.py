"""The Check view's verdict on a visitor's path, and their corrections to how it was read."""

from dataclasses import replace

from descent_lab import engine
from descent_lab.errors import InputError
from descent_lab.experiments.checking import Choice, Verdict, check
from descent_lab.language import _
from descent_lab.scene import Scene
from descent_lab.scene.reading import choice, whole
from descent_lab.visit.files import Files

_SECONDS, _SECONDS_A_LINE = 0.1, 1e-4  # to check a path
_check = engine.remembered(
    lambda _setup, _run, printed, _choice: _SECONDS + _SECONDS_A_LINE * len(printed.lines)
)(check)


def verdict_of(scene: Scene, files: Files) -> Verdict | InputError | None:
    """A path that cannot be checked against this scene must not keep the scene from showing."""
    if not files.path:
        return None
    try:
        return _check(scene.setup, scene.runs[scene.selected], files.path, files.path_choice)
    except InputError as error:
        return error


def choose_reading(scene: Scene, files: Files, control: list[str], text: str) -> Scene:
    files.path_choice = _chosen_reading(scene, files, ".".join(control), text)
    return scene


def _chosen_reading(scene: Scene, files: Files, part: str, text: str) -> Choice:
    """The reading on screen, with one part of it changed."""
    verdict = verdict_of(scene, files)
    if not isinstance(verdict, Verdict):
        raise InputError(_("Paste a path first."))
    reading, part = verdict.reading, choice(part, "path", ("layout", "x", "y", "step"))
    if part == "layout":
        return Choice(whole(text, part, (0, len(verdict.printed.grids) - 1)))
    (x, y), counter = reading.columns, files.path_choice.counter
    shown = Choice(reading.source, x, y, counter)
    column = whole(text, part, (-1 if part == "step" else 0, reading.grid.cells.shape[1] - 1))
    if part == "step":
        return replace(shown, counter=column)
    # Picking the other axis's column swaps the two.
    if part == "x":
        return replace(shown, x=column, y=x if column == y else y)
    return replace(shown, x=y if column == x else x, y=column)
