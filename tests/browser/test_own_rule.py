import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_teaching import dialog, download

BOWL = "surface=bowl&start=1,0&steps=20"


def rule_box(lab):
    return lab["[data-testid=own-rule] textarea"]


def test_deleting_adams_bias_correction_changes_the_path_and_the_link_keeps_it(visit):
    lab = visit(f"{BOWL}&opt=adam:alpha=0.1")
    lab.frame.get_by_role("button", name="Edit this rule").click()
    expect(rule_box(lab)).to_be_focused()
    expect(lab["[data-testid=own-rule]"]).to_contain_text("This is Adam.")
    rule_box(lab).fill(re.sub(r" / \(1 - .\^t\)", "", rule_box(lab).input_value()))
    rule_box(lab).press("Control+Enter")
    lab.settle()
    expect(lab["[data-testid=rule]"]).to_contain_text("This is Adam, uncorrected.")
    for shown in (lab, visit(lab.page.url)):
        assert shown.paths()[0][1][0] == pytest.approx(0.683772)


def test_a_refused_rule_stays_in_its_box_until_it_is_mended_or_discarded(visit):
    lab = visit(f"{BOWL}&opt=gd")
    lab.choose("add", "+")
    first, typed = rule_box(lab).input_value(), "v = mu*v + g\ntheta -= lr * nrom(v)"
    rule_box(lab).fill(typed)
    lab.frame.get_by_role("button", name="Apply").click()
    lab.settle()
    assert "nrom" in lab.notice
    assert (
        rule_box(lab).evaluate("(b) => b.value.slice(b.selectionStart, b.selectionEnd)") == "nrom"
    )

    lab.type("knob.0.alpha", "0.2")  # selects the other run
    lab.press("select", "2")
    assert rule_box(lab).input_value() == typed
    lab.frame.get_by_role("button", name="Discard").click()
    assert rule_box(lab).input_value() == first

    rule_box(lab).fill(typed.replace("nrom", ""))
    rule_box(lab).blur()
    lab.settle()
    knobs = lab[".run.selected [data-knob]"].evaluate_all("(all) => all.map((e) => e.dataset.knob)")
    assert knobs == ["lr", "mu"]


def test_one_step_shows_both_gradients_of_a_rule(visit):
    rule = "rule=extra:theta-=a*grad(theta-a*g)&opt=extra:a=0.1"
    lab = visit(f"{BOWL}&{rule}&mode=step&at=1")
    assert lab[".result"].all_text_contents() == ["2", "1.6", "0.84"]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("surface=ravine&opt=momentum&mode=rates", ["Diverges", "best in theory", ">loss<"]),
        ("opt=gd&opt=momentum&mode=step&at=10", ["Momentum: 9 → 10", ">gradient step<"]),
        ("surface=snake&steps=9&opt=gd&opt=gd:alpha=1e-4", ["and the snake", "α = 0.0001"]),
        ("surface=bowl&mode=3d", ["Adam"]),
    ],
)
def test_a_picture_holds_all_of_the_view(visit, link, words):
    lab = visit(link)
    dialog(lab, "share")
    drawing = download(lab, "[data-picture=svg]").decode()
    assert [each for each in words if each not in drawing] == []


def test_a_picture_stops_at_the_paused_step(visit):
    lab = visit("surface=bowl&start=-1.6,1.2&opt=gd:alpha=0.45&steps=300")
    dialog(lab, "share")
    whole = download(lab, "[data-picture=svg]").decode()
    lab.page.keyboard.press("Escape")
    lab["[data-play=scrub]"].fill("0")
    dialog(lab, "share")
    paused = download(lab, "[data-picture=svg]").decode()
    # The first two steps are long enough to get a dot each.
    assert whole.count('class="point"') - paused.count('class="point"') == 2
