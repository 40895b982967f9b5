"""The one table of fields that links, command-line options and the page's controls share."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from descent_lab.language import LANGUAGES, _
from descent_lab.scene import reading
from descent_lab.scene.model import (
    CURVES,
    HEIGHTS,
    HIDEABLE,
    MODES,
    MOST_RUNS,
    MOST_STEPS,
    THEMES,
    Run,
    Scene,
)
from descent_lab.scene.reading import InputError, Report, choice, show
from descent_lab.scene.training import SEEDS, TRAINING, random_start
from landscapes import SURFACES, FormulaError, from_formula
from landscapes.notation import GREEK
from landscapes.problems.regression import Regression
from optim import OPTIMIZERS
from optim.effects import SCHEDULES

_KNOB_ALIASES = {
    "lr": "alpha", "α": "alpha", "learning rate": "alpha",
    "β": "beta", "beta1": "beta", "β1": "beta", "momentum": "beta",
    "γ": "gamma", "beta2": "gamma", "β2": "gamma", "rho": "gamma",
    "ε": "eps", "epsilon": "eps", "weight decay": "decay",
}  # fmt: skip


@dataclass(frozen=True)
class Field:
    """`read` takes every text given for the field, and reports the parts it has to leave out."""

    name: str
    form: str
    help: str
    read: Callable[[Scene, Sequence[str], Report], Scene]
    write: Callable[[Scene], list[str]]


def _single(
    name: str, form: str, help: str, read: Callable[[Scene, str], Scene],
    write: Callable[[Scene], str | None],
) -> Field:  # fmt: skip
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


def read_optimizer(text: str) -> str:
    labels = {optimizer.label: key for key, optimizer in OPTIMIZERS.items()}
    return choice(text, "opt", OPTIMIZERS, labels | {"sgd": "gd"})


def read_knob(run: Run, name: str, text: str) -> Run:
    knobs = {knob.name: knob for knob in run.optimizer.knobs}
    knob = knobs[choice(name, f"opt {run.key}", knobs, _KNOB_ALIASES)]
    return run.having(**{knob.name: reading.number(text, f"{run.key} {knob.name}", knob.limits)})


def _read_runs(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    if len(texts) > MOST_RUNS:
        report(InputError(_("opt: a scene holds at most {most} runs.", most=MOST_RUNS)))
    runs = []
    for text in texts[:MOST_RUNS]:
        key, _colon, knobs = text.partition(":")
        try:
            run = Run.suited(read_optimizer(key), scene.landscape)
        except InputError as error:
            report(error)
            continue
        for name, value in reading.assignments(knobs):
            try:
                run = read_knob(run, name, value)
            except InputError as error:
                report(error)
        runs.append(run)
    return scene.with_runs(tuple(runs), 0) if runs else scene


def read_parameter(scene: Scene, name: str, text: str) -> Scene:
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
    with _explained("param"):
        changed = scene.landscape.having(**{parameter.name: value})
    # A setting that moves the home view has made another surface of it.
    same = changed.view == scene.landscape.view
    return (
        replace(scene, landscape=changed) if same else replace(scene.on(changed), steps=scene.steps)
    )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        raise InputError(f"{name}: {_(error.template, **error.values)}") from None


def with_data(scene: Scene, pair: tuple[int, int] | None = None) -> Scene:
    """The scene's problem on two columns of the upload: by default, the first two of numbers."""
    if not isinstance(scene.landscape, Regression):
        raise InputError(_("data: only line-fit and logistic take a data set."))
    assert scene.upload
    with _explained("data"):
        return scene.on(scene.landscape.fitted_to(scene.upload.dataset(pair)))


def _read_data(scene: Scene, text: str) -> Scene:
    if not text:
        return scene.on(SURFACES.get(scene.landscape.key, scene.landscape))
    digest, _colon, columns = text.partition(":")
    if not (scene.upload and scene.upload.digest == digest):
        raise InputError(
            _("data: a link does not carry uploaded data, so this is the built-in set. Open the "
              "same file to see the scene as it was.")
        )  # fmt: skip
    places = [scene.upload.place(name) for name in re.split(r"[,;]", columns) if columns]
    if len(places) not in (0, 2):
        raise InputError(_("Two columns of numbers, x and y, are needed."))
    return with_data(scene, (places[0], places[1]) if places else None)


