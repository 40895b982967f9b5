import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from tests.harness import PHONE

BOWL = "surface=bowl&start=1,1&steps=40&opt=gd:alpha=0.1"


def alpha(lab, run=0):
    return float(lab.control(f"knob.{run}.alpha").input_value())


def test_the_first_screen_holds_everything_and_plays_once(visit, server):
    lab = visit(reduced_motion="no-preference")
    assert lab["[data-testid=play]"].get_attribute("aria-label") == "Pause"
    expect(lab["[data-testid=surface]"]).to_contain_text("Himmelblau")
    assert len(lab.paths()) == 3
    areas = []
    for selector in ("[data-testid=stage]", "[data-testid=curve]", ".playbar", ".runs"):
        box = lab[selector].bounding_box()
        assert (
            min(box["x"], box["y"], 1280 - box["x"] - box["width"], 720 - box["y"] - box["height"])
            >= 0
        )
        areas.append(box["width"] * box["height"])
    assert areas[0] == max(areas)
    expect(lab["[data-testid=play]"]).to_have_attribute("aria-label", "Play", timeout=30_000)
    assert lab.step == 200
    assert all(url.startswith((server, "blob:", "data:")) for url in lab.requests)


def test_moving_the_play_bar_fetches_nothing(visit):
    lab = visit(BOWL)
    lab.requests.clear()
    for step in (7, 9):
        lab["[data-play=scrub]"].fill(str(step))
        lab.page.wait_for_url(f"**at={step}*")
    lab.page.wait_for_timeout(500)  # a browser looks for the page's icon a moment later
    assert [url for url in lab.requests if url.startswith("http")] == []


def test_reduced_motion_shows_the_finished_paths(visit):
    assert visit(BOWL).step == 40


def test_paths_follow_a_slider_that_is_still_held(visit):
    lab = visit(BOWL)
    entries = lab.page.evaluate("history.length")
    x, y = lab.grab("[data-knob=alpha]")
    seen = set()
    for shift in (-12, -24, -36):
        lab.page.mouse.move(x + shift, y, steps=6)
        lab.settle()
        assert_allclose(lab.paths()[0][1], [1 - 2 * alpha(lab)] * 2, rtol=1e-6)
        seen.add(alpha(lab))
    lab.page.mouse.up()
    assert len(seen) == 3
    lab.page.wait_for_url(f"**alpha={alpha(lab)}&**")
    assert lab.page.evaluate("history.length") == entries + 1
    lab.page.go_back()
    expect(lab.control("knob.0.alpha")).to_have_value("0.1")


def test_the_last_value_wins_and_the_thumb_never_jumps_back(visit):
    lab = visit("surface=bowl&start=1,1&steps=5000&opt=gd:alpha=0.1")
    positions = lab["[data-knob=alpha]"].evaluate("""async (slider) => {
      const seen = [];
      for (let n = 0; n < 90; n++) {
        if (n < 60) {
          slider.stepDown();
          slider.dispatchEvent(new Event("input", { bubbles: true }));
        }
        await new Promise((done) => setTimeout(done, 8));
        seen.push(slider.valueAsNumber);
      }
      return seen;
    }""")
    lab.settle()
    assert positions == sorted(positions, reverse=True)
    assert positions[0] - positions[-1] == 59
    assert lab.paths()[0][1][0] == pytest.approx(1 - 2 * alpha(lab))


def test_dragging_and_clicking_move_the_start(visit):
    lab = visit(BOWL)
    lab.grab(".start")
    lab.page.mouse.move(*lab.pixel(-1, 0.5), steps=8)
    lab.settle()
    assert_allclose(lab.paths()[0][0], (-1, 0.5), atol=0.02)
    lab.page.mouse.up()
    lab.page.mouse.click(*lab.pixel(1.5, -1))
    lab.settle()
    assert_allclose(lab.numbers("start"), (1.5, -1), atol=0.02)
    assert lab.numbers("view") == [-2, 2, -2, 2]


