"""What each command does."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np

from descent_lab.cli import tables
from descent_lab.cli.options import read_bytes, scene_of
from descent_lab.errors import quote
from descent_lab.experiments import maps, race, report
from descent_lab.experiments.checking import Choice, Verdict, check
from descent_lab.experiments.terrain import minima
from descent_lab.exports import image
from descent_lab.language import _
from descent_lab.readers.printed import read_path
from descent_lab.readers.text import decode
from descent_lab.scene import InputError, Scene
from descent_lab.scene.reading import choice, number, whole
from descent_lab.views.check.words import excerpt, verdict_words
from descent_lab.views.picture import PictureOptions, image_of, read_size
from descent_lab.views.view import Showing
from descent_lab.visit.files import Files
from descent_lab.visit.visit import Visit
lazy from descent_lab.hosts.streamlit.serve import serve  # Streamlit is slow to import
lazy from descent_lab.page.downloads import download  # the page's templates are slow to import

_LONGEST_AXIS = 1024


def _serve(args: Namespace) -> None:
    serve(args.host, whole(args.port, "port", (1, 65535)))


def _runnable(args: Namespace, files: Files | None = None) -> Scene:
    return _with_a_start(scene_of(args, files or Files()))


def _with_a_start(scene: Scene) -> Scene:
    with np.errstate(all="ignore"):
        if not np.isfinite(scene.landscape.value(scene.setup.start)):
            raise InputError(_("start: the loss cannot be computed there."))
    return scene


def _on_a_plane(args: Namespace, sizes: tuple[int, ...] = (1, 2)) -> Scene:
    scene = scene_of(args, Files())
    if scene.landscape.size not in sizes:
        raise InputError(_("This command needs a surface with two parameters."))
    return scene


def _run(args: Namespace) -> None:
    formats = report.FORMATS | {"table": tables.as_runs}
    sys.stdout.write(formats[args.format](_runnable(args)))


def _tune(args: Namespace) -> None:
    formats = report.FORMATS | {"table": tables.as_race}
    sys.stdout.write(formats[args.format](race.tune(_with_a_start(_on_a_plane(args)))))


def _spaced(text: str, name: str, limits: tuple[float, float]) -> tuple[float, ...]:
    if text.count(":") != 2:
        raise InputError(
            _("{name} needs LO:HI:N, such as 0.01:0.9:30, not {text}.", name=name, text=quote(text))
        )
    *ends, count = text.split(":")
    low, high = (number(end, name, limits) for end in ends)
    if low > high or (name == "alpha" and low == 0):
        raise InputError(
            _("{name}: LO must not be above HI, and an alpha must be above 0.", name=name)
        )
    size = whole(count, f"{name} N", (1, _LONGEST_AXIS))
    values = np.geomspace(low, high, size) if name == "alpha" else np.linspace(low, high, size)
    return tuple(values.tolist())


def _map_rates(args: Namespace) -> str:
    scene = _with_a_start(_on_a_plane(args))
    run = scene.runs[0]
    knobs = {knob.name: knob for knob in run.optimizer.knobs}
    decays = [knob.name for knob in run.optimizer.knobs if knob.name in ("beta", "beta_1")]
    decays += [
        knob.name for knob in run.optimizer.knobs if run.optimizer.text and knob.scale == "decay"
    ]
    # What the first run calls each option's knob.
    names = {"alpha": run.optimizer.rate_knob, "beta": [*decays, ""][0]}
    for option, name in names.items():
        if not name and (option == "alpha" or args.beta):
            raise InputError(
                _("{name}: the first run, {key}, has no such knob.", name=option, key=run.key)
            )
    axes = maps.rate_axes(scene, run, [name for name in names.values() if name])
    for option, name in names.items():
        if text := getattr(args, option):
            axes[name] = _spaced(text, option, knobs[name].limits)
    ends = maps.rates(scene.setup, run, axes)
    shown = {option: axes.get(name, [None]) for option, name in names.items()}
    return report.as_map(shown, {"outcome": ends.outcome, "steps": ends.steps}, args.format)


def _map_basins(args: Namespace) -> str:
    scene = _on_a_plane(args)
    x, y = maps.cell_centres(scene.view, whole(args.size, "size", (1, _LONGEST_AXIS)))
    size = scene.landscape.size
    ends = maps.basins(scene.setup, scene.runs[0], x, y if size == 2 else [0])
    known = minima(scene.landscape, scene.view)
    cells = {"outcome": ends.outcome, "steps": ends.steps}
    cells["minimum"] = maps.which_minimum(ends, known)
    places = [point.coordinates(size).tolist() for point in known]
    return report.as_map(
        {"x": x, "y": y if size == 2 else [None]}, cells, args.format, minima=places
    )


def _map(args: Namespace) -> None:
    sys.stdout.write((_map_rates if args.kind == "rates" else _map_basins)(args))


def _export(args: Namespace) -> None:
    visit, target = Visit(), Path(args.to)
    scene, kind = _runnable(args, visit.files), target.suffix.lower()[1:]
    if kind in image.FORMATS:
        size = read_size(args.size) if args.size else None
        options = PictureOptions(size=size, with_curve=args.with_curve, lines_only=args.lines_only)
        contents = image_of(Showing(scene, visit), kind, options)
    elif kind not in ("html", "py", "csv"):
        raise InputError(_("to: the file’s name must end in .png, .svg, .pdf, .html, .py or .csv."))
    elif args.size or args.with_curve or args.lines_only:
        raise InputError(_("--size, --with-curve and --lines-only are for .png, .svg and .pdf."))
    else:
        kind = "lesson-html" if kind == "html" and scene.lesson else kind
        contents = download(kind, scene, visit)[1]
    try:
        target.write_bytes(contents)
    except OSError as error:
        raise InputError(f"{target}: {error.strerror}.") from None


def _check(args: Namespace) -> int:
    scene = _with_a_start(_on_a_plane(args, sizes=(2,)))
    printed, run = read_path(decode(read_bytes(args.path))), scene.runs[scene.selected]
    verdict = check(scene.setup, run, printed, Choice())
    if args.path_columns:
        verdict = check(scene.setup, run, printed, _path_columns(args.path_columns, verdict))
    print("\n".join(verdict_words(verdict, run)))
    print(f"\n{tables.as_excerpt(verdict, scene.landscape.formula.variables)}", end="")
    return int(verdict.wrong is not None)


def _path_columns(text: str, verdict: Verdict) -> Choice:
    names = excerpt(verdict).names

    def place(word: str) -> int:
        if word.strip().isdecimal():
            return list(names)[whole(word, "path-columns", (1, len(names))) - 1]
        by_name = {name: column for column, name in names.items()}
        return by_name[choice(word, "path-columns", by_name)]

    if len(words := text.split(",")) != 2:
        raise InputError(_("Two columns of numbers, x and y, are needed."))
    return Choice(verdict.reading.source, *map(place, words))


BY_NAME: dict[str, Callable[[Namespace], int | None]] = {
    "serve": _serve,
    "run": _run,
    "tune": _tune,
    "map": _map,
    "export": _export,
    "check": _check,
}
