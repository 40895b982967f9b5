"""A slow network, and a server that dies."""

from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests import harness
from tests.browser.test_teaching import upload
from tests.delay import delayed

BOWL = "surface=bowl&start=1,1&steps=40&opt=gd:alpha=0.1"
STEP_DOWN = """(slider) => {
  slider.stepDown(3);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  return document.querySelector(".now").textContent;
}"""


def test_a_slider_shows_its_exact_run_before_any_reply(visit, server):
    with delayed(server, 0.3) as distant:
        lab = visit(f"{distant}/?{BOWL}")
        lab.page.wait_for_timeout(1500)  # for the runs that are sent ahead of the first move
        # α = 0.075 multiplies θ by 0.85 at each step, so the loss ends at 2 × 0.85⁸⁰.
        assert lab["[data-knob=alpha]"].evaluate(STEP_DOWN) == "(0.002, 0.002) · loss 4.51e−6"
        lab.settle()
        assert_allclose(lab.paths()[0][1], (0.85, 0.85))

        # What was fetched for the old start must not be shown for a new one.
        x, y = lab.grab(".start")
        lab.page.mouse.move(x - 40, y + 30)
        box = lab[".start"].bounding_box()
        assert_allclose((box["x"] + 22, box["y"] + 22), (x - 40, y + 30), atol=2)
        lab.page.mouse.up()
        lab.settle()
        before = lab[".now"].inner_text()
        assert lab["[data-knob=alpha]"].evaluate(STEP_DOWN) == before
        lab.settle()


def test_a_restart_in_mid_drag_loses_nothing(visit):
    port = harness.free_port()
    url, command = f"http://127.0.0.1:{port}", harness.streamlit("app.py", port)
    with harness.serving(command, url):
        lab = visit(f"{url}/?surface=line-fit&steps=200&opt=gd")
        upload(lab, "data", "0,1\n1,3\n2,5\n")
        x, y = lab.grab("[data-knob=alpha]")
        lab.page.mouse.move(x - 10, y)
    lab.page.mouse.move(x - 45, y)
    lab.page.mouse.up()
    alpha = lab.control("knob.0.alpha").input_value()
    expect(lab["[data-notice=disconnected]"]).to_be_visible()
    lab.page.wait_for_timeout(6000)  # long enough for Streamlit to bring up its own dialog
    lab["[data-testid=play]"].click(timeout=3000)
    lab.page.wait_for_function("document.querySelector('[data-play=scrub]').value % 200 > 5")
    with harness.serving(command, url):
        lab.page.wait_for_url(f"**alpha={alpha}&**", timeout=90_000)
        lab.settle()
        expect(lab["[data-notice=disconnected]"]).to_be_hidden()
        expect(lab["[data-testid=data]"]).to_contain_text("3 rows")
        expect(lab["[data-notice=errors]"]).to_be_hidden()