def test_playback_needs_no_server_and_obeys_the_keys(visit):
    lab = visit(BOWL)
    sent = len(lab.messages)
    for key, step in [("Home", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10)]:
        lab.page.keyboard.press(key)
        assert lab.step == step
    pictures = [lab[f"[data-testid={name}]"] for name in ("stage", "curve")]
    lab.page.keyboard.press("Home")
    before = [picture.screenshot() for picture in pictures]
    lab.page.keyboard.press(" ")
    lab.page.wait_for_function("document.querySelector('[data-play=scrub]').value > 3")
    lab["[data-testid=play]"].click()
    paused = lab.step
    assert all(p.screenshot() != old for p, old in zip(pictures, before, strict=True))
    assert lab.step == paused
    assert len(lab.messages) == sent


def test_zoom_and_pan_survive_a_change_and_a_reload_and_resample(visit):
    lab = visit(BOWL)
    spacing = "(({ x }) => x[101] - x[100])(plot._fullData[0])"
    coarse = lab.plot(spacing)
    lab.page.mouse.move(*lab.pixel(-1, -1))
    for _ in range(6):
        lab.page.mouse.wheel(0, -200)
    lab.page.wait_for_url(lambda url: "view=-2,2,-2,2" not in url)
    lab.page.wait_for_timeout(500)
    lab.settle()
    zoomed = lab.ranges()
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.pixel(-0.7, -0.8), steps=4)
    lab.page.mouse.up()
    lab.settle()
    panned = lab.ranges()
    assert zoomed[1] - zoomed[0] < 3.5
    assert panned[0] == pytest.approx(zoomed[0] - 0.3, abs=0.03)
    assert lab.plot(spacing) < 0.9 * coarse
    lab.type("knob.0.alpha", "0,2")
    assert_allclose(lab.ranges(), panned)
    assert lab.numbers("start") == [1, 1]
    again = visit(lab.page.url)
    assert_allclose(again.ranges(), panned)
    assert again.paths() == lab.paths()


@pytest.mark.parametrize("mode", ["contour", "side"])
def test_the_zigzag_is_drawn_with_its_corners_on_equal_axes(visit, mode):
    # κ = 10 and α = 0.19 is x² + 10y² at α = 0.095.
    lab = visit(f"surface=ravine&param=kappa=10&start=1,1&opt=gd:alpha=0.19&opt=adam&mode={mode}")
    line = lab["[data-testid=stage] .tracerun00 .js-line"].get_attribute("d")
    drawn = np.array([point.split(",") for point in line[1:].split("L")[:3]], dtype=float)
    moves = np.diff(drawn, axis=0) / [1, -1]
    assert_allclose(moves / -moves[0, 1] * 1.9, [[-0.19, -1.9], [-0.1539, 1.71]], atol=0.005)


def test_side_by_side_panels_share_their_axes(visit):
    lab = visit("surface=ravine&opt=gd&opt=momentum")
    lab.press("mode", "side")
    assert lab.plot("plot.data.filter((t) => t.uid?.startsWith('run0')).map((t) => t.xaxis)") == [
        "x",
        "x2",
    ]
    before = lab.ranges()
    lab.page.get_by_label("Zoom in").click()
    lab.settle()
    assert lab.ranges() == lab.ranges("2") != before


def test_divergence_is_marked_at_the_edge_and_spares_the_view(visit):
    lab = visit("surface=bowl&start=1,0&steps=200&opt=gd:alpha=0.1")
    before = lab.ranges()
    lab.type("knob.0.alpha", "1.1")
    assert lab.ranges() == before
    expect(lab[".outcome"]).to_contain_text("Diverged")
    # x goes 1, −1.2, 1.44, −1.728, 2.07, −2.49: out through the left edge.
    (x,) = lab.plot("plot.data.find((t) => t.uid === 'run20').x")
    assert x == pytest.approx(before[0], abs=0.05)


def test_hover_gives_step_position_and_loss(visit):
    lab = visit(BOWL)
    lab.page.mouse.move(*lab.pixel(0.64, 0.64))
    expect(lab["[data-testid=stage] .hovertext"]).to_contain_text("step 2(0.64, 0.64)loss 0.8192")


def test_runs_are_added_changed_and_removed(visit):
    lab = visit(BOWL)
    for _ in range(7):
        lab.choose("add", "gd")
    assert len(lab.paths()) == 8
    assert lab.control("add").count() == 0
    lab.choose("run.1", "rmsprop")
    knobs = lab['[data-run="1"] [data-knob]'].evaluate_all(
        "(all) => all.map((s) => s.dataset.knob)"
    )
    assert knobs == ["alpha", "gamma", "eps"]
    expect(lab["[data-testid=rule] msqrt"]).to_be_visible()
    lab.press("remove", "0")
    lab.press("share")
    lab.type("knob.3.alpha", "0.03")
    assert [alpha(lab, run) for run in range(1, 8)] == [0.03] * 7
    assert lab.control("run.1").input_value() == "rmsprop"


