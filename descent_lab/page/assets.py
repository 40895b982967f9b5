"""The files that a browser needs. They lie beside the Python that they belong to."""

import posixpath
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from descent_lab.views import VIEWS

PACKAGE = Path(__file__).parent.parent
# Found without importing the package, which is slow and of which only this file is used.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
FONT = "page/styles/maths.woff2"
VIEW_FOLDERS = [view.folder for view in VIEWS.values()]

_IMPORT = re.compile(r'from "(\.[^"]+)"')


def modules(host: str) -> dict[str, str]:
    """The source of each script that this host's page imports, by its path from the package."""
    found: dict[str, str] = {}
    waiting = [f"hosts/{host}/host.js", *(f"views/{folder}/stage.js" for folder in VIEW_FOLDERS)]
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = (PACKAGE / path).read_text("utf-8")
            waiting += [_resolved(path, match[1]) for match in _IMPORT.finditer(found[path])]
    return found


def with_imports_renamed(path: str, source: str, rename: Callable[[str], str]) -> str:
    return _IMPORT.sub(lambda match: f'from "{rename(_resolved(path, match[1]))}"', source)


def stylesheet(font_address: str) -> str:
    """Every style as one file, in the order in which a later one may override an earlier one."""

    def own(*names: str) -> list[Path]:
        return [PACKAGE / f"page/styles/{name}.css" for name in names]

    files = [
        PACKAGE / "figures/theme.css",
        *own("widgets", "layouts"),
        *sorted(PACKAGE.glob("views/*/style.css")),
        *own("teaching", "inputs", "editor", "sharing", "page"),
    ]
    text = "\n".join(file.read_text("utf-8") for file in files)
    return text.replace(f'"{posixpath.basename(FONT)}"', f'"{font_address}"')


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))
