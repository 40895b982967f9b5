"""What the picture and the cards say by themselves."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_teaching import dialog, upload

BOWL = "surface=bowl&start=1,1&steps=60&opt=gd:alpha=0.1"
ORANGE, VIOLET = (0xD9, 0x48, 0x0F), (0x7B, 0x2F, 0xE0)


def labels(lab):
    return lab[".stage .label:visible"].all_inner_texts()


def pixels(lab, selector="[data-testid=stage]"):
    return np.array(Image.open(io.BytesIO(lab[selector].screenshot())).convert("RGB"), dtype=int)


def count(picture, colour):
    return int((np.abs(picture - colour).max(axis=2) < 25).sum())


def distance(box, point):
    across = max(box["x"] - point[0], point[0] - box["x"] - box["width"], 0)
    down = max(box["y"] - point[1], point[1] - box["y"] - box["height"], 0)
    return np.hypot(across, down)


@pytest.mark.parametrize("link", ["", "at=12", "surface=bowl", "surface=rosenbrock"])
def test_each_run_is_named_beside_its_head(visit, link):
    lab = visit(link)
    assert "minimum" in labels(lab)
    for name, path in zip(("Gradient descent", "Momentum", "Adam"), lab.paths(), strict=True):
        box = lab[".stage .label"].get_by_text(name).bounding_box()
        assert 5 < distance(box, lab.pixel(*path[lab.step])) < 45, name


def test_the_hint_goes_once_the_start_has_been_dragged(visit):
    lab = visit(BOWL)
    assert "Start: drag me" in labels(lab)
    x, y = lab.grab("[data-testid=start]")
    lab.page.mouse.move(x - 30, y, steps=2)
    lab.page.mouse.up()
    lab.settle()
    assert labels(lab)[0] == "start"
    lab.page.reload()
    lab.settle()
    assert labels(lab)[0] == "start"


def test_switching_to_indonesian_leaves_no_english_behind(visit):
    every_word = """() => [...document.querySelectorAll(".lab *")].flatMap((element) => [
      element.title, element.ariaLabel, element.childElementCount ? "" : element.textContent,
    ]).filter(Boolean).map((words) => words.trim())"""
    for link in ("select=3", "mode=3d", "mode=rates", "surface=line-fit"):
        lab = visit(link)
        lab.press("lang")
        words = lab.page.evaluate(every_word)
        assert set(words) == set(visit(lab.page.url).page.evaluate(every_word)), link
        assert [each for each in words if {"and", "the", "start"} & set(each.lower().split())] == []


@pytest.mark.parametrize("moment", ["", "&at=59"])
def test_two_runs_on_one_path_are_both_seen(visit, moment):
    twins = "opt=gd:alpha=0.01&opt=momentum:alpha=0.01,beta=0"
    lab = visit(f"surface=bowl&start=-1.8,0&steps=60&{twins}{moment}")
    (left, down), (right, _) = lab.pixel(-1.6, 0), lab.pixel(-0.8, 0)
    strip = {"x": left, "y": down - 4, "width": right - left, "height": 8}
    picture = np.array(Image.open(io.BytesIO(lab.page.screenshot(clip=strip))).convert("RGB"), int)
    assert min(count(picture, ORANGE), count(picture, VIOLET)) > 40


def test_a_card_follows_the_play_bar(visit):
    """θ is 0.8ᵗ on both axes, and within a thousandth of its way from step 33."""
    lab = visit(BOWL)
    for step, now, outcome in [
        (0, "(1, 1) · loss 2", "At the start"),
        (2, "(0.64, 0.64) · loss 0.819", "On its way"),
        (32, "(0.001, 0.001) · loss 1.26e−6", "On its way"),
        (33, "(0.001, 0.001) · loss 8.03e−7", "Reached a minimum at step 33"),
    ]:
        lab["[data-play=scrub]"].fill(str(step))
        assert (lab[".now"].inner_text(), lab[".outcome"].inner_text()) == (now, outcome)
    lab.type("steps", "5")
    expect(lab[".outcome"]).to_have_text("Out of steps, still going downhill")


def test_a_card_gives_each_coordinate_to_its_own_axis_of_the_view(visit):
    link = "formula=x^2%2B(y-5000)^2&view=-2,2,4998,5002&start=1,5001&opt=gd:alpha=0.1&at=2"
    assert visit(link)[".now"].inner_text() == "(0.64, 5000.64) · loss 0.819"


def test_the_fitted_line_is_that_of_the_step_on_show(visit):
    lab = visit("surface=line-fit&start=-1,0.5&opt=gd&at=0")
    expect(lab["[data-testid=fit]"]).to_have_text("Step 0: y = −1 × x + 0.5")
    model, stage = (lab[name].bounding_box() for name in (".model-card", ".stage"))
    assert (model["width"], model["height"]) == pytest.approx(
        (stage["width"], stage["height"]), 0.01
    )


def test_the_networks_regions_are_filled_in_the_colours_of_their_classes(visit):
    red, _green, blue = np.moveaxis(pixels(visit("surface=tiny-network&opt=adam"), ".model"), 2, 0)
    assert min((red - blue > 20).mean(), (blue - red > 15).mean()) > 0.2


def test_a_swarm_closes_in_as_its_runs_do_and_plays_without_the_server(visit):
    """Each step multiplies θ by 0.8, so after 3 the dots lie within 0.512 × 2 of the middle."""
    lab = visit(f"{BOWL}&mode=swarm&at=0")
    sent = len(lab.messages)
    lab["[data-play=scrub]"].fill("3")
    dots = lab["canvas.swarm"].evaluate("""(canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const { left, top } = canvas.getBoundingClientRect(), found = [];
      for (let i = 0; i < data.length / 4; i++)
        if (data[4 * i] < 60 && data[4 * i + 3] > 200)
          found.push([left + (i % canvas.width), top + i / canvas.width]);
      return found;
    }""")
    assert np.min(dots, axis=0) == pytest.approx(lab.pixel(-1.024, 1.024), abs=3)
    assert np.max(dots, axis=0) == pytest.approx(lab.pixel(1.024, -1.024), abs=3)
    assert len(lab.messages) == sent


def test_in_3d_no_hill_hides_a_path(visit):
    """From under the ground, all of it lies behind."""
    lab = visit(f"{BOWL}&mode=3d&camera=0,-1.2,-1,0,0,0")
    assert count(pixels(lab), ORANGE) > 200
    assert {"Gradient descent", "minimum"} <= set(labels(lab))


def test_the_galleries_open_surfaces_and_lessons(visit):
    lab = visit()
    dialog(lab, "surfaces")
    sources = lab["dialog img:visible"].evaluate_all("(all) => all.map((image) => image.src)")
    assert len(set(sources)) == len(sources) == 37
    lab["dialog [value=wall]"].click()
    lab.settle()
    lab.press("surface", "beale")
    assert lab.field("surface") == ["beale"]
    dialog(lab, "lessons")
    lab["dialog [value=noise]"].click()
    expect(lab[".lesson h2"]).to_contain_text("A floor under the loss")


def test_a_menu_closes_after_a_choice_a_press_elsewhere_or_escape(visit):
    lab = visit(BOWL)
    entry = lab[".views [value=side]"]
    for close in (lambda: lab.page.keyboard.press("Escape"), lab[".brand"].click, entry.click):
        lab["[data-menu=views]"].click()
        expect(entry).to_be_visible()
        close()
        expect(entry).to_be_hidden()
    expect(lab["[data-menu=views]"]).to_have_text("Side by side")


@pytest.mark.parametrize("lesson", ["local-minimum&page=3", "momentum&page=4"])
def test_a_map_is_hidden_whole_until_its_question_is_answered(visit, lesson):
    lab = visit(f"lesson={lesson}")
    expect(lab["canvas.cells"]).to_be_hidden()
    lab["[data-reveal]"].click()
    expect(lab["canvas.cells"]).to_be_visible()


def test_the_next_lesson_keeps_its_path_hidden(visit):
    lab = visit("lesson=rigid-align&page=2")
    lab["[data-reveal]"].click()
    lab[".lesson button.why"].click()
    lab.settle()
    assert lab[".stage .tracerun00 .js-line"].count() == 1
    assert count(pixels(lab), ORANGE) < 10


def test_a_lesson_holds_maths_and_line_breaks(visit):
    lab = visit()
    dialog(lab, "editor")
    words = "Is $\\alpha^2$ <b>small</b>?\\\n  Or $5 and $6?"
    upload(lab, "lesson", f"version: 1\nscene: a\nlink: ?{BOWL}\npredict: {words}\n")
    expect(lab[".lesson p.predict math msup"]).to_have_text("α2")
    assert lab[".lesson p.predict"].inner_text().endswith("<b>small</b>?\nOr $5 and $6?")
