"""Reading the fields that say how the scene is shown."""

import re
from dataclasses import replace

from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.scene import reading, surfaces
from descent_lab.scene.fields.of_runs import KNOB_ALIASES
from descent_lab.scene.model import (
    HIDEABLE,
    Scene,
)
from descent_lab.scene.modes import MODES
from descent_lab.scene.reading import choice
from descent_lab.scene.starts import showing_the_start
from landscapes.graph_framing import graph_view


def read_mode(scene: Scene, text: str) -> Scene:
    mode = choice(text, "mode", MODES)
    if mode not in scene.modes and scene.landscape.size == 1:
        scene = _in_two_variables(scene)
    if mode not in scene.modes:
        raise InputError(_("mode: {mode} has no meaning for this surface.", mode=mode))
    return replace(scene, mode=mode)


def _in_two_variables(scene: Scene) -> Scene:
    graph = scene.landscape
    moved = scene.on(surfaces.as_trough(graph))
    start = list(moved.start)
    start[moved.landscape.formula.variables.index(graph.formula.variables[0])] = scene.start[0]
    view = moved.view if scene.view == graph.view else scene.view
    return replace(scene, landscape=moved.landscape, start=tuple(start), view=view)


def read_view(scene: Scene, text: str) -> Scene:
    if text == "home":
        return showing_the_start(replace(scene, view=scene.landscape.view))
    is_of_x_alone = scene.landscape.size == 1 and len(re.findall(r"[^,;\s]+", text)) == 2
    left, right, *rest = reading.numbers(text, "view", "-2,2" if is_of_x_alone else "-2,2,-1,3")
    bottom, top = rest or (graph_view(scene.landscape, left, right)[2:] if left < right else (0, 0))
    if right <= left or top <= bottom:
        raise InputError(_("view: each lower bound must be below its upper bound."))
    # Paths reach the browser as 32-bit numbers, which a closer view would show as a staircase.
    reach = max(map(abs, (left, right, bottom, top)))
    if max(right - left, top - bottom) < max(1e-4 * reach, 1e-30):
        raise InputError(_("view: that is as close as the view can go."))
    return replace(scene, view=(left, right, bottom, top))


def read_camera(scene: Scene, text: str) -> Scene:
    camera = () if text == "home" else reading.numbers(text, "camera", "1,-1,1,0,0,0")
    return replace(scene, camera=tuple(camera))


def _one_or_two(text: str, name: str) -> list[str]:
    parts = re.split(r"[,;\s]+", text.strip())
    if len(parts) > 2:
        raise InputError(_("{name} takes one or two values.", name=name))
    return parts


def read_compare(scene: Scene, text: str) -> Scene:
    limits = (1, len(scene.runs))
    places = (reading.whole(part, "compare", limits) - 1 for part in _one_or_two(text, "compare"))
    return replace(scene, compare=tuple(dict.fromkeys(places)))


def read_axes(scene: Scene, text: str) -> Scene:
    knobs = dict.fromkeys(knob.name for o in scene.optimizers.values() for knob in o.knobs)
    names = (choice(part, "axes", knobs, KNOB_ALIASES) for part in _one_or_two(text, "axes"))
    return replace(scene, axes=tuple(dict.fromkeys(names)))


def read_hide(scene: Scene, text: str) -> Scene:
    parts = {choice(part, "hide", HIDEABLE) for part in re.findall(r"[^,;\s]+", text)}
    return replace(scene, hide=tuple(part for part in HIDEABLE if part in parts))
