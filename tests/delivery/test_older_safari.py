"""What Safari 16.5 lacks, taken away from Chromium. `npm run lint` checks the rest."""

import sys

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.browser.lab import Lab

WITHOUT_NEWER_FEATURES = """
for (const name of ["popover", "showPopover", "hidePopover", "togglePopover"])
  delete HTMLElement.prototype[name];
delete Element.prototype.checkVisibility;
delete Promise.withResolvers;
delete Promise.try;
delete Object.groupBy;
delete Map.groupBy;
delete URL.canParse;
delete URL.parse;
delete AbortSignal.any;
delete String.prototype.toWellFormed;
delete window.requestIdleCallback;
for (const name of ["map", "filter", "forEach", "find", "some", "every", "reduce", "toArray"])
  delete Iterator.prototype[name];
delete window.Iterator;
for (const name of ["union", "intersection", "difference", "isSubsetOf"])
  delete Set.prototype[name];
delete RegExp.escape;
delete RegExp.prototype.unicodeSets;
const withoutV = (original, values) => {
  if (values[1]?.includes("v")) throw new SyntaxError("Invalid flags");
  return new original(...values);
};
window.RegExp = new Proxy(RegExp, {
  construct: withoutV,
  apply: (original, _this, values) => withoutV(original, values),
});
"""
ERRORS = "[data-notice=errors]"


@pytest.fixture(scope="module", params=["", "/course/lab"], ids=["at the root", "under a prefix"])
def own_server(request):
    """Started by the app's own command, since `streamlit run app.py` cannot mend Streamlit."""
    port = harness.free_port()
    url = f"http://127.0.0.1:{port}{request.param}"
    command = [sys.executable, "-m", "descent_lab", "--host=127.0.0.1", f"--port={port}"]
    with harness.serving(command, url, env={"STREAMLIT_SERVER_BASE_URL_PATH": request.param}):
        yield url


@pytest.fixture
def lab(browser, own_server):
    with browser.new_context(**harness.PHONE, reduced_motion="reduce") as context:
        context.add_init_script(WITHOUT_NEWER_FEATURES)
        opened = Lab(context.new_page(), f"{own_server}/?surface=bowl&opt=gd")
        yield opened
        assert opened.errors == []


def test_a_notice_stays_within_reach_over_a_dialog_and_after_it(lab):
    lab.type("formula", "(x")
    expect(lab[ERRORS]).to_contain_text("bracket")
    lab.reach("[data-dialog=share]").tap()
    expect(lab["dialog"]).to_be_visible()
    lab[f"{ERRORS} [data-dismiss]"].tap(trial=True)  # fails if anything covers it
    lab.page.keyboard.press("Escape")
    expect(lab["dialog"]).to_be_hidden()
    lab[f"{ERRORS} [data-dismiss]"].tap()
    expect(lab[ERRORS]).to_be_hidden()


def test_a_notice_that_comes_while_a_dialog_is_open_can_be_dismissed(lab):
    lab["[data-dialog=lessons]"].tap()
    lab["dialog [data-dialog=editor]"].tap()
    expect(lab["dialog"]).to_be_visible()
    not_a_lesson = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"not a lesson"}
    lab["[data-file=lesson]"].set_input_files(not_a_lesson)
    lab[f"{ERRORS} [data-dismiss]"].tap()
    expect(lab[ERRORS]).to_be_hidden()
    expect(lab["dialog"]).to_be_visible()
