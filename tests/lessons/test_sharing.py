"""What a link for other people holds."""

import base64
import random
import zlib

import pytest

from descent_lab.lessons import Lesson, Page, open_fields
from descent_lab.page.dialogs import iframe
from descent_lab.scene import InputError, edit, write_link
from descent_lab.scene.link import split_link
from descent_lab.visit.files import Files
from descent_lab.visit.visit import Visit

LINK = "?v=1&surface=bowl&start=1,0&steps=9&opt=gd:alpha=0.9&at=7"
PAGE = Page("Overshoot", LINK, "Is x+y <b>0</b> & 5%?", "Yes: the factor is −0.8.")
LESSON = Lesson("Week 3", (Page("First", "?surface=beale"), PAGE))
OTHER = Lesson("Mine", (Page("A", "?surface=booth"), Page("B", "?surface=booth")))


def opened(link, own=None):
    return open_fields(split_link(link), own), Visit(Files(lesson=own))


@pytest.mark.parametrize("students_own", [None, OTHER])
@pytest.mark.parametrize("start", ["1,0", "2,2"])
def test_the_link_to_ones_own_scene_opens_at_its_question(students_own, start):
    scene, lecturer = opened("lesson=own&page=2", LESSON)
    for change in [("start", start), ("phase", "why"), ("at", "9")]:
        scene = edit(scene, *change)
    link = lecturer.link_for_others(scene)
    assert "factor" not in link
    seen, student = opened(link, students_own)
    assert student.page(seen) == PAGE
    assert (seen.setup, seen.runs, seen.at, seen.phase) == (scene.setup, scene.runs, 7, "predict")
    assert student.strayed(seen) == (start != "1,0")


def test_a_scene_saved_at_step_0_asks_about_the_whole_run():
    lesson = Lesson("Week 3", (Page("A", "?surface=bowl&at=0", "Where to?"),))
    scene, visit = opened("lesson=own", lesson)
    assert visit.asked_step(scene) is None


def test_the_address_carries_the_question_too():
    seen, student = opened(write_link(opened("lesson=own&page=2", LESSON)[0]))
    assert student.page(seen) == PAGE


def test_a_scene_too_long_for_a_link_is_shared_without_its_words():
    essay = random.Random(0).randbytes(9000).hex()
    scene, lecturer = opened("lesson=own", Lesson("Long", (Page("A", LINK, "Why?", essay),)))
    seen, _student = opened(lecturer.link_for_others(scene))
    assert (seen.lesson, seen.runs) == ("", scene.runs)


@pytest.mark.parametrize(
    "question",
    ["", "é", "abc", base64.urlsafe_b64encode(zlib.compress(b"#" * 10**6)).decode()],
    ids=["none", "not base64", "cut short", "huge"],
)
def test_a_damaged_question_is_named(question):
    with pytest.raises(InputError, match="question"):
        opened(f"lesson=shared&question={question}")


@pytest.mark.parametrize(
    ("mode", "hidden"),
    [("contour", "top,formulas"), ("check", "top"), ("race", "top"), ("step", "top")],
)
def test_the_iframe_keeps_the_card_that_its_view_needs(mode, hidden):
    scene, visit = opened(f"mode={mode}")
    assert f"&hide={hidden}&embed=true" in iframe(scene, visit)
    assert 'allow="fullscreen"' in iframe(scene, visit)
