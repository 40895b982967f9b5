"""Graphs, convergence plots, each run's own effects and constraints, under a visitor's hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_picture import distance, labels
from tests.harness import PHONE, PROJECTOR

OFF_CENTRE = "formula=(x-3)^2+(y-4)^2&view=-5,5,-5,5&start=-1,0&steps=60&opt=gd:alpha=0.1"


def drag(lab, selector, to):
    lab.grab(selector)
    lab.page.mouse.move(*lab.pixel(*to), steps=4)
    lab.page.mouse.up()
    lab.settle()


def type_schedule(lab, edit, text):
    box = lab.reach(f'input[data-edit="{edit}"]')
    box.fill(text)
    box.press("Enter")
    lab.settle()


def test_a_typed_formula_in_one_variable_becomes_a_graph_and_back(visit):
    lab = visit()
    lab.type("formula", "x^2")
    assert len(lab.numbers("start")) == 1
    assert {"first tangent", "minimum"} <= set(labels(lab))
    lab.type("formula", "x^2 + y^2")
    assert len(lab.numbers("start")) == 2
    assert "first tangent" not in labels(lab)


def test_the_start_stays_on_the_curve_wherever_the_hand_goes(visit):
    lab = visit("formula=x^2&start=-2&view=-3,3&steps=5&opt=gd:alpha=0.25")
    drag(lab, "[data-testid=start]", (1.5, 6))
    (start,) = lab.numbers("start")
    assert start == pytest.approx(1.5, abs=0.03)
    assert distance(lab["[data-testid=start]"].bounding_box(), lab.pixel(start, start**2)) == 0
    assert [start / 2, start**2 / 4] in [pytest.approx(p, rel=1e-5) for p in lab.paths()[0]]


def test_newtons_method_shows_its_parabola(visit):
    lab = visit("formula=x^4-3x^2+x&opt=newton&opt=gd&at=1")
    assert any("parabola" in label for label in labels(lab))


def test_the_curve_measures_the_rate_that_theory_gives(visit):
    lab = visit("formula=x^2+y^2&start=1,1&steps=60&opt=gd:alpha=0.05")
    lab.press("mode", "curve")
    card = lab["[data-testid=convergence]"]
    expect(card).to_contain_text("0.81")  # each step leaves 0.9 of the distance
    lab.press("slopes")
    assert {"1/t", "1/t²"} <= set(labels(lab))
    lab.press("xscale", "log")
    assert lab.field("xscale") == ["log"]
    assert lab.plot("plot.layout.xaxis.type") == "log"


def test_one_run_gets_its_own_noise_and_schedule(visit):
    lab = visit("formula=x^2+y^2&start=1,1&steps=20&opt=gd:alpha=0.1&opt=gd:alpha=0.1")
    plain, _twin = lab.paths()
    lab.choose("knob.1.anneal", "A formula in t")
    type_schedule(lab, "knob.1.anneal", "1/t")
    first, second = lab.paths()
    assert first == plain
    assert second[2][0] == pytest.approx((1 - 0.2) * (1 - 0.1))
    lab.type("knob.1.noise", "0.5")
    assert "SGD" in labels(lab)
    lab.press("spread")
    assert lab.field("spread") == ["1"]
    assert lab.paths()[0] == plain


def test_a_bad_schedule_is_named_and_changes_nothing(visit):
    lab = visit("surface=bowl&opt=gd&anneal=1/t")
    before = lab.paths()
    type_schedule(lab, "anneal", "1/(epoch + 1)")
    assert "knows only t" in lab.notice
    assert lab.paths() == before


def test_a_disc_is_resized_by_hand_and_the_run_follows(visit):
    lab = visit(OFF_CENTRE)
    lab.choose("within", "disc")
    drag(lab, "[data-testid=grip]", (0, -2))
    radius = float(lab.field("within")[0].removeprefix("disc:"))
    assert radius == pytest.approx(2, abs=0.05)
    assert lab.paths()[0][-1] == pytest.approx([0.6 * radius, 0.8 * radius], abs=1e-4)
    assert lab.numbers("start") == [-1, 0]


@pytest.mark.parametrize("screen", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_each_minimum_is_named_level_with_its_own_star_or_nearer_to_it(visit, screen):
    lab = visit("surface=booth&within=diamond:2&opt=gd&opt=frank-wolfe", **screen)
    box = lab[".stage .label"].get_by_text("constrained minimum").bounding_box()
    own, free = lab.pixel(0, 2), lab.pixel(1, 3)
    is_level = abs(box["y"] + box["height"] / 2 - own[1]) < 2
    assert is_level or distance(box, own) < distance(box, free)


def test_frank_wolfe_brings_a_region_with_it(visit):
    lab = visit(OFF_CENTRE)
    lab.choose("run.0", "frank-wolfe")
    radius = float(lab.field("within")[0].removeprefix("diamond:"))
    assert np.abs(lab.paths()[0][1]).sum() == pytest.approx(radius)


def test_zooming_in_on_a_graph_keeps_its_curve_in_view(visit):
    lab = visit("formula=x^2")
    for _click in range(3):
        lab['[data-zoom="0.6"]'].click()
        lab.settle()
    left, right, bottom, top = lab.ranges()
    assert right - left < 1.5
    assert bottom < 0 < top < 1


def test_the_view_can_be_fitted_to_the_paths(visit):
    lab = visit("formula=x^2&start=2&steps=10&opt=gd:alpha=1.1")
    lab.press("show-paths")
    assert lab.ranges()[1] > 2 * 1.2**10


def test_a_lesson_keeps_its_answer_until_the_prediction_is_made(visit):
    lab = visit("lesson=projection&page=4")
    assert "constrained minimum" not in labels(lab)
    expect(lab["[data-testid=misfit]"]).to_be_hidden()
    lab["[data-reveal]"].click()
    expect(lab["[data-testid=misfit]"]).to_be_visible()
    expect(lab[".stage .label"].get_by_text("constrained minimum")).to_be_visible()
