"""The command line's options. Those of a scene come from the link's table of fields."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from descent_lab import lessons
from descent_lab.experiments import report
from descent_lab.figures.cautions import formula_note, misfit_words, rule_warnings
from descent_lab.language import _
from descent_lab.readers.text import LARGEST, decode
from descent_lab.scene import InputError, Scene
from descent_lab.scene.data import data_words
from descent_lab.scene.fields import FIELDS
from descent_lab.scene.link import overridden, split_link
from descent_lab.scene.modes import MODES
from descent_lab.scene.reading import show
from descent_lab.scene.uploads import with_upload
from descent_lab.visit.files import Files
from landscapes import SURFACES
from optim import OPTIMIZERS


def _catalogue() -> str:
    rows = [
        [
            f"  {key}",
            ", ".join(
                k.name if k.name == "alpha" else f"{k.name}={show(k.default)}"
                for k in optimizer.knobs
            ),
        ]
        for key, optimizer in OPTIMIZERS.items()
    ]
    surfaces = [[f"  {key}", surface.group] for key, surface in SURFACES.items()]
    return (
        f"optimizers and their knobs (alpha's default suits the surface):\n{report.columns(rows)}\n"
        f"surfaces:\n{report.columns(surfaces)}\nviews: {', '.join(MODES)}"
    )


def _command(commands: Any, name: str, help: str, formats: bool = True) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(
        name,
        help=help,
        description=help,
        epilog=_catalogue(),
        usage="%(prog)s [LINK] [OPTIONS]",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("link", nargs="?", default="", help="a link; options replace its fields")
    if formats:
        parser.add_argument("--format", choices=report.FORMATS, default="table", type=str.lower)
    group = parser.add_argument_group("scene")
    for field in FIELDS.values():
        group.add_argument(f"--{field.name}", action="append", metavar=field.form, help=field.help)
    group.add_argument("--columns", metavar="X,Y", help="the data's columns, by name or number")
    return parser


def parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="descent-lab", description="Without a command, serves the app.", allow_abbrev=False
    )
    parser.add_argument("--port", default="8501", metavar="N", help="default: 8501")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    commands = parser.add_subparsers(dest="command")
    _command(commands, "run", "print the runs of a scene")
    _command(commands, "tune", "tune each run's knobs, and print the runs")

    maps = commands.add_parser("map", help="how the first run ends, over its knobs or its start")
    kinds = maps.add_subparsers(dest="kind", required=True)
    rates = _command(kinds, "rates", "steps to a minimum over alpha and beta")
    rates.add_argument("--alpha", metavar="LO:HI:N", help="spaced geometrically")
    rates.add_argument("--beta", metavar="LO:HI:N", help="spaced evenly")
    basins = _command(kinds, "basins", "the minimum that each start in the view reaches")
    basins.add_argument("--size", default="64", metavar="N", help="cells a side; default: 64")

    export = _command(commands, "export", "write the scene to a file", formats=False)
    export.add_argument(
        "--to", required=True, metavar="FILE", help="ending in .png, .svg, .pdf, .html, .py or .csv"
    )
    export.add_argument("--size", metavar="WxH", help="of an image, in pixels: 800x600")
    export.add_argument("--with-curve", action="store_true", help="put the curve beside the view")
    export.add_argument("--lines-only", action="store_true", help="no colour, for print")
    check = _command(commands, "check", "compare a path with the true one", formats=False)
    check.add_argument("--path", required=True, metavar="FILE", help="- is standard input")
    check.add_argument(
        "--path-columns", metavar="X,Y", help="the path's columns, by name or number, as shown"
    )

    # A value may begin with a minus, as in `--start -1,2`, which argparse would take for an option.
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and joined[-1][2:] in FIELDS:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return parser.parse_args(joined)


def scene_of(args: argparse.Namespace, files: Files) -> Scene:
    given = {name: texts for name in FIELDS if (texts := getattr(args, name))}
    pairs = overridden(
        split_link(args.link), [(name, text) for name in given for text in given[name]]
    )
    # A lesson file's name stands where a shipped lesson's key would.
    if (args.lesson or [""])[-1].lower().endswith(".txt"):
        files.lesson = lessons.read_lesson(decode(read_bytes(args.lesson[-1])))
        pairs = [(name, lessons.OWN if name == "lesson" else text) for name, text in pairs]
    if args.columns and not args.data:
        raise InputError(_("columns: give the file too, with --data."))
    if args.data:
        upload = files.open_data(read_bytes(args.data[-1]))
        linked = dict(split_link(args.link)).get("data", "")
        columns = args.columns or linked.partition(f"{upload.digest}:")[2]
        is_saved_scene = linked.startswith(upload.digest) and not args.surface
        pairs = with_upload(pairs, upload, columns=columns, standardise=not is_saved_scene)
    scene = lessons.open_fields(pairs, files.lesson, upload=files.data)
    warnings = (sentence for rule in scene.rules for sentence in rule_warnings(rule))
    misfits = {run.key: misfit_words(scene.landscape, run.optimizer) for run in scene.runs}
    unsuited = (f"{key}: {words}" for key, words in misfits.items() if words)
    for sentence in [*_notes(scene), *warnings, *unsuited]:
        print(sentence, file=sys.stderr)
    return scene


def _notes(scene: Scene) -> list[str]:
    """What the page says beside the formula and the data."""
    if not (scene.upload and scene.data and scene.columns):
        return list(filter(None, [formula_note(scene.landscape)]))
    notes = data_words(scene.upload, scene.data, scene.columns)
    if scene.landscape.fit and scene.landscape.fit.standardise:
        notes.append(
            _(
                "The data is standardised, so the path is in standard units and the fit in the "
                "data’s own. To turn that off, add --param standardise=0."
            )
        )
    return notes


def read_bytes(name: str) -> bytes:
    """At most one byte past the limit, which is enough for the reader to refuse it."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(LARGEST + 1)
        with Path(name).open("rb") as file:
            return file.read(LARGEST + 1)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from None
