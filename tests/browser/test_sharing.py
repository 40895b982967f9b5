"""What is on screen is what a link, a reload or an export shows."""

import random

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.lab import PLOT
from tests.browser.test_teaching import dialog, download, upload
from tests.harness import PHONE

BOWL = "surface=bowl&start=1,1&steps=40&opt=gd:alpha=0.1"
CAMERA = """(({ eye, center }) => [eye, center].flatMap(({ x, y, z }) => [x, y, z]))(
  plot._fullLayout.scene._scene.getCamera())"""
# After a slow frame, as the first is without a GPU, Plotly ignores a turn for as long again.
CAMERA_LISTENS = f"{PLOT}._fullLayout.scene._scene.camera.view.lastT() < performance.now()"


def keys(lab, *names):
    for name in names:
        lab.page.keyboard.press(name)
        lab.settle()


def test_the_paused_step_is_in_the_address_the_link_and_the_export(visit, tmp_path):
    lab = visit(BOWL)
    keys(lab, "Home", *["ArrowRight"] * 7)
    assert lab.field("at") == ["7"]
    dialog(lab, "share")
    assert visit(lab["[data-testid=link]"].input_value()).step == 7
    (tmp_path / "scene.html").write_bytes(download(lab, "[data-download=html]"))
    assert visit((tmp_path / "scene.html").as_uri()).step == 7
    keys(lab, "Escape", "End")
    assert lab.field("at") == []


def test_a_lessons_step_does_not_outlive_it(visit):
    lab = visit("lesson=nesterov")
    lab["[data-reveal]"].click()
    lab.press("mode", "contour")
    lab.choose("surface", "bowl")
    assert (lab.field("at"), lab.step) == ([], int(lab.field("steps")[0]))


def test_ones_own_question_reaches_a_student_as_text_with_its_answer_hidden(visit):
    lab = visit()
    dialog(lab, "editor")
    question = "<img src=x> & x+y?"
    upload(lab, "lesson", f"version: 1\nscene: A\nlink: ?{BOWL}\npredict: {question}\nwhy: So.")
    lab["[data-reveal]"].click()
    dialog(lab, "share")
    student = visit(lab["[data-testid=link]"].input_value())
    expect(student[".lesson p.predict"]).to_contain_text(question)
    expect(student[".lesson p.why"]).to_be_hidden()
    expect(student[".stage .tracerun00"]).to_have_css("opacity", "0")
    student["[data-reveal]"].click()
    expect(student[".lesson p.why"]).to_be_visible()
    assert student.paths() == lab.paths()


@pytest.mark.parametrize("by", ["touch", "mouse"])
def test_a_turn_that_ends_outside_the_picture_is_kept(visit, by):
    lab = visit(f"{BOWL}&mode=3d", **(PHONE if by == "touch" else {}))
    lab.page.wait_for_function(CAMERA_LISTENS)
    before, box = lab.plot(CAMERA), lab[".stage"].bounding_box()
    y = box["y"] + box["height"] / 2
    if by == "touch":
        touch = lab.page.context.new_cdp_session(lab.page)
        for kind, x in [("Start", 150), ("Move", 180), ("Move", 230), ("End", None)]:
            fingers = [{"x": x, "y": y}] if x else []
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    else:
        lab.page.mouse.move(box["x"] + 100, y)
        lab.page.mouse.down()
        lab.page.mouse.move(box["x"] - 5, y, steps=5)
        lab.page.mouse.up()
    lab.settle()
    turned = lab.numbers("camera")
    assert np.abs(np.subtract(turned, before)).max() > 0.2
    lab.type("knob.0.alpha", "0.25")
    assert_allclose(lab.plot(CAMERA), turned, atol=0.01)


def test_a_zoom_by_the_wheel_is_kept(visit):
    lab = visit(f"{BOWL}&mode=3d")
    before = lab.plot(CAMERA)
    lab[".stage"].hover()
    lab.page.mouse.wheel(0, -300)
    lab.page.wait_for_url("**camera=**")
    lab.settle()
    assert np.linalg.norm(lab.numbers("camera")[:3]) < 0.95 * np.linalg.norm(before[:3])
    assert_allclose(lab.plot(CAMERA), lab.numbers("camera"), atol=0.01)


