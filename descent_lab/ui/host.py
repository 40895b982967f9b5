"""The one module that touches Streamlit's state and the address bar."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from descent_lab.scene.link import split_link
from descent_lab.ui.exchange import Request, answer

STAGE = Path(__file__).parent / "stage"
PLOTLY = Path(plotly.__file__).parent / "package_data"

_LOADER = """
export default async (component) => {{
  const at = (path) => new URL(path, document.baseURI).href;
  const page = await import(at("component/{stage}/streamlit.js"));
  page.connect(component, at("component/{plotly}/plotly.min.js"));
}};
"""


@cache
def _stamp() -> str:
    """Names the stage's folder by its contents, so that no cache can hold a stale copy."""
    files = sorted(file for file in STAGE.rglob("*") if file.is_file())
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    # A version 1 component is how Streamlit serves a folder; neither of these is ever shown.
    stage = declare_component(f"stage-{_stamp()}", path=STAGE)
    library = declare_component(f"plotly-{plotly.__version__}", path=PLOTLY)
    loader = _LOADER.format(stage=stage.name, plotly=library.name)
    return st.components.v2.component("descent_lab", js=loader, isolate_styles=False)


def main() -> None:
    sent = st.session_state.get("lab", {}).get("request")
    if sent is None:
        st.set_page_config(page_title="Descent Lab", layout="wide")
        query = {name: st.query_params.get_all(name) for name in st.query_params}
        request = Request(link=urlencode(query, doseq=True), opening=True)
    else:
        request = Request(**sent)

    reply = answer(request)
    if request.commit:
        # Through Streamlit, because only it can reach the address of a page that embeds the app.
        fields: dict[str, list[str]] = {}
        for name, text in split_link(reply.link):
            fields.setdefault(name, []).append(text)
        if fields != {name: st.query_params.get_all(name) for name in st.query_params}:
            st.query_params.from_dict(fields)

    state = _component()(key="lab", data=reply.body, on_request_change=lambda: None)
    if state.get("request") != sent:
        st.rerun()  # a restarted server learns of the browser's request only once it has mounted
