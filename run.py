"""Sets up a private environment in .venv, and then runs the app or the tests.

python run.py [--port N] [--host H]    the app; any `descent-lab` command works here
python run.py test [PYTEST OPTIONS]    the tests, the ones in Chromium included
python run.py lint                     linters and type checkers; needs Node.js
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENV = ROOT / ".venv"
BIN = ENV / ("Scripts" if os.name == "nt" else "bin")


def call(*command: str | Path) -> None:
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


def install(group: str | None = None) -> None:
    import tomllib

    lists = [(ROOT / name).read_text("utf-8") for name in ("requirements.txt", "pyproject.toml")]
    stamp = ENV / f"{group or 'app'}-{hashlib.sha256(''.join(lists).encode()).hexdigest()[:12]}"
    if not stamp.exists():
        print(f"Installing into {ENV} ...", file=sys.stderr, flush=True)
        if not shutil.which("pip", path=BIN):
            venv.create(ENV, with_pip=True)
        extra = tomllib.loads(lists[1])["dependency-groups"].get(group, [])
        call(BIN / "python", "-m", "pip", "install", "-q", "-r", "requirements.txt", *extra)
        stamp.touch()


def install_programs() -> None:
    """Debian's Chromium and nginx where this may install them; otherwise Playwright's Chromium."""
    missing = [name for name in ("chromium", "nginx") if not shutil.which(name)]
    release = Path("/etc/os-release")
    debian = release.exists() and "ID=debian" in release.read_text().split()
    if missing and debian and os.geteuid() == 0:
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-y", "-qq", *missing)
    elif "chromium" in missing:
        call(BIN / "playwright", "install", "--with-deps", "chromium")


def main(words: list[str]) -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("Descent Lab needs Python 3.15 or newer.")
    if words[:1] == ["test"]:
        install("test")
        install_programs()
        call(BIN / "python", "-m", "pytest", *words[1:])
    elif words == ["lint"]:
        install("lint")
        call(BIN / "ruff", "check")
        call(BIN / "ruff", "format", "--check")
        call(BIN / "mypy")
        call(BIN / "lint-imports")
        npm = shutil.which("npm") or sys.exit("The JavaScript checks need Node.js and npm.")
        call(npm, "ci", "--no-audit", "--no-fund")
        call(npm, "run", "lint")
    else:
        install()
        # From the caller's folder, so that file names mean what they expect.
        command = [str(BIN / "python"), "-m", "descent_lab", *words]
        sys.exit(subprocess.call(command, env=os.environ | {"PYTHONPATH": str(ROOT)}))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