def test_the_page_of_one_scene_of_a_lesson_keeps_its_question(visit, tmp_path):
    lab = visit("lesson=learning-rate&page=2")
    question = lab[".lesson p.predict"].inner_text()
    lab["[data-dialog=share]"].click()
    with lab.page.expect_download() as download:
        lab["[data-download=html]"].click()
    download.value.save_as(file := tmp_path / "scene.html")
    lab.page.goto(file.as_uri())
    expect(lab[".lesson p.predict"]).to_have_text(question)
    expect(lab[".outcome"].first).to_be_hidden()
    lab["[data-reveal]"].click()
    expect(lab[".outcome"].first).to_be_visible()


def test_a_click_on_the_picture_enters_the_number_being_typed(visit):
    lab = visit(BOWL)
    lab.control("knob.0.alpha").fill("0.25")
    lab.page.mouse.click(*lab.pixel(-1, 1))
    lab.settle()
    assert lab.field("opt") == ["gd:alpha=0.25"]


def on_screen(lab):
    """Read from the page alone, and never from its address."""
    state = lab.frame.evaluate("""() => {
      const all = (selector, read) => Array.from(document.querySelectorAll(selector), read);
      return {
        page: { ...document.querySelector(".lab").dataset },
        values: all(":is(input, select)[data-edit]", (e) => [e.dataset.edit, e.value, e.checked]),
        pressed: all("[aria-pressed=true]", (e) => e.ariaLabel ?? e.textContent),
        shapes: all(".run .shape", (e) => e.outerHTML),
        words: all(".counter, .outcome, .lesson h2, .result", (e) => e.textContent),
      };
    }""")
    if state["page"]["mode"] == "3d":
        return state, lab.plot(CAMERA)
    if state["page"]["mode"] == "step":
        return state, []
    return state | {"paths": lab.paths()}, lab.ranges()


def gestures(lab, draw):
    page = lab.page

    def click(selector):
        if found := lab[f"{selector}:visible:enabled"].all():
            draw.choice(found).click()

    def point():
        box = lab[".stage"].bounding_box()
        across, down = draw.uniform(0.25, 0.75), draw.uniform(0.25, 0.75)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag_picture():
        x, y = point()
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(draw.choice([x + 40, 250]), y + 20, steps=4)
        page.mouse.up()

    def drag_slider():
        lab["[data-knob=alpha]"].first.scroll_into_view_if_needed()
        x, y = lab.grab("[data-knob=alpha]")
        page.mouse.move(x - draw.randint(5, 30), y, steps=3)
        page.mouse.up()

    def type_and_click_away():
        lab.reach("[data-edit=steps]").fill(str(draw.randint(20, 60)))
        page.mouse.click(*point())

    def play_and_pause():
        for _press in range(2):
            click("[data-play=toggle]")

    def choose(edit, *values):
        for picker in lab[f'select[data-edit^="{edit}"]'].all()[-1:]:
            picker.select_option(draw.choice(values))

    def press(*names):
        page.keyboard.press(draw.choice(names))

    return {
        "drag the picture": drag_picture,
        "drag a slider": drag_slider,
        "type": type_and_click_away,
        "pause": play_and_pause,
        "scrub": lambda: click("[data-play=scrub]"),
        "key": lambda: press("Home", "End", "ArrowLeft", "Shift+ArrowRight"),
        "clicker": lambda: press("PageDown", "PageDown", "PageUp"),
        "view": lambda: click("[data-edit=mode]:is([value=contour], [value='3d'], [value=swarm])"),
        "one step": lambda: lab.press("mode", "step"),
        "zoom or axis": lambda: click(":is([data-zoom], [data-show-axis])"),
        "remove": lambda: click(".remove"),
        "undo": lambda: click("[data-edit=undo]"),
        "add": lambda: choose("add", "nag", "adam"),
        "change": lambda: choose("run.", "momentum", "rmsprop"),
        "button": lambda: click(":is([data-edit=share], [data-edit=shuffle], .pick)"),
    }


@pytest.mark.parametrize(
    ("seed", "link"),
    list(
        enumerate(["surface=bowl", "surface=booth&mode=3d", "lesson=nesterov", "lesson=momentum"])
    ),
)
def test_after_any_gestures_a_fresh_browser_at_the_address_shows_the_same(visit, seed, link):
    lab, draw, done = visit(link), random.Random(seed), []
    possible = gestures(lab, draw)
    for _round in range(3):
        for name in draw.sample(list(possible), 7):
            done.append(name)
            possible[name]()
            lab.settle()
        fresh = visit(lab.frame.evaluate("location.href"))
        (state, viewpoint), (fresh_state, fresh_viewpoint) = on_screen(lab), on_screen(fresh)
        assert fresh_state == state, done
        assert fresh_viewpoint == pytest.approx(viewpoint, abs=0.01), done
        fresh.page.close()
