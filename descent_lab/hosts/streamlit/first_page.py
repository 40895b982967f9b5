"""Streamlit's first page and its scripts, served so that an old or slow phone can open them."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from descent_lab.hosts.streamlit.private import ICON_FONT, first_page_html, first_scripts
from descent_lab.hosts.streamlit.site import PLOTLY_NAME, zipped
from descent_lab.page.assets import PLOTLY

_PLOTLY = f"lab/{PLOTLY_NAME}.js"


def _path() -> str:
    prefix = st.get_option("server.baseUrlPath").strip("/")
    return f"/{prefix}/" if prefix else "/"


def before_streamlit(app: ASGIApp) -> ASGIApp:
    """A middleware, because Streamlit lets no route take the address of one of its scripts."""
    scripts = [_script(f"static/js/{file.name}", file) for file in first_scripts()]
    no_icons = Route(_path() + ICON_FONT, Response(status_code=204))  # none of them is ever seen
    routes = [_first_page(), no_icons, *scripts, _script(_PLOTLY, PLOTLY)]
    router = Router(routes, redirect_slashes=False, default=app)

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        await (router if scope["type"] == "http" else app)(scope, receive, send)

    return dispatch


def _first_page() -> Route:
    script, splash = (
        Path(__file__).with_name(name).read_text("utf-8")
        for name in ("older_safari.js", "splash.html")
    )
    # A plain script runs before any module, wherever it stands. loader.js looks for the meta tag.
    head = f'<script>{script}</script><meta name="plotly" content="{_PLOTLY}"></head>'
    page = first_page_html().replace("</head>", head).replace("</body>", f"{splash}</body>")
    return Route(_path(), lambda _: HTMLResponse(page, headers={"Cache-Control": "no-cache"}))


def _script(address: str, file: Path) -> Route:
    """Compressed once for all visitors. Their browsers may keep it, and its compiled code."""

    def respond(request: Request) -> Response:
        headers = {
            "Cache-Control": "public, max-age=31536000, immutable",
            "Vary": "Accept-Encoding",
        }
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return FileResponse(file, headers=headers, media_type="text/javascript")
        headers["Content-Encoding"] = "gzip"
        return Response(zipped(file), headers=headers, media_type="text/javascript")

    return Route(_path() + address, respond)


@asynccontextmanager
async def open_in_browser(_app: object) -> AsyncIterator[None]:
    """Streamlit does this for a plain script, and not for an st.App."""
    if not st.get_option("server.headless"):
        address = st.get_option("server.address")
        host = "localhost" if address in (None, "0.0.0.0", "::") else address
        url = f"http://{host}:{st.get_option('server.port')}{_path()}"
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()  # it may block
    yield
