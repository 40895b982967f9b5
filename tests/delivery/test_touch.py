"""The main job on a phone, with a finger."""

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.harness import PHONE

MOVES = 8  # in one drag


@pytest.fixture
def lab(visit):
    return visit("surface=bowl&start=1,1&steps=400&opt=gd:alpha=0.25&opt=adam&opt=nag", **PHONE)


def swipe(lab, selector, across=0, down=0):
    """From the middle of an element, or from a slider's thumb. Playwright itself can only tap."""
    element = lab[selector].first
    box = element.bounding_box()
    along = element.evaluate("(e) => e.max ? e.value / e.max : 0.5")
    x, y = box["x"] + 8 + along * (box["width"] - 16), box["y"] + box["height"] / 2
    screen = lab.page.context.new_cdp_session(lab.page)
    for move in range(MOVES + 1):
        point = {"x": x + across * move / MOVES, "y": y + down * move / MOVES}
        kind = "touchMove" if move else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    lab.settle()
    return x + across, y + down


def test_a_finger_drags_alpha(lab):
    swipe(lab, "[data-knob=alpha]", across=-60)
    alpha = float(lab.control("knob.0.alpha").input_value())
    assert alpha < 0.25
    assert_allclose(lab.paths()[0][1], [1 - 2 * alpha] * 2, rtol=1e-5)


def test_a_finger_drags_the_start_and_not_the_page(lab):
    view = lab.ranges()
    lifted_at = swipe(lab, ".start", across=-50, down=40)
    assert_allclose(lab.pixel(*lab.paths()[0][0]), lifted_at, atol=2)
    assert lab.ranges() == view
    assert lab[".lab"].evaluate("(page) => page.scrollTop") == 0


def test_a_swipe_over_the_cards_scrolls_them_under_the_picture(lab):
    swipe(lab, ".outcome", down=-200)
    lab.page.wait_for_function("document.querySelector('.lab').scrollTop > 100")
    expect(lab["[data-testid=stage]"]).to_be_in_viewport(ratio=1)


def test_a_formula_is_typed_and_played_by_tapping(lab):
    lab.control("formula").tap()
    lab.page.keyboard.type("3x^2 + 5y^2\n")
    expect(lab["[data-testid=formula]"]).to_be_visible()
    lab.settle()
    lab["[data-testid=play]"].tap()
    lab.page.wait_for_function("document.querySelector('[data-play=scrub]').value % 400 > 0")


def pinch(lab, middle, first, last):
    """Two fingers go from so many px on each side of the middle to so many."""
    screen = lab.page.context.new_cdp_session(lab.page)
    for move in range(MOVES + 1):
        reach = first + (last - first) * move / MOVES
        fingers = [
            {"x": middle[0] + side * reach, "y": middle[1], "id": side + 1} for side in (-1, 1)
        ]
        kind = "touchMove" if move else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    lab.page.wait_for_timeout(100)
    lab.settle()


def test_a_pinch_zooms_about_the_fingers(lab):
    middle, (left, right, _bottom, _top) = lab.pixel(-0.5, -1), lab.ranges()
    pinch(lab, middle, 30, 90)
    assert lab.ranges()[1] - lab.ranges()[0] == pytest.approx((right - left) / 3, rel=0.01)
    assert_allclose(lab.pixel(-0.5, -1), middle, atol=2)
    assert lab.numbers("start") == [1, 1]


def test_a_pinch_brings_the_camera_closer(visit):
    lab = visit("surface=bowl&mode=3d&camera=0,-1,1,0,0,0", **PHONE)
    before = lab.field("start")
    pinch(lab, (195, 250), 40, 80)
    assert lab.numbers("camera") == pytest.approx([0, -0.5, 0.5, 0, 0, 0], abs=0.02)
    assert lab.field("start") == before
