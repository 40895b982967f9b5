"""The one table of fields that links, command-line options and the page's controls share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from descent_lab.errors import InputError, Report
from descent_lab.language import LANGUAGES, _
from descent_lab.readers.dates import ORDERS
from descent_lab.readers.numbers import MARKS
from descent_lab.scene import reading
from descent_lab.scene.constraints import write_region
from descent_lab.scene.fields.of_constraints import read_penalty, read_within
from descent_lab.scene.fields.of_display import (
    read_axes,
    read_camera,
    read_compare,
    read_hide,
    read_mode,
    read_view,
)
from descent_lab.scene.fields.of_landscape import (
    read_data,
    read_formula,
    read_parameters,
    read_surface,
    write_data,
    write_parameters,
)
from descent_lab.scene.fields.of_runs import (
    read_anneal,
    read_rules,
    read_runs,
    read_share,
    read_slots,
    read_start,
    read_unshared,
    write_anneal,
    write_slots,
    write_unshared,
)
from descent_lab.scene.model import (
    ACROSS,
    CURVES,
    HEIGHTS,
    HIDEABLE,
    MOST_RUNS,
    MOST_STEPS,
    PHASES,
    SCALES,
    THEMES,
    Scene,
)
from descent_lab.scene.reading import choice, show
from descent_lab.scene.rules import write_definition
from descent_lab.scene.training import OF_A_RUN, SEEDS, TRAINING
from optim.effects import SCHEDULES


@dataclass(frozen=True)
class Field:
    """`read` takes every text given for the field, and reports the parts it has to leave out."""

    name: str
    form: str
    help: str
    read: Callable[[Scene, Sequence[str], Report], Scene]
    write: Callable[[Scene], list[str]]


def _single(
    name: str,
    form: str,
    help: str,
    read: Callable[[Scene, str], Scene],
    write: Callable[[Scene], str | None],
) -> Field:
    """A field that holds one text. `write` gives None for one that is switched off."""

    def read_one(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
        if len(set(texts)) > 1:
            report(InputError(_("{name} is given more than once.", name=name)))
        return read(scene, texts[-1])

    return Field(name, form, help, read_one, lambda s: [] if (t := write(s)) is None else [t])


def _one_of(name: str, keys: Sequence[str], help: str) -> Field:
    """A choice kept under the same name in the Scene. The first key is what absence means."""

    def read(scene: Scene, text: str) -> Scene:
        changes: dict[str, Any] = {name: choice(text, name, keys)}
        return replace(scene, **changes)

    def write(scene: Scene) -> str | None:
        return None if (key := getattr(scene, name)) == keys[0] else str(key)

    return _single(name, "|".join(keys), help, read, write)


def _switch(name: str, help: str) -> Field:
    """Kept under the same name in the Scene, and off when it is absent."""

    def read(scene: Scene, text: str) -> Scene:
        changes: dict[str, Any] = {name: reading.switch(text, name)}
        return replace(scene, **changes)

    return _single(name, "0|1", help, read, lambda s: "1" if getattr(s, name) else None)


def _amount(name: str, help: str, limits: tuple[float, float], whole: bool = False) -> Field:
    """A training effect that is off at 0."""

    def read(scene: Scene, text: str) -> Scene:
        if whole:
            value: float = reading.whole(text, name, (int(limits[0]), int(limits[1])))
        else:
            value = reading.number(text, name, limits)
        return scene.with_effects(**{name: value})

    return _single(
        name, "N", help, read, lambda s: show(v) if (v := getattr(s.effects, name)) else None
    )


def _commas(values: Sequence[float]) -> str:
    return ",".join(map(show, values))


# In the order in which they are read: a later field may depend on an earlier one.
_FIELDS = (
    _single(
        "surface", "KEY", "a built-in surface", read_surface, lambda s: s.landscape.key or None
    ),
    _single(
        "formula",
        "TEXT",
        "your own loss, in place of a surface",
        read_formula,
        lambda s: s.landscape.text or None,
    ),
    Field(
        "param", "NAME=VALUE,...", "the surface's own numbers", read_parameters, write_parameters
    ),
    _one_of("decimal", ("auto", *MARKS), "the data's decimal mark, where 1.250 leaves it open"),
    _one_of("dates", ("auto", *ORDERS), "the data's order of day and month, where that is open"),
    Field("data", "FILE", "a CSV or .xlsx file, for line-fit or logistic", read_data, write_data),
    _amount("seed", "picks the noise and a random start", SEEDS, whole=True),
    _single(
        "start",
        "X,Y",
        "where every run starts; X for one variable; or random",
        read_start,
        lambda s: _commas(s.start) if s.landscape.size <= 2 else None,
    ),
    _single(
        "within",
        "KIND:NUMBERS",
        "project each step onto disc:R, diamond:R or box:X0,X1,Y0,Y1",
        read_within,
        lambda s: write_region(s.landscape.region) if s.landscape.region else None,
    ),
    _single(
        "l1",
        "LAMBDA",
        "add this times |x| + |y| to the loss",
        read_penalty,
        lambda s: show(s.landscape.l1) if s.landscape.l1 else None,
    ),
    _single(
        "init",
        "N",
        "with many parameters, picks the start in place of the seed",
        lambda s, t: replace(s, init=reading.whole(t, "init", SEEDS)),
        lambda s: str(s.init) if s.init is not None and s.landscape.size > 2 else None,
    ),
    _single(
        "steps",
        "N",
        f"number of updates, up to {MOST_STEPS}",
        lambda s, t: replace(s, steps=reading.whole(t, "steps", (1, MOST_STEPS))),
        lambda s: str(s.steps),
    ),
    Field(
        "rule",
        "'NAME: TEXT'",
        "an update rule of your own, for opt to run; repeatable",
        read_rules,
        lambda s: list(map(write_definition, s.rules)),
    ),
    Field(
        "opt",
        "KEY[:KNOB=VALUE,...]",
        f"a run, up to {MOST_RUNS} times; it can have its own {', '.join(OF_A_RUN)}",
        read_runs,
        lambda s: list(map(str, s.runs)),
    ),
    _single(
        "slots",
        "N,...",
        f"each run's colour and shape, from 1 to {MOST_RUNS}",
        read_slots,
        write_slots,
    ),
    _single(
        "anneal",
        "KIND[:floor=SHARE]",
        f"lower alpha over time: {', '.join(SCHEDULES)}; or multiply it by a formula in t",
        read_anneal,
        write_anneal,
    ),
    _amount("warmup", "steps over which alpha first rises", TRAINING["warmup"].limits, whole=True),
    _amount("noise", "standard deviation of gradient noise", TRAINING["noise"].limits),
    _amount("clip", "the longest gradient allowed; 0 is off", TRAINING["clip"].limits),
    _single(
        "select",
        "N",
        "the run whose rule is shown, counted from 1",
        lambda s, t: replace(s, selected=reading.whole(t, "select", (1, len(s.runs))) - 1),
        lambda s: str(s.selected + 1) if s.selected else None,
    ),
    _single(
        "share",
        "0|1",
        "give every run the selected run's alpha",
        read_share,
        lambda s: "1" if s.share else None,
    ),
    _single(
        "unshared",
        "ALPHA,...",
        "each run's own alpha, for when share is turned off",
        read_unshared,
        write_unshared,
    ),
    _single("view", "X0,X1,Y0,Y1", "the region in view", read_view, lambda s: _commas(s.view)),
    _single(
        "mode",
        "VIEW",
        "what the stage shows",
        read_mode,
        lambda s: None if s.mode == s.modes[0] else s.mode,
    ),
    _one_of("curve", CURVES, "what the curve follows"),
    _one_of("xscale", SCALES, "the curve's scale of steps"),
    _one_of("yscale", SCALES, "the curve's scale of values"),
    _one_of("across", ACROSS, "what the curve counts"),
    _switch("slopes", "reference slopes beside the curve"),
    _switch("spread", "noisy runs over 30 seeds"),
    _switch("arrows", "arrows on the ground that point downhill"),
    _one_of("height", HEIGHTS, "the scale of height in 3D"),
    _single(
        "camera",
        "X,Y,Z,X,Y,Z",
        "the eye in 3D, and the point it looks at",
        read_camera,
        lambda s: _commas(s.camera) or None,
    ),
    _single(
        "compare",
        "N[,N]",
        "the runs whose step is taken apart",
        read_compare,
        lambda s: _commas([index + 1 for index in s.compare if index < len(s.runs)]) or None,
    ),
    _single(
        "axes",
        "KNOB[,KNOB]",
        "the knobs of the map of rates",
        read_axes,
        lambda s: ",".join(s.axes) or None,
    ),
    _one_of("numbers", ("x", "y"), "the axis whose numbers are shown when a step is taken apart"),
    _single(
        "at",
        "N",
        "the step at which the play bar opens",
        lambda s, t: replace(s, at=reading.whole(t, "at", (0, MOST_STEPS))),
        lambda s: None if s.at is None else str(s.at),
    ),
    _single(
        "lesson",
        "KEY",
        "a lesson; without a surface, its own scene opens",
        lambda s, t: replace(s, lesson=t),
        lambda s: s.lesson or None,
    ),
    _single(
        "page",
        "N",
        "the lesson's scene, counted from 1",
        lambda s, t: replace(s, page=reading.whole(t, "page", (1, 999)) - 1),
        lambda s: str(s.page + 1) if s.lesson else None,
    ),
    _single(
        "phase",
        "|".join(PHASES),
        "how far the lesson's scene has come",
        lambda s, t: replace(s, phase=choice(t, "phase", PHASES)),
        lambda s: s.phase if s.lesson and s.phase != PHASES[0] else None,
    ),
    _single(
        "question",
        "CODE",
        "a scene of somebody's own lesson, as Share packs it",
        lambda s, t: replace(s, question=t),
        lambda s: (s.lesson and s.question) or None,
    ),
    _switch("present", "large type and lines, for a projector"),
    _single(
        "hide",
        "PART,...",
        f"leave out parts of the page: {', '.join(HIDEABLE)}",
        read_hide,
        lambda s: ",".join(s.hide) or None,
    ),
    _one_of("lang", ("auto", *LANGUAGES), "language; auto follows the browser"),
    _one_of("theme", THEMES, "colours; auto follows the browser"),
)


FIELDS = {field.name: field for field in _FIELDS}
