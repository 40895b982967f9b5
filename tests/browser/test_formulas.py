import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.harness import PHONE, PROJECTOR


def test_a_typed_formula_gets_axes_a_slider_and_its_reading(visit):
    lab = visit("opt=gd")
    lab.type("formula", "f(u, v) = u^2 + k v^2")
    expect(lab["[data-testid=formula]"]).to_contain_text("L(u,v)=u2+k\u2062v2")
    assert lab[".stage .label"].all_inner_texts()[-2:] == ["u", "v"]
    for edit, text in [
        ("param.k", "3"),
        ("start.0", "1"),
        ("start.1", "1"),
        ("knob.0.alpha", "0.1"),
    ]:
        lab.type(edit, text)
    assert_allclose(lab.paths()[0][1], (0.8, 0.4))
    assert visit(lab.page.url).paths() == lab.paths()


def test_a_refused_formula_stays_in_its_box_over_the_last_good_surface(visit):
    lab = visit("formula=x^2+y^2&start=1,1&opt=gd:alpha=0.25")
    lab.type("formula", "y + 1/3x^2")
    assert "(1/3)x^2 or 1/(3x^2)" in lab.notice
    marked = lab.control("formula").evaluate(
        "(e) => e.value.slice(e.selectionStart, e.selectionEnd)"
    )
    assert marked == "1/3x^2"
    assert lab.paths()[0][1] == [0.5, 0.5]


def test_effects_and_the_views_bounds_are_set_in_the_page(visit):
    lab = visit("surface=bowl&start=3,4&view=-2,2,-2,2&opt=gd:alpha=1")
    lab[".settings > summary"].click()
    lab.type("clip", "1")
    lab.choose("anneal", "cosine")
    lab.type("view.1", "9")
    expect(lab[".badge"]).to_contain_text("gradients clipped at 1")
    expect(lab[".schedule svg"].first).to_be_visible()
    assert_allclose(lab.paths()[0][1], (2.4, 3.2), rtol=1e-6)
    assert_allclose(lab.ranges()[:2], (-2, 9))


@pytest.mark.parametrize("screen", [PROJECTOR, PHONE], ids=["projector", "phone"])
def test_the_reading_stands_right_under_the_box(visit, screen):
    lab = visit("", **screen)
    lab.control("formula").evaluate("(box) => box.scrollIntoView({ block: 'end' })")
    lab.type("formula", "x - x + 3")
    box, reading = (
        lab.control("formula").bounding_box(),
        lab["[data-testid=formula]"].bounding_box(),
    )
    assert abs(reading["y"] - box["y"] - box["height"]) < 4
    assert reading["y"] + reading["height"] < screen["viewport"]["height"]
    expect(lab["[data-testid=formula]"]).to_contain_text("does not depend on x")
