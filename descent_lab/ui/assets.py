"""Where the browser's files are."""

from importlib.util import find_spec
from pathlib import Path

STAGE = Path(__file__).parent / "stage"
# Found without importing the package, which is slow and of which only this file is used.
PLOTLY = Path(getattr(find_spec("plotly"), "origin", "")).parent / "package_data" / "plotly.min.js"
