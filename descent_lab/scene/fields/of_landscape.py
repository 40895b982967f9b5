"""Reading the fields that say which loss it is."""

import re
from collections.abc import Sequence
from dataclasses import replace

from descent_lab.errors import InputError, Report, explained
from descent_lab.language import _
from descent_lab.scene import reading, surfaces
from descent_lab.scene.data import Pair
from descent_lab.scene.model import (
    Scene,
)
from descent_lab.scene.reading import choice
from landscapes import SURFACES, Parameter, Surface
from landscapes.notation import GREEK
from landscapes.problems.logistic import Logistic


def read_parameter(scene: Scene, name: str, text: str) -> Scene:
    """From its control. The runs stay while a slider moves, but a switch makes another surface."""
    parameter, changed = _with_parameter(scene, name, text)
    if parameter.scale == "switch":
        return replace(scene.on(changed), steps=scene.steps)
    return replace(scene, landscape=changed)


def _with_parameter(scene: Scene, name: str, text: str) -> tuple[Parameter, Surface]:
    parameters = {parameter.name: parameter for parameter in scene.landscape.parameters}
    letters = {letter: greek for greek, letter in GREEK.items()}
    parameter = parameters[choice(name, "param", parameters, letters)]
    label, (low, high) = f"param {parameter.name}", parameter.limits
    if parameter.scale == "switch":
        value = float(reading.switch(text, label))
    elif parameter.scale == "count":
        value = reading.whole(text, label, (int(low), int(high)))
    else:
        value = reading.number(text, label, (low, high))
    with explained("param"):
        return parameter, surfaces.with_parameter(scene.landscape, parameter.name, value)


def first_choice(scene: Scene) -> Pair:
    """The columns of the upload that the scene's problem takes unless it is told otherwise."""
    assert scene.upload
    return scene.upload.first_choice(classes=isinstance(scene.landscape.fit, Logistic))


def with_data(scene: Scene, pair: Pair | None = None) -> Scene:
    """The scene's problem on two columns of the upload."""
    if not scene.landscape.fit:
        raise InputError(_("data: only line-fit and logistic take a data set."))
    assert scene.upload
    spelling = {"decimal": scene.decimal, "dates": scene.dates}
    data = scene.upload.dataset(pair or first_choice(scene), spelling)
    with explained("data"):
        return scene.on(surfaces.with_dataset(scene.landscape, data))


def read_data(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    if not (text := texts[-1]):
        return scene.on(SURFACES.get(scene.landscape.key, scene.landscape))
    digest, _colon, columns = text.partition(":")
    if not (scene.upload and scene.upload.digest == digest):
        report(
            InputError(
                _(
                    "data: a link does not carry uploaded data, so this is the built-in set. Open "
                    "the same file to see the scene as it was."
                )
            )
        )
        return replace(scene, awaited_data=text if scene.data else "")
    places = [scene.upload.place(name) for name in re.split(r"[,;]", columns) if columns]
    if len(places) not in (0, 2):
        raise InputError(_("Two columns of numbers, x and y, are needed."))
    return with_data(scene, (places[0], places[1]) if places else None)


def write_data(scene: Scene) -> list[str]:
    tag = scene.awaited_data or (scene.data.tag if scene.data else "")
    return [tag] if tag else []


def read_parameters(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    """From a link. What the link leaves out suits the surface as these values make it."""
    for name, value in reading.assignments(";".join(texts)):
        try:
            scene = scene.on(_with_parameter(scene, name, value)[1])
        except InputError as error:
            report(error)
    return scene


def write_parameters(scene: Scene) -> list[str]:
    # A switch that only refines another is written while it is on, as the training effects are.
    given = [p for p in scene.landscape.parameters if p.value or not p.needs]
    text = reading.write_assignments((p.name, p.value) for p in given)
    return [text] if text else []


def read_surface(scene: Scene, text: str) -> Scene:
    labels = {surface.label: key for key, surface in SURFACES.items()}
    return scene.on(SURFACES[choice(text, "surface", SURFACES, labels)])


def read_formula(scene: Scene, text: str) -> Scene:
    # Spaces of any kind become plain ones, but a new line may end a statement.
    plain = re.sub(r"[^\S\n]", " ", text)
    with explained("formula"):
        return scene.on(surfaces.typed(plain, True))
