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

PLOTLY_NAME = f"plotly-{version('plotly')}"


@cache
def zipped(file: Path) -> bytes:
    return gzip.compress(file.read_bytes(), 6)


def loader_script() -> str:
    """loader.js as a Streamlit component, told where the files are served."""
    page = {
        "modules": list(assets.modules("streamlit").items()),
        "styles": assets.stylesheet(f"{assets.PREFIX}font"),
        "views": assets.VIEW_FOLDERS,
    }
    files = {
        "page.json.gz": gzip.compress(json.dumps(page).encode(), mtime=0),
        "maths.woff2": (assets.PACKAGE / assets.FONT).read_bytes(),
    }
    # Named by their contents, so that no cache can hold a stale copy.
    stamp = hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    stage = serve_folder(f"stage-{stamp}", _written("stage", files))
    plotly = serve_folder(PLOTLY_NAME, _written("plotly", {"plotly.js.gz": zipped(assets.PLOTLY)}))
    site = {
        "page": f"{stage}/page.json.gz",
        "font": f"{stage}/maths.woff2",
        "plotly": f"{plotly}/plotly.js.gz",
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
    """Streamlit serves only from a folder."""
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
            "again": _("Try again"),
        }
