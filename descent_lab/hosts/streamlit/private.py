"""Every use of a part of Streamlit that it does not promise to keep. private.js has the browser's.

tests/delivery/test_private_parts.py notices when an upgrade breaks one.
"""

import re
from pathlib import Path

import streamlit as st
from streamlit.components.v1 import declare_component
lazy from streamlit.web import cli

ICON_FONT = "static/media/MaterialSymbols{rest}"  # as a route; its page fetches it, used or not
_STATIC = Path(st.__file__).parent / "static"


def serve_folder(name: str, folder: str) -> str:
    """Gives its address. A version 1 component is how Streamlit serves one; it is never shown."""
    return f"component/{declare_component(name, path=folder).name}"


def first_page_html() -> str:
    return (_STATIC / "index.html").read_text("utf-8")


def first_scripts() -> list[Path]:
    """Those that the first page names. Streamlit sends them uncompressed."""
    return [_STATIC / path for path in re.findall(r'"\./(static/js/[^"]+)"', first_page_html())]


def run_server(script: Path, options: list[str]) -> None:
    cli.main(["run", str(script), *options])


def stop_if_unwanted() -> None:
    """Streamlit ends a script here if its browser has left, or has sent a newer request."""
    st.session_state.get("lab")
