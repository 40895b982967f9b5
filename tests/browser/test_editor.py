"""The lesson editor, under slips of the hand, a slow network and a server that dies."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import harness
from tests.browser.test_teaching import BOWL, dialog, download, upload
from tests.delay import delayed
from tests.lessons.test_editor import THREE_SCENES
from tests.lessons.test_files import STORED

TITLES = ".collected summary"


def reload(lab):
    lab.page.reload()
    lab.settle()


def editing(lab, text=THREE_SCENES):
    """Opens the editor in a browser where the first release left this lesson."""
    lab.page.evaluate("(text) => localStorage.setItem('descent-lab-lesson', text)", text)
    reload(lab)
    dialog(lab, "editor")
    return lab


def button(lab, name):
    return lab.page.get_by_role("button", name=name, exact=True)


def double_click(lab, name, wait_for_reply):
    box = button(lab, name).bounding_box()
    lab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    if wait_for_reply:
        lab.settle()
    lab.page.mouse.down(click_count=2)
    lab.page.mouse.up(click_count=2)
    lab.settle()


def test_typed_text_outlasts_the_dialog_and_a_reload(visit):
    lab = visit(BOWL)
    dialog(lab, "editor")
    lab["[name=predict]"].fill("\nWhere  does it go? ")
    lab.page.keyboard.press("Escape")
    for interruption in (lab.settle, lambda: reload(lab)):
        interruption()
        dialog(lab, "editor")
        expect(lab["[name=predict]"]).to_have_value("\nWhere  does it go? ")
        lab.page.keyboard.press("Escape")
    expect(lab[".top .unsaved"]).to_have_count(0)


@pytest.mark.parametrize("wait_for_reply", [False, True])
def test_a_double_click_acts_once(visit, wait_for_reply):
    lab = editing(visit(BOWL))
    lab["[name=scene]"].fill("D")
    double_click(lab, "Add the current scene", wait_for_reply)
    double_click(lab, "Move C up", wait_for_reply)
    double_click(lab, "Remove A", wait_for_reply)
    expect(lab[TITLES]).to_have_text(["C", "B", "D"])
    expect(lab[".collected"]).to_contain_text("Removed “A”.")
    button(lab, "Undo removing A").click()
    expect(lab[TITLES]).to_have_text(["A", "C", "B", "D"])


def test_on_a_slow_network_no_click_strays_and_no_typing_is_overwritten(visit, server):
    with delayed(server, 0.3) as distant:
        lab = editing(visit(f"{distant}/?{BOWL}"))
        button(lab, "Remove A").evaluate("(button) => { button.click(); button.click(); }")
        lab["[name=scene]"].press_sequentially("Fourth", delay=60)
        lab.page.keyboard.press("Enter")
        lab.page.keyboard.type("The next one", delay=60)
        lab.settle()
        expect(lab[TITLES]).to_have_text(["B", "C", "Fourth"])
        expect(lab["[name=scene]"]).to_have_value("The next one")

        # The scene moves while it is typed in.
        lab[TITLES].nth(1).click()
        button(lab, "Move C up").click()
        lab["details[open] textarea"].first.press_sequentially("Does it settle? ", delay=60)
        lab.settle()
        expect(lab["details[open] summary"]).to_have_text("C")
        expect(lab["details[open] textarea"].first).to_have_value("Does it settle? ")
        expect(lab[TITLES]).to_have_text(["C", "B", "Fourth"])


def test_text_typed_while_the_server_is_down_outlasts_a_reload(visit):
    port = harness.free_port()
    url, command = f"http://127.0.0.1:{port}", harness.streamlit("app.py", port)
    with harness.serving(command, url):
        lab = editing(visit(f"{url}/?{BOWL}"))
        lab[TITLES].first.click()
    lab["details[open] input"].fill("Renamed")
    lab["[name=why]"].fill("Not added yet")
    lab.page.goto("about:blank")
    with harness.serving(command, url):
        lab.page.goto(f"{url}/?{BOWL}")
        lab.settle()
        dialog(lab, "editor")
        expect(lab[TITLES]).to_have_text(["Renamed", "B", "C"])
        expect(lab["[name=why]"]).to_have_value("Not added yet")


def test_a_scene_is_shown_and_gets_another_picture(visit):
    lab = editing(visit(BOWL))
    lab[TITLES].nth(1).click()
    button(lab, "Show").click()
    expect(lab[".lesson h2"]).to_contain_text("2/3 B")
    lab.type("knob.0.alpha", "0.25")
    dialog(lab, "editor")
    if not lab["dialog details[open]"].count():
        lab[TITLES].nth(1).click()
    button(lab, "Use the current picture").click()
    expect(lab[".collected"]).to_contain_text("Picture replaced.")
    assert download(lab, "[data-download=lesson]").decode().count("alpha=0.25") == 1


@pytest.mark.parametrize("screen", [harness.PROJECTOR, harness.PHONE], ids=["projector", "phone"])
def test_a_lesson_says_in_view_that_it_is_in_no_file(visit, screen):
    lab = editing(visit(BOWL, **screen), STORED)
    lab.page.keyboard.press("Escape")
    expect(lab[".top .unsaved"]).to_be_in_viewport(ratio=1)
    lab[".top .unsaved"].click()
    expect(lab["[data-download=lesson]"]).to_be_in_viewport(ratio=1)
    lab[TITLES].click()
    found = Axe().run(lab.page, "dialog").response["violations"]
    assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == []
    assert lab.page.evaluate("localStorage.getItem('descent-lab-lesson')") == STORED
    assert download(lab, "[data-download=lesson]").decode() == STORED
    expect(lab[".top .unsaved"]).to_have_count(0)
    reload(lab)
    expect(lab[".top .unsaved"]).to_have_count(0)


def test_opening_a_file_loses_nothing(visit):
    lab, questions = editing(visit(BOWL)), []
    lab.page.on("dialog", lambda question: (questions.append(question.message), question.accept()))
    upload(lab, "lesson", "")
    expect(lab[TITLES]).to_have_text(["A", "B", "C"])
    assert "empty" in lab.notice
    upload(lab, "lesson", STORED)
    assert "not saved to a file" in questions[-1]
    expect(lab["dialog"]).to_be_hidden()
    expect(lab[".top .unsaved"]).to_have_count(0)
    dialog(lab, "editor")
    button(lab, "Undo").click()
    expect(lab[TITLES]).to_have_text(["A", "B", "C"])
