"""A slip of the hand loses nothing, and keys do what the manual says."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PLOT
from tests.browser.test_sharing import BOWL, keys
from tests.harness import PHONE

THREE = f"{BOWL}&opt=momentum&opt=adam"


def optimizers(lab):
    return [run.partition(":")[0] for run in lab.field("opt")]


@pytest.mark.parametrize(("slot", "left"), [(0, ["momentum", "adam"]), (2, ["gd", "momentum"])])
def test_a_double_click_removes_one_run_whatever_slides_under_it(visit, slot, left):
    lab = visit(THREE)
    lab.grab(f'.remove[value="{slot}"]')
    lab.page.mouse.up()
    lab.settle()
    lab.page.mouse.down(click_count=2)
    lab.page.mouse.up(click_count=2)
    lab.settle()
    assert (optimizers(lab), lab.field("share")) == (left, [])


def test_removals_are_undone_in_turn_until_something_else_changes(visit):
    lab = visit(THREE)
    before = lab.page.url
    for slot in "12":
        lab.press("remove", slot)
    lab.press("mode", "side")
    for name in ("Adam", "Momentum"):
        expect(lab[".undo"]).to_contain_text(f"Removed {name}.")
        lab.press("undo")
    expect(lab[".undo"]).to_be_hidden()
    assert lab.page.url == f"{before}&mode=side"
    lab.press("reset")
    expect(lab[".undo"]).to_be_visible()
    lab.type("steps", "7")
    expect(lab[".undo"]).to_be_hidden()


@pytest.mark.parametrize("control", ["[data-knob=alpha]", ".start", ".switch", ".pick"])
def test_playback_keys_work_wherever_the_pointer_was(visit, control):
    lab = visit(THREE)
    lab.reach(control).click()
    lab.settle()
    before = [lab.field(name) for name in ("opt", "start", "share")]
    keys(lab, "Home", "ArrowRight", "ArrowRight")
    assert (lab.step, [lab.field(name) for name in ("opt", "start", "share")]) == (2, before)


def test_a_presenters_keys_change_neither_the_optimizer_nor_the_presenting(visit):
    lab = visit(BOWL)
    lab.press("present")
    keys(lab, " ")
    assert lab.field("present") == ["1"]
    lab.control("run.0").click()
    lab.page.keyboard.press("Enter")
    keys(lab, "Home", "ArrowDown")
    assert (lab.step, optimizers(lab)) == (1, ["gd"])


@pytest.mark.parametrize(
    ("link", "motion"),
    [("lesson=adam", "reduce"), ("lesson=nesterov", "no-preference"), ("present=1", "reduce")],
)
def test_page_up_undoes_one_page_down(visit, link, motion):
    lab = visit(link, reduced_motion=motion)

    def place():
        phase = lab[".lab"].get_attribute("data-phase")
        watching = phase in ("watch", "seen")  # these two differ only in how long one waits
        return lab.field("lesson"), lab.field("page"), watching or (phase, lab.step)

    places = []
    for _ in range(5):
        places.append(place())
        keys(lab, "PageDown")
    for expected in reversed(places):
        keys(lab, "PageUp")
        assert place() == expected


def test_a_tap_on_a_point_reads_it_and_leaves_the_start(visit):
    lab = visit(BOWL, **PHONE)
    lab.page.touchscreen.tap(*lab.pixel(0.8**3, 0.8**3))
    expect(lab[".stage .hovertext"]).to_contain_text("step 3")
    lab.settle()
    assert lab.numbers("start") == [1, 1]


def test_only_a_left_click_moves_the_start_in_3d(visit):
    lab = visit(f"{BOWL}&mode=3d")
    for button in ("right", "left"):
        assert lab.numbers("start") == [1, 1]
        lab.page.mouse.move(600, 400, steps=3)
        lab.page.wait_for_function(f"{PLOT}._fullLayout.scene._scene.glplot.selection.object")
        lab.page.mouse.click(600, 400, button=button)
        lab.settle()
    assert lab.numbers("start") != [1, 1]