def _read_mode(scene: Scene, text: str) -> Scene:
    if (mode := choice(text, "mode", MODES)) not in scene.modes:
        raise InputError(_("mode: {mode} has no meaning for this surface.", mode=mode))
    return replace(scene, mode=mode)


def _read_parameters(scene: Scene, texts: Sequence[str], report: Report) -> Scene:
    for name, value in reading.assignments(";".join(texts)):
        try:
            scene = read_parameter(scene, name, value)
        except InputError as error:
            report(error)
    return scene


def _write_parameters(scene: Scene) -> list[str]:
    text = reading.write_assignments((p.name, p.value) for p in scene.landscape.parameters)
    return [text] if text else []


def _read_surface(scene: Scene, text: str) -> Scene:
    labels = {surface.label: key for key, surface in SURFACES.items()}
    return scene.on(SURFACES[choice(text, "surface", SURFACES, labels)])


def _read_formula(scene: Scene, text: str) -> Scene:
    # Spaces of any kind become plain ones, but a new line may end a statement.
    plain = re.sub(r"[^\S\n]", " ", text)
    try:
        return scene.on(from_formula(plain))
    except FormulaError as error:
        message = _(error.template, **error.values)
        if not error.place:
            raise InputError(_("formula: {message}", message=message)) from None
        start, end = error.place
        marked = f"{plain[max(start - 12, 0) : start]}▸{plain[start : min(end + 8, start + 30)]}"
        raise InputError(
            _("formula, at character {place} ({marked}): {message}", place=start + 1,
              marked=marked.strip(), message=message), error.place,
        ) from None  # fmt: skip


def _read_anneal(scene: Scene, text: str) -> Scene:
    kind, _colon, rest = text.partition(":")
    scene = scene.with_effects(anneal=choice(kind, "anneal", SCHEDULES))
    for name, value in reading.assignments(rest):
        floor = TRAINING[choice(name, "anneal", ["floor"])]
        scene = scene.with_effects(floor=reading.number(value, "anneal floor", floor.limits))
    return scene


def _write_anneal(scene: Scene) -> str | None:
    effects = scene.effects
    return None if effects.anneal == "none" else f"{effects.anneal}:floor={show(effects.floor)}"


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


def _read_start(scene: Scene, text: str) -> Scene:
    if scene.landscape.size > 2:
        raise InputError(_("start: with this many parameters, the seed picks the start."))
    if text.strip().lower() == "random":
        return replace(scene, start=random_start(scene))
    x, y = reading.numbers(text, "start", "1,1.5")
    return replace(scene, start=(x, y))


def _read_view(scene: Scene, text: str) -> Scene:
    if text == "home":
        return replace(scene, view=scene.landscape.view)
    left, right, bottom, top = reading.numbers(text, "view", "-2,2,-1,3")
    if right <= left or top <= bottom:
        raise InputError(_("view: each lower bound must be below its upper bound."))
    # Paths reach the browser as 32-bit numbers, which a closer view would show as a staircase.
    reach = max(map(abs, (left, right, bottom, top)))
    if max(right - left, top - bottom) < max(1e-4 * reach, 1e-12):
        raise InputError(_("view: that is as close as the view can go."))
    return replace(scene, view=(left, right, bottom, top))


def _read_share(scene: Scene, text: str) -> Scene:
    shared = replace(scene, share=reading.switch(text, "share"))
    return shared.with_runs(scene.runs, scene.selected)


def _read_camera(scene: Scene, text: str) -> Scene:
    camera = () if text == "home" else reading.numbers(text, "camera", "1,-1,1,0,0,0")
    return replace(scene, camera=tuple(camera))


def _one_or_two(text: str, name: str) -> list[str]:
    parts = re.split(r"[,;\s]+", text.strip())
    if len(parts) > 2:
        raise InputError(_("{name} takes one or two values.", name=name))
    return parts


def _read_compare(scene: Scene, text: str) -> Scene:
    limits = (1, len(scene.runs))
    places = (reading.whole(part, "compare", limits) - 1 for part in _one_or_two(text, "compare"))
    return replace(scene, compare=tuple(dict.fromkeys(places)))


def _read_axes(scene: Scene, text: str) -> Scene:
    knobs = dict.fromkeys(knob.name for o in OPTIMIZERS.values() for knob in o.knobs)
    names = (choice(part, "axes", knobs, _KNOB_ALIASES) for part in _one_or_two(text, "axes"))
    return replace(scene, axes=tuple(dict.fromkeys(names)))


