"""The `descent-lab` command."""

import signal
import sys
from collections.abc import Sequence

from descent_lab.cli import commands
from descent_lab.cli.options import parse
from descent_lab.scene import InputError


def main(words: Sequence[str] | None = None) -> int:
    args = parse(sys.argv[1:] if words is None else words)
    if args.command and words is None and hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly under `| head`
    try:
        return commands.BY_NAME[args.command or "serve"](args) or 0
    except InputError as error:
        print(f"descent-lab: {error}", file=sys.stderr)
        return 2
