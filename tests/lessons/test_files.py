import pytest

from descent_lab.lessons import Lesson, Page, open_fields, read_lesson, write_lesson
from descent_lab.page.actions import act
from descent_lab.scene import InputError, edit, read_link, write_link
from descent_lab.scene.link import split_link
from descent_lab.visit.visit import Files

# As the first release wrote it. Every later release has to read it the same way.
STORED = """version: 1
lesson: Week 3

scene: Overshoot
link: ?v=1&surface=bowl&start=1,0&steps=9&opt=gd:alpha=0.9&view=-2,2,-2,2
predict: Does it settle?
why: Yes: the factor is −0.8.
"""
LINK = STORED.splitlines()[4].removeprefix("link: ")
WEEK = Lesson("Week 3", (Page("Overshoot", LINK, "Does it settle?", "Yes: the factor is −0.8."),))


def test_a_stored_file_opens_whole_and_is_written_back_the_same():
    assert read_lesson(STORED) == WEEK
    assert write_lesson(WEEK) == STORED


def test_a_file_as_people_edit_it():
    edited = STORED.replace("why: Yes: the", "# a note\n\nWHY :Yes:\n   the").replace(
        "scene:", " Scene:"
    )
    assert read_lesson("\ufeff" + edited.replace("\n", "\r\n")) == WEEK


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version: 1", "version: 2", "line 1: this release reads"),
        ("version: 1\n", "", "line 1: this release reads"),
        ("steps=9", "steps=nine", "line 5: steps must be a number"),
        ("link:", "lnk:", "line 5: .* should begin with"),
        ("why:", "wy:", "line 7: .* should begin with"),
        ("why:", "predict:", "line 7: .* does not belong"),
        (f"link: {LINK}", "", "line 4: this scene has no link"),
        ("scene: Overshoot", "", "line 5: .* does not belong"),
    ],
)
def test_a_bad_file_names_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        read_lesson(STORED.replace(old, new))


def test_text_cannot_pass_for_an_entry():
    lesson = Lesson("a\nversion: 9", (Page("b\nscene: c", LINK, "{d}\u2028link: e"),))
    assert read_lesson(write_lesson(lesson)).pages == (Page("b scene: c", LINK, "{d}\nlink: e"),)


@pytest.mark.parametrize(
    "text", ["a\nb", "a\n\nb", "a\nwhy: b\n# c\nscene: d", "a\\", "a\\\nb", "$a \\\\ b$\n\n\nc"]
)
def test_line_breaks_are_kept(text):
    lesson = Lesson("t", (Page("a", LINK, text, text), Page("b", LINK)))
    assert read_lesson(write_lesson(lesson)) == lesson


def test_no_state_survives_into_a_lesson():
    used = read_link("surface=beale&noise=3&share=1&mode=3d&curve=step&opt=lion")
    reached = act(act(used, "lesson", "momentum", Files()), "page", "2", Files())
    assert reached == open_fields(split_link("lesson=momentum&page=2"), None)


def test_a_link_keeps_what_was_dragged_within_a_lesson():
    dragged = edit(open_fields(split_link("lesson=adam"), None), "start", "1,1")
    assert open_fields(split_link(write_link(dragged)), None) == dragged
