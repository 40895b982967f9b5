"""What becomes of an upload as the visitor goes on."""

import json

from descent_lab.page.downloads import download
from descent_lab.page.exchange import answer
from descent_lab.scene import read_link
from descent_lab.visit.files import Files
from descent_lab.visit.visit import Visit
from tests.asking import request

STUDY = (
    "who,hours,sleep,passed\nAl,1,7,no\nBo,2,5,no\nCy,3,8,yes\nDi,4,6,no\nEd,5,9,yes\nFay,6,4,yes\n"
)


class Visitor:
    """Sends each edit with the link of the reply before, and keeps copies as the browser does."""

    def __init__(self, link):
        self.files, self.copies = Files(), {}
        self.reply = answer(request(link, opening=True), self.files)

    def edit(self, name, text=""):
        self.reply = answer(request(self.reply.link, [(name, text)]), self.files)
        for kind, kept in self.reply.keep.items():
            self.copies.pop(kind, None)
            self.copies |= {kind: text if kept is True else kept} if kept else {}
        return self

    @property
    def scene(self):
        return read_link(self.reply.link, upload=self.files.upload_for(self.reply.link))

    @property
    def card(self):
        return json.loads(self.reply.parts["html.setup"].text)


def test_an_upload_is_private_and_its_link_says_so():
    mine = Visitor("surface=line-fit").edit("file.data", STUDY)
    assert "hours" in mine.card
    stranger = Visitor(mine.reply.link)
    assert b"hours" not in stranger.reply.body
    assert "does not carry uploaded data" in str(stranger.reply.errors[0])
    # After a restart, the browser's copy brings it back.
    restored = answer(request(mine.reply.link, restore=mine.copies), Files())
    assert (restored.link, restored.errors) == (mine.reply.link, [])


def test_after_reloads_the_same_file_restores_the_scene():
    first = Visitor("surface=line-fit").edit("file.data", STUDY).edit("columns.1", "3")
    first.edit("param.standardise", "0").edit("start", "2,3").edit("knob.0.alpha", "0.0123")
    again = Visitor(Visitor(first.reply.link).reply.link)
    assert again.edit("theme", "auto").reply.errors == []
    assert again.edit("file.data", STUDY).reply.link == first.reply.link
    assert again.scene.data.names == ("hours", "passed = yes")


def test_another_file_starts_afresh():
    first = Visitor("surface=line-fit").edit("file.data", STUDY).edit("start", "2,3")
    other = Visitor(first.reply.link).edit("file.data", "a,b\n1,2\n2,5\n3,6\n")
    assert other.scene.data.names == ("a", "b") and other.scene.start != (2, 3)


def test_an_upload_survives_a_switch_between_problems():
    visitor = Visitor("surface=line-fit").edit("file.data", STUDY).edit("columns.0", "2")
    assert visitor.scene.data.names == ("sleep", "hours")
    assert visitor.edit("surface", "logistic").scene.data.names == ("hours", "passed = yes")
    visitor.edit("surface", "beale").edit("surface", "line-fit")
    assert visitor.scene.data.names == ("sleep", "hours")
    assert visitor.scene.landscape.setting("standardise") == 1
    assert visitor.edit("data").scene.data.names == ("x", "y")
    assert visitor.edit("own-data").scene.data.names == ("hours", "sleep")


def test_a_file_that_does_not_suit_the_problem_is_shown_and_kept():
    visitor = Visitor("surface=logistic")
    before = visitor.reply.link
    visitor.edit("file.data", "height,weight\n150,52\n160,57\n170,68\n")
    assert visitor.reply.link == before
    assert '<td class="chosen">160</td>' in visitor.card and "two classes" in visitor.card
    assert visitor.edit("surface", "line-fit").scene.data.names == ("height", "weight")


def test_a_bad_upload_keeps_the_data_before_it():
    visitor = Visitor("surface=line-fit").edit("file.data", STUDY)
    link = visitor.reply.link
    for bad in ("1,2\n1,3", "no table", "1,2\n1,4"):
        assert visitor.edit("file.data", bad).reply.link == link
    assert answer(request(link), visitor.files).errors == []
    assert answer(request(link, restore=visitor.copies), Files()).errors == []
    assert len(visitor.files.uploads) == len(visitor.copies) == 2


def test_back_to_a_scene_on_the_earlier_file_shows_that_file():
    visitor = Visitor("surface=line-fit").edit("file.data", STUDY)
    earlier = visitor.reply.link
    visitor.edit("file.data", "height,weight\n150,52\n160,57\n170,68\n")
    visitor.reply = answer(request(earlier, opening=True), visitor.files)
    assert "sleep" in visitor.card and "weight</" not in visitor.card


def test_both_readings_are_offered():
    visitor = Visitor("surface=line-fit").edit("file.data", "luas;harga\n60;181.000\n85;224.000\n")
    assert ">181<" in visitor.card and ">181000<" in visitor.card and not visitor.scene.columns
    assert visitor.edit("decimal", "comma").scene.data.y.tolist() == [181000, 224000]
    assert visitor.edit("decimal", "point").scene.data.y.tolist() == [181, 224]


def test_an_exported_page_holds_no_other_column():
    visitor = Visitor("surface=line-fit").edit("file.data", STUDY.replace("Al,", "Aloysius,"))
    assert "Aloysius" in visitor.card
    assert b"Aloysius" not in download("html", visitor.scene, Visit(visitor.files))[1]
