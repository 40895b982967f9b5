"""The files that a browser needs. They lie beside the Python that they belong to."""

import posixpath
import re
from importlib.util import find_spec
from pathlib import Path

from descent_lab.views import VIEWS

PACKAGE = Path(__file__).parent.parent
# Found without importing the package, which is slow and of which only this file is used.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
FONT = "page/styles/maths.woff2"
PREFIX = "lab/"
VIEW_FOLDERS = [view.folder for view in VIEWS.values()]

_IMPORT = re.compile(r'from "(\.[^"]+)"')


def modules(host: str) -> dict[str, str]:
    """Each script of this host's page, by its path from the package, after those that it imports.

    They are loaded from memory and so have no folder: an import names PREFIX and the whole path.
    """
    found: dict[str, str] = {}

    def add(path: str) -> str:
        def renamed(match: re.Match[str]) -> str:
            return f'from "{PREFIX}{add(_resolved(path, match[1]))}"'

        if path not in found:
            found[path] = _IMPORT.sub(renamed, (PACKAGE / path).read_text("utf-8"))
        return path

    for path in (f"hosts/{host}/host.js", *(f"views/{folder}/stage.js" for folder in VIEW_FOLDERS)):
        add(path)
    return found


def stylesheet(font_address: str) -> str:
    """Every style as one file, in the order in which a later one may override an earlier one."""

    def own(*names: str) -> list[Path]:
        return [PACKAGE / f"page/styles/{name}.css" for name in names]

    files = [
        PACKAGE / "figures/theme.css",
        *own(
            "widgets", "menus", "page", "stage", "runs", "dialogs", "inputs", "editor", "teaching"
        ),
        *own("layouts", "presenting", "narrow", "touch"),
        *sorted(PACKAGE.glob("views/*/style.css")),
    ]
    text = "\n".join(file.read_text("utf-8") for file in files)
    return text.replace(f'"{posixpath.basename(FONT)}"', f'"{font_address}"')


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
