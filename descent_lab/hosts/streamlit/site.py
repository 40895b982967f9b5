"""The page's files as Streamlit serves them, and the script that fetches them."""

import gzip
import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from descent_lab.hosts.streamlit.private import serve_folder
from descent_lab.language import LANGUAGES, _, speaking
from descent_lab.page import assets

_LOAD_ATTEMPTS = 4  # with the loader's pauses, these ride out six seconds without a network


def loader_script() -> str:
    """loader.js as a Streamlit component, told where the files are served."""
    modules = assets.modules("streamlit")
    files = {path: source.encode() for path, source in modules.items()}
    files["page.css"] = assets.stylesheet(assets.FONT).encode()
    files[assets.FONT] = (assets.PACKAGE / assets.FONT).read_bytes()
    # Named by their contents, so that no cache can hold a stale copy.
    stamp = hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    stage = _written("stage", files)
    plotly = _written("plotly", {"plotly.js.gz": gzip.compress(assets.PLOTLY.read_bytes(), 6)})
    site = {
        "folders": [serve_folder(f"stage-{stamp}-{n}", stage) for n in range(_LOAD_ATTEMPTS)],
        "modules": sorted(modules),
        "views": assets.VIEW_FOLDERS,
        "plotly": serve_folder(f"plotly-{version('plotly')}", plotly) + "/plotly.js.gz",
        "words": {language: _failure_words(language) for language in LANGUAGES},
    }
    # It goes out with every reply, and half of it is comments.
    source = Path(__file__).with_name("loader.js").read_text("utf-8")
    code = re.sub(r"^ *(//|/\*\*|\*).*\n", "", source, flags=re.MULTILINE)
    return f"{code}export default (component) => receive(component, {json.dumps(site)});"


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="descent-lab-")


def _written(folder: str, files: dict[str, bytes]) -> str:
    """A copy, so that the Python beside these files is not served with them."""
    root = Path(_scratch().name, folder)
    for path, contents in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(contents)
    return str(root)


def _failure_words(language: str) -> dict[str, str]:
    with speaking([language]):
        return {
            "plotly": _("Plotly, which draws the figures, could not be loaded."),
            "scripts": _("The page’s scripts could not be loaded."),
            "styles": _("The page’s styles could not be loaded."),
            "again": _("Try again"),
        }