def _read_hide(scene: Scene, text: str) -> Scene:
    parts = {choice(part, "hide", HIDEABLE) for part in re.findall(r"[^,;\s]+", text)}
    return replace(scene, hide=tuple(part for part in HIDEABLE if part in parts))


def _commas(values: Sequence[float]) -> str:
    return ",".join(map(show, values))


# In the order in which they are read: a later field may depend on an earlier one.
_FIELDS = (
    _single("surface", "KEY", "a built-in surface", _read_surface,
            lambda s: s.landscape.key or None),
    _single("formula", "TEXT", "your own loss, in place of a surface", _read_formula,
            lambda s: s.landscape.text or None),
    _single("data", "FILE", "a CSV file, for line-fit or logistic", _read_data,
            lambda s: (s.data and s.data.tag) or None),
    Field("param", "NAME=VALUE,...", "the surface's own numbers", _read_parameters,
          _write_parameters),
    _amount("seed", "picks the noise and a random start", SEEDS, whole=True),
    _single("start", "X,Y", "where every run starts; or random", _read_start,
            lambda s: _commas(s.start) if s.landscape.size == 2 else None),
    _single("steps", "N", f"number of updates, up to {MOST_STEPS}",
            lambda s, t: replace(s, steps=reading.whole(t, "steps", (1, MOST_STEPS))),
            lambda s: str(s.steps)),
    Field("opt", "KEY[:KNOB=VALUE,...]", f"a run; give it up to {MOST_RUNS} times", _read_runs,
          lambda s: list(map(str, s.runs))),
    _single("anneal", "KIND[:floor=SHARE]", f"lower alpha over time: {', '.join(SCHEDULES)}",
            _read_anneal, _write_anneal),
    _amount("warmup", "steps over which alpha first rises", TRAINING["warmup"].limits, whole=True),
    _amount("noise", "standard deviation of gradient noise", TRAINING["noise"].limits),
    _amount("clip", "the longest gradient allowed; 0 is off", TRAINING["clip"].limits),
    _single("select", "N", "the run whose rule is shown, counted from 1",
            lambda s, t: replace(s, selected=reading.whole(t, "select", (1, len(s.runs))) - 1),
            lambda s: str(s.selected + 1) if s.selected else None),
    _single("share", "0|1", "give every run the selected run's alpha", _read_share,
            lambda s: "1" if s.share else None),
    _single("view", "X0,X1,Y0,Y1", "the region in view", _read_view, lambda s: _commas(s.view)),
    _single("mode", "|".join(MODES), "what the stage shows", _read_mode,
            lambda s: None if s.mode == MODES[0] else s.mode),
    _one_of("curve", CURVES, "what the curve follows"),
    _one_of("height", HEIGHTS, "the scale of height in 3D"),
    _single("camera", "X,Y,Z,X,Y,Z", "the eye in 3D, and the point it looks at", _read_camera,
            lambda s: _commas(s.camera) or None),
    _single("compare", "N[,N]", "the runs whose step is taken apart", _read_compare,
            lambda s: _commas([index + 1 for index in s.compare if index < len(s.runs)]) or None),
    _single("axes", "KNOB[,KNOB]", "the knobs of the map of rates", _read_axes,
            lambda s: ",".join(s.axes) or None),
    _single("at", "N", "the step at which the play bar opens",
            lambda s, t: replace(s, at=reading.whole(t, "at", (0, MOST_STEPS))),
            lambda s: None if s.at is None else str(s.at)),
    _single("lesson", "KEY", "a lesson; without a surface, its own scene opens",
            lambda s, t: replace(s, lesson=t), lambda s: s.lesson or None),
    _single("page", "N", "the lesson's scene, counted from 1",
            lambda s, t: replace(s, page=reading.whole(t, "page", (1, 999)) - 1),
            lambda s: str(s.page + 1) if s.lesson else None),
    _single("present", "0|1", "large type and lines, for a projector",
            lambda s, t: replace(s, present=reading.switch(t, "present")),
            lambda s: "1" if s.present else None),
    _single("hide", "PART,...", f"leave out parts of the page: {', '.join(HIDEABLE)}", _read_hide,
            lambda s: ",".join(s.hide) or None),
    _one_of("lang", ("auto", *LANGUAGES), "language; auto follows the browser"),
    _one_of("theme", THEMES, "colours; auto follows the browser"),
)  # fmt: skip

FIELDS = {field.name: field for field in _FIELDS}
