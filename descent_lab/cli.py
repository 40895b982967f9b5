"""The `descent-lab` command."""

import argparse
import signal
import sys
from collections.abc import Sequence

from descent_lab.experiments import report
from descent_lab.experiments.paths import traces
from descent_lab.scene import InputError, Scene
from descent_lab.scene.fields import FIELDS
from descent_lab.scene.link import read_fields, split_link
from descent_lab.scene.reading import show, whole
from landscapes import SURFACES
from optim import OPTIMIZERS


def _catalogue() -> str:
    rows = [
        [f"  {key}", ", ".join(k.name if k.name == "alpha" else f"{k.name}={show(k.default)}"
                               for k in optimizer.knobs)]
        for key, optimizer in OPTIMIZERS.items()
    ]  # fmt: skip
    surfaces = [[f"  {key}", surface.why] for key, surface in SURFACES.items()]
    return (
        f"optimizers and their knobs (alpha's default suits the surface):\n{report.columns(rows)}\n"
        f"surfaces:\n{report.columns(surfaces)}"
    )


def _scene_options() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("link", nargs="?", default="", help="a link; options replace its fields")
    group = parser.add_argument_group("scene")
    for field in FIELDS.values():
        group.add_argument(f"--{field.name}", action="append", metavar=field.form, help=field.help)
    return parser


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="descent-lab", description="Without a command, serves the app."
    )
    parser.add_argument("--port", default="8501", metavar="N", help="default: 8501")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
    commands = parser.add_subparsers(dest="command")
    run = commands.add_parser(
        "run",
        help="print the runs of a scene",
        parents=[_scene_options()],
        epilog=_catalogue(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    run.add_argument("--format", choices=report.FORMATS, default="table", type=str.lower)
    return parser


def _joined(words: Sequence[str]) -> list[str]:
    """Lets a value begin with a minus, as in `--start -1,2`, which argparse takes for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and joined[-1][2:] in FIELDS:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _scene(args: argparse.Namespace) -> Scene:
    given = {name: texts for name in FIELDS if (texts := getattr(args, name))}
    pairs = [(name, text) for name, text in split_link(args.link) if name not in given]
    scene = read_fields(pairs + [(name, text) for name in given for text in given[name]])
    if not all(len(trace.loss) for trace in traces(scene)):
        raise InputError("start: the loss cannot be computed there.")
    return scene


def main(words: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(_joined(sys.argv[1:] if words is None else words))
    try:
        if args.command is None:
            from descent_lab.ui.serve import serve  # Streamlit is slow to import

            serve(args.host, whole(args.port, "port", (1, 65535)))
        else:
            if hasattr(signal, "SIGPIPE") and words is None:
                signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly under `| head`
            sys.stdout.write(report.FORMATS[args.format](_scene(args)))
    except InputError as error:
        print(f"descent-lab: {error}", file=sys.stderr)
        return 2
    return 0
