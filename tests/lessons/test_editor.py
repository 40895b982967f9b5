"""The lesson editor, through the requests that a browser sends."""

import json

import pytest

from descent_lab.lessons import read_lesson, write_lesson
from descent_lab.lessons.files import LONGEST, MOST_PAGES
from descent_lab.page.exchange import answer
from descent_lab.visit.files import Files
from tests.asking import request
from tests.lessons.test_files import LINK, STORED, WEEK

THREE_SCENES = "version: 1\nlesson: Letters\n" + "".join(
    f"\nscene: {title}\nlink: {LINK}\n" for title in "ABC"
)
A, B, C, NEXT = "0123"  # the scenes' ids, and that of the next one to be added


class Browser:
    """Meets a freshly started server with every request, so only its own copy lasts."""

    def __init__(self, stored=THREE_SCENES, link="surface=beale&steps=5"):
        self.stored, self.link = stored, link
        self.send()

    def send(self, *edits):
        self.files = Files()
        named = [(name if "file" in name else f"own-lesson.{name}", text) for name, text in edits]
        reply = answer(request(self.link, named, restore={"lesson": self.stored}), self.files)
        self.stored = reply.keep.get("lesson", self.stored)
        self.link, self.errors = reply.link, " ".join(map(str, reply.errors))
        self.unsaved = "not saved to a file" in reply.parts["html.top"].text
        return self

    @property
    def titles(self):
        return "".join(page.title for page in self.files.lesson.pages)


def test_what_the_first_release_stored_opens_whole_and_is_left_alone():
    stored = "\ufeff# Opened from a file.\r\n" + STORED
    browser = Browser(stored)
    assert (browser.files.lesson, browser.stored, browser.errors) == (WEEK, stored, "")


@pytest.mark.parametrize(
    ("edit", "titles"),
    [
        (("remove", A), "BC"),
        ((f"above.{B}", C), "ACB"),
        ((f"below.{B}", A), "BAC"),
        (("add", NEXT), "ABCScene 4"),
    ],
)
def test_an_edit_that_is_sent_twice_acts_once(edit, titles):
    browser = Browser().send(edit, edit)
    assert (browser.titles, browser.errors) == (titles, "")


def test_a_second_tap_after_the_reply_adds_no_copy():
    browser = Browser().send(("add", NEXT)).send(("add", "4"))
    assert browser.titles == "ABCScene 4"
    assert "just been added" in browser.errors


def test_removed_scenes_come_back_in_place_and_later_typing_stays():
    browser = Browser().send(("remove", A), ("write.2.title", "Z"), ("remove", B), ("remove", C))
    assert (browser.files.lesson, browser.unsaved) == (None, False)
    browser.send(("restore", C), ("restore", A), ("restore", B))
    assert (browser.files.lesson.title, browser.titles) == ("Letters", "ABZ")


def test_a_replaced_picture_comes_back_even_after_two_clicks():
    browser = Browser().send(("picture", B), ("picture", B))
    assert ["beale" in page.link for page in browser.files.lesson.pages] == [False, True, False]
    assert browser.send(("earlier-picture", B)).files.lesson == read_lesson(THREE_SCENES)


def test_the_scene_on_screen_stays_on_screen_until_it_is_removed():
    browser = Browser().send(("show", B), ("remove", A), (f"below.{C}", B))
    assert "lesson=own&page=2" in browser.link
    assert "lesson=" not in browser.send(("remove", B)).link


@pytest.mark.parametrize("text", ["", " \n", "data:application/octet-stream;base64,", "version: 1"])
def test_a_file_that_is_no_lesson_replaces_nothing(text):
    browser = Browser().send(("file.lesson", text))
    assert browser.errors
    assert browser.send().titles == "ABC"


def test_a_late_click_does_not_reach_the_lesson_that_was_opened_since():
    browser = Browser().send(("file.lesson", STORED), ("remove", A), ("write.0.why", "late"))
    assert (browser.files.lesson, browser.errors) == (WEEK, "")


def test_opening_a_file_keeps_the_draft_and_can_be_undone():
    browser = Browser().send(("write.new.title", "D"), ("file.lesson", STORED))
    assert not browser.unsaved
    browser.send(("reopen", ""), ("reopen", ""), ("add", "4"))
    assert (browser.titles, browser.unsaved) == ("ABCD", True)


def test_only_the_text_that_was_downloaded_counts_as_saved():
    browser = Browser()
    assert browser.unsaved
    assert not browser.send(("saved", THREE_SCENES)).unsaved
    assert browser.send(("title", "Other"), ("saved", THREE_SCENES)).unsaved
    assert not browser.send(("title", "Letters")).unsaved


def test_a_presentation_does_not_mention_saving():
    assert not Browser(link="surface=bowl&present=1").unsaved


def test_the_lesson_always_fits_in_a_file():
    full = Browser("version: 1\n" + f"scene: S\nlink: {LINK}\n" * MOST_PAGES)
    assert "at most 40" in full.send(("add", "40")).errors
    assert "at most 40" in full.send(("remove", A), ("add", "40"), ("restore", A)).errors
    assert "at most 200000" in full.send(("write.1.why", "x" * (LONGEST - 100))).errors
    assert len(read_lesson(write_lesson(full.files.lesson)).pages) == MOST_PAGES


def test_a_browsers_copy_is_read_as_it_was_first_written():
    page = {"title": "Overshoot", "link": LINK, "predict": "Settles?", "why": "Yes."}
    copy = {
        "title": "Week 3",
        "entries": [{"id": 7, "page": page, "removed": False, "earlier_link": ""}],
        "draft": {"title": "Next", "link": "", "predict": "", "why": ""},
        "next_id": 8,
        "saved_digest": "",
        "replaced": None,
    }
    assert Browser(json.dumps(copy)).send(("add", "8")).titles == "OvershootNext"


def test_a_damaged_copy_gets_a_message():
    stored = Browser().send(("remove", A)).stored
    for damaged in (stored[:-9], "{}", json.dumps(json.loads(stored) | {"entries": [1]})):
        assert "could not be read" in Browser(damaged).errors
