"""`show`: from Python's values to a scene, through the fields of a link."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from descent_lab import lessons
from descent_lab.errors import InputError, explained
from descent_lab.figures.drawing import Drawn
from descent_lab.language import _
from descent_lab.notebook.recorded import near, points_of, trace_of
from descent_lab.notebook.shown import Shown
from descent_lab.scene import Scene
from descent_lab.scene.fields import FIELDS
from descent_lab.scene.link import Pairs, overridden, split_link
from descent_lab.scene.model import MOST_RUNS, MOST_STEPS
from descent_lab.scene.reading import choice
from descent_lab.scene.reading import show as number_text
from descent_lab.scene.rules import read_definition, write_definition
from descent_lab.scene.starts import showing_the_start
from descent_lab.scene.uploads import with_upload
from descent_lab.views.picture import drawn_runs
from descent_lab.visit.visit import Visit
from landscapes import SURFACES, Surface, from_function
from landscapes.arrays import Array
from landscapes.typed import as_text
from optim import Optimizer
lazy from landscapes.reader import read_formula

_LINK = re.compile(rf"\s*(?:\w+://|\?|(?:v=\d+&|(?:{'|'.join(FIELDS)})=(?=.*&|[\w-]+$))|formula=)")
_WORD = re.compile(r"[^\W\d]{4,}(?:[- ][^\W\d]+)*")  # a surface's name, and hardly a product

Loss = str | Surface | Callable[..., Any]


def rule(definition: str) -> Optimizer:
    """A typed rule, as "NAME: TEXT" or as its text alone, for `optim.run` and for `show`."""
    return read_definition(definition)


def show(loss: Loss, /, *runs: str | Optimizer | Mapping[str, Any], **fields: Any) -> Shown:
    """Runs optimizers on a loss.

    The loss is a surface's key, a formula, a link, or a function of x and y. Each run is written as
    in a link's `opt`, or is a dictionary of paths that were recorded elsewhere, by their names.
    Keywords are the fields of a link. Bad input raises a ValueError that names the cause.
    """
    visit, given = Visit(), [*_run_fields(runs), *_keyword_fields(fields)]
    pairs, surface = _loss_fields(loss)
    pairs = overridden(pairs, given)
    if fields.get("data"):
        pairs = with_upload(pairs, visit.files.open_data(Path(fields["data"]).read_bytes()))
    scene = lessons.open_fields(pairs, None, upload=visit.files.data, surface=surface)

    named = [pair for run in runs if isinstance(run, Mapping) for pair in run.items()]
    recorded = [points_of(str(name), path, scene.landscape.size) for name, path in named]
    scene = _suiting(scene, recorded, given={name for name, _text in pairs})
    with np.errstate(all="ignore"):
        if not np.isfinite(scene.landscape.value(scene.setup.start)):
            raise InputError(_("start: the loss cannot be computed there."))

    has_runs = not recorded or any(name in ("opt", "rule") for name, _text in pairs)
    computed = drawn_runs(scene) if has_runs else []
    free = [slot for slot in range(MOST_RUNS) if slot not in (each.slot for each in computed)]
    if len(recorded) > len(free):
        raise InputError(_("opt: a scene holds at most {most} runs.", most=MOST_RUNS))
    others = [
        Drawn(str(name), slot, trace_of(scene.landscape, points))
        for (name, _path), points, slot in zip(named, recorded, free, strict=False)
    ]
    return Shown(scene, _in_order(runs, computed, others), visit)


def _loss_fields(loss: Loss) -> tuple[Pairs, Surface | None]:
    """A loss that is no text comes as a surface."""
    if isinstance(loss, Surface):
        return [], loss
    if callable(loss):
        with explained("function"):
            return [], _with_text(from_function(loss))
    if not isinstance(loss, str):
        raise InputError(_("The loss has to be a surface’s key, a formula, a link or a function."))
    if _LINK.match(loss):
        return split_link(loss), None
    is_surface = _WORD.fullmatch(loss.strip()) or loss.strip().lower() in SURFACES
    return [("surface" if is_surface else "formula", loss)], None


def _with_text(surface: Surface) -> Surface:
    """A traced function can go into a link, if its formula is within a typed one's limits."""
    if surface.symbolic:
        *definitions, loss = as_text(surface.formula).split("; ")
        text = "; ".join([*definitions, f"f(x, y) = {loss}"])
        with suppress(ValueError):
            read_formula(text)
            return replace(surface, text=text)
    return surface


def _run_fields(runs: tuple[Any, ...]) -> Pairs:
    pairs: Pairs = []
    for run in runs:
        if isinstance(run, Optimizer):
            pairs += [("rule", write_definition(run))] if run.text else []
            pairs.append(("opt", run.key))
        elif isinstance(run, str):
            pairs.append(("opt", run))
        elif not isinstance(run, Mapping):
            raise InputError(
                _("A run is a text such as adam:alpha=0.1, or a dictionary of named paths.")
            )
    return pairs


def _keyword_fields(fields: dict[str, Any]) -> Pairs:
    pairs = []
    for keyword, value in fields.items():
        name = choice(keyword, _("Link field"), FIELDS)
        repeats = name in ("opt", "rule") and isinstance(value, list | tuple)
        pairs += [
            (name, _text(each)) for each in (value if repeats else [value]) if each is not None
        ]
    return pairs


def _text(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    match value:
        case Optimizer():
            return write_definition(value) if value.text else value.key
        case bool():
            return str(int(value))
        case float():
            return number_text(value)
        case Mapping():
            return ";".join(f"{name}={_text(each)}" for name, each in value.items())
        case list() | tuple():
            return ";".join(map(_text, value))
    return str(value)


def _suiting(scene: Scene, recorded: list[Array], given: set[str]) -> Scene:
    """What was left out follows the recorded paths, so that the runs can be compared with them."""
    if scene.landscape.size > 2:
        return scene
    if recorded and "start" not in given and np.isfinite(recorded[0][0]).all():
        scene = replace(scene, start=tuple(recorded[0][0].tolist()))
    if recorded and "steps" not in given:
        scene = replace(scene, steps=min(max(max(map(len, recorded)) - 1, 1), MOST_STEPS))
    if "view" not in given:
        scene = showing_the_start(scene, *(near(scene.view, points) for points in recorded))
    return scene


def _in_order(
    runs: tuple[Any, ...], computed: list[Drawn], recorded: list[Drawn]
) -> tuple[Drawn, ...]:
    """As they were given. The runs of a link or a keyword come first."""
    own = sum(not isinstance(run, Mapping) for run in runs)
    ordered = computed[own:]
    remaining, others = iter(computed), iter(recorded)
    for run in runs:
        ordered += (
            [next(others) for _name in run] if isinstance(run, Mapping) else [next(remaining)]
        )
    return tuple(ordered)
