"""Streamlit's first page, with older_safari.js put before the script that needs it."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.responses import HTMLResponse
from starlette.routing import Route

from descent_lab.hosts.streamlit.private import first_page_html


def _path() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/" if prefix else "/"


def first_page_route() -> Route:
    page = first_page_html()
    script = Path(__file__).with_name("older_safari.js").read_text("utf-8")
    # A plain script runs before any module, wherever it stands.
    page = page.replace("</head>", f"<script>{script}</script></head>")
    return Route(_path(), lambda _: HTMLResponse(page, headers={"Cache-Control": "no-cache"}))


@asynccontextmanager
async def open_in_browser(_app: object) -> AsyncIterator[None]:
    """Streamlit does this for a plain script, and not for an st.App."""
    if not st.get_option("server.headless"):
        address = st.get_option("server.address")
        host = "localhost" if address in (None, "0.0.0.0", "::") else address
        url = f"http://{host}:{st.get_option('server.port')}{_path()}"
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # it may block
    yield
