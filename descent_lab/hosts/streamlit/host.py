"""The one module that touches Streamlit's state and the address bar."""

import gc
import sys
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

import streamlit as st

from descent_lab.engine.memory import share_one_heap
from descent_lab.hosts.streamlit.private import stop_if_unwanted
from descent_lab.hosts.streamlit.session import Session
from descent_lab.hosts.streamlit.site import loader_script
from descent_lab.page.messages import Browser
from descent_lab.scene.link import split_link

_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="17" cy="17" r="15" '
    'fill="#a9dbcf"/><circle cx="19" cy="20" r="8" fill="#3f86b8"/><path d="M4 3l7 19 4-10 4 8" '
    'fill="none" stroke="#d9480f" stroke-width="4" stroke-linejoin="round"/></svg>'
)
_STATUS = """
export default ({ data }) => {
  dispatchEvent(new CustomEvent("descent-lab-status", { detail: data.words }));
};
"""


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    # One request computes at a time, and the thread that sends replies should not wait 5 ms for it.
    sys.setswitchinterval(0.001)
    share_one_heap()
    gc.freeze()  # or every full collection would go through all of SymPy
    return st.components.v2.component("descent_lab", js=loader_script(), isolate_styles=False)


def _write_address(link: str) -> None:
    """Through Streamlit, because only it can reach the address of a page that embeds the app."""
    fields: dict[str, list[str]] = {}
    for name, text in split_link(link):
        # Streamlit would write a plain space as +, which in a formula reads as a sum.
        fields.setdefault(name, []).append(text.replace(" ", "\u00a0"))
    if fields != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(fields)


@st.cache_resource(scope="session", on_release=Session.close, show_spinner=False)
def _session() -> Session:
    """Released as soon as the browser disconnects, which st.session_state is not."""
    return Session()


def _reporter(browser: Browser) -> Callable[[str], None]:
    """Sends words to the page while the script still runs."""
    slot, counter = cache(st.empty), count()  # made with the first report, as most have none

    def report(words: str) -> None:
        stop_if_unwanted()
        if browser.listens:
            with slot():
                _status_component()(data={"words": words, "count": next(counter)})

    return report


@st.cache_resource(show_spinner=False)
def _status_component() -> Any:
    return st.components.v2.component("descent_lab_status", js=_STATUS)


def main() -> None:
    # The browser sends even the first link, because st.query_params turns x+y into "x y".
    sent = st.session_state.get("lab", {}).get("request")
    body = b"{}"
    place = st.container()  # held from the outset, so that a report never takes the page's place
    if sent is None:
        # A browser would fetch Streamlit's own icon again each time that the address changes.
        st.set_page_config(page_title="Descent Lab", page_icon=_ICON, layout="wide")
    else:
        body, committed = _session().receive(sent, _reporter)
        if committed:
            _write_address(committed)
    with place:
        state = _component()(key="lab", data=body, on_request_change=lambda: None)
    if state.get("request") != sent:
        st.rerun()  # a restarted server learns of the browser's request only once it has mounted