def test_bad_input_is_named_as_text_and_changes_nothing(visit):
    lab = visit(BOWL.replace("steps=40", "steps=<img src=x>"))
    assert "steps must be a number, not “<img src=x>”" in lab.notice
    before = lab.paths()
    assert_allclose(before[0][1], (0.8, 0.8))
    lab.type("knob.0.alpha", "fast")
    assert "alpha must be a number" in lab.notice
    assert (lab.paths(), alpha(lab)) == (before, 0.1)


def test_the_loss_axis_is_logarithmic_where_it_can_be(visit):
    scale = "document.querySelector('[data-testid=curve] .js-plotly-plot').layout.yaxis.type"
    lab = visit(BOWL)
    assert lab.page.evaluate(scale) == "log"
    lab.choose("surface", "saddle")
    assert lab.page.evaluate(scale) == "linear"


def test_the_theme_follows_the_browser_until_it_is_chosen(visit):
    lab = visit(color_scheme="dark")

    def brightness():
        return np.mean(Image.open(io.BytesIO(lab["[data-testid=stage]"].screenshot())).convert("L"))

    dark = brightness()
    lab.press("theme", "light")
    assert dark < 100 < 192 < brightness()
    assert lab.field("theme") == ["light"]


def test_a_phone_works_by_touch(visit):
    lab = visit(BOWL, **PHONE)
    assert lab[".lab"].evaluate("(lab) => lab.scrollWidth") == 390
    lab.page.touchscreen.tap(*lab.pixel(-1, 1.2))
    lab.settle()
    assert_allclose(lab.numbers("start"), (-1, 1.2), atol=0.03)

    touch = lab.page.context.new_cdp_session(lab.page)

    def swipe(start, end):
        for kind, points in [("touchStart", [start]), ("touchMove", [np.mean([start, end], 0)]),
                             ("touchMove", [end]), ("touchEnd", [])]:  # fmt: skip
            fingers = [{"x": x, "y": y} for x, y in points]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            lab.page.wait_for_timeout(50)
        lab.settle()

    swipe(lab.pixel(-1, 1.2), lab.pixel(1, -1))
    assert_allclose(lab.paths()[0][0], (1, -1), atol=0.05)
    box = lab["[data-knob=alpha]"].bounding_box()
    swipe(*[(box["x"] + part * box["width"], box["y"] + 18) for part in (0.66, 0.3)])
    assert alpha(lab) < 0.01
    assert lab.paths()[0][1][0] == pytest.approx(lab.paths()[0][0][0] * (1 - 2 * alpha(lab)))


@pytest.mark.parametrize("link", ["", "mode=side", "formula=log(x)+y^2", "surface=forgetting"])
def test_a_change_leaves_the_same_picture_as_opening_its_link(visit, link):
    lab = visit(link or "surface=rosenbrock")
    for rate in ("0.0001", "30", "0.0003", "40"):
        lab.type("knob.0.alpha", rate)
    pictures = [
        np.array(Image.open(io.BytesIO(each["[data-testid=stage]"].screenshot())), dtype=int)
        for each in (lab, visit(lab.page.url))
    ]
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 40).sum() < 30


def test_scrolling_a_phone_over_a_slider_leaves_it_as_it_was(visit):
    lab = visit(**PHONE)
    before, box = lab.field("opt"), lab["[data-knob=beta]"].first.bounding_box()
    touch = lab.page.context.new_cdp_session(lab.page)
    for kind, rise in [
        ("touchStart", 0),
        *(("touchMove", n) for n in range(20, 200, 20)),
        ("touchEnd", 0),
    ]:
        finger = [{"x": box["x"] + 40, "y": box["y"] + 18 - rise}] * (kind != "touchEnd")
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
    lab.page.wait_for_timeout(600)
    lab.settle()
    assert lab[".lab"].evaluate("(lab) => lab.scrollTop") > 50
    assert lab.field("opt") == before
