"""Reading the fields that confine or penalise the parameters."""

from dataclasses import replace

from descent_lab.errors import InputError
from descent_lab.language import _
from descent_lab.scene import reading
from descent_lab.scene.constraints import PENALTY, read_region, require_a_picture
from descent_lab.scene.model import Run, Scene
from optim.constraints import needs_a_region


def read_within(scene: Scene, text: str) -> Scene:
    surface = scene.landscape
    return replace(scene, landscape=surface.under(read_region(surface, text), surface.l1))


def read_penalty(scene: Scene, text: str) -> Scene:
    surface = scene.landscape
    if strength := reading.number(text, "l1", PENALTY.limits):
        require_a_picture(surface, "l1")
    return replace(scene, landscape=surface.under(surface.region, strength))


def missing_region(scene: Scene, run: Run) -> InputError | None:
    if scene.landscape.region or not needs_a_region(run.optimizer.rule):
        return None
    return InputError(
        _(
            "{name} needs a constraint, such as within=disc:1, on a surface with one or two "
            "parameters. To go without, change that run first.",
            name=_(run.optimizer.label),
        )
    )
