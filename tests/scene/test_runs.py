"""Runs keep who they are, and what they had, through edits and through the link."""

import json

import pytest

from descent_lab.page.exchange import answer
from descent_lab.scene import InputError, Run, edit, read_link, write_link
from optim import OPTIMIZERS
from tests.asking import request

THREE = "surface=bowl&opt=gd:alpha=0.1&opt=momentum:alpha=0.02,beta=0.7&opt=adam:alpha=0.3"


def edited(link, *edits):
    """Through the link after each edit, because that is all that the server has."""
    scene = read_link(link)
    for name, text in edits:
        scene = read_link(write_link(edit(scene, name, text)))
    return scene


def alphas(scene):
    return [run["alpha"] for run in scene.runs]


def part(reply, name):
    assert reply.errors == []
    return json.loads(reply.parts[name].text)


@pytest.mark.parametrize(
    "late",
    [("remove", "0"), ("knob.0.alpha", "9"), ("knobs.0", "alpha=9"), ("run.0", "lion"),
     ("select", "1"), ("compare.0", "1")],
)  # fmt: skip
def test_an_edit_for_a_run_that_is_gone_does_nothing(late):
    assert edited(THREE, ("remove", "0"), late) == edited(THREE, ("remove", "0"))


def test_edits_still_reach_the_runs_that_moved_up():
    scene = edited(THREE, ("remove", "0"), ("knob.2.alpha", "0.5"), ("select", "2"))
    assert (alphas(scene), scene.selected) == ([0.02, 0.5], 0)


def test_a_run_keeps_its_colour_and_shape_and_a_new_one_takes_what_is_free():
    def looks(reply):
        return [(look["colour"], look["outline"]) for look in part(reply, "looks")]

    before = looks(answer(request(THREE)))
    removed = answer(request(THREE, [("remove", "0")]))
    assert looks(answer(request(removed.link))) == before[1:]
    added = answer(request(removed.link, [("add", "gd")]))
    assert looks(added) == [*before[1:], before[0]]


def test_slots_are_written_only_when_they_are_out_of_order():
    assert "slots" not in write_link(edited(THREE, ("remove", "2")))
    assert "&slots=1,3&" in write_link(edited(THREE, ("remove", "1")))


@pytest.mark.parametrize(
    "bad", ["slots=1,2", "slots=1,1,2", "slots=1,2,9", "share=1&unshared=1", "unshared=1,2,3"]
)
def test_a_list_that_does_not_fit_the_runs_is_refused(bad):
    with pytest.raises(InputError, match=r"slots|unshared"):
        read_link(f"{THREE}&{bad}")


def test_runs_sent_ahead_are_those_of_the_slot():
    link = write_link(edited(THREE, ("remove", "0")))
    ahead = json.loads(answer(request(link, ahead=["knob.1.alpha", "0.05"])).body)["ahead"]
    assert ahead == {
        "0.05": {"0": part(answer(request(link, [("knob.1.alpha", "0.05")])), "run.0")}
    }


def test_another_optimizer_keeps_the_knobs_that_mean_the_same():
    assert str(edited(THREE, ("run.1", "nag")).runs[1]) == "nag:alpha=0.02,beta=0.7"
    # Adam's α is a step length, and momentum's multiplies the gradient.
    scene = edited(THREE, ("run.1", "adam"))
    assert scene.runs[1] == Run.suited(OPTIMIZERS["adam"], scene.landscape).having({"beta": 0.7})


def test_each_run_gets_its_own_alpha_back():
    shared = [("share", "1"), ("knob.1.alpha", "0.004")]
    assert alphas(edited(THREE, *shared)) == [0.004] * 3
    assert alphas(edited(THREE, *shared, ("share", "1"), ("share", "0"))) == [0.1, 0.02, 0.3]


@pytest.mark.parametrize(
    "change",
    [("remove", "1"), ("add", "lion"), ("run.2", "gd"), ("surface", "beale"), ("mode", "step")],
)
def test_own_alphas_follow_what_changed_while_alpha_was_shared(change):
    assert edited(THREE, ("share", "1"), change, ("share", "0")) == edited(THREE, change)


def test_the_dice_moves_the_start_and_leaves_the_noise():
    link = f"{THREE}&noise=1&seed=5"
    scenes = [edited(link, *[("shuffle", "")] * throws) for throws in range(4)]
    assert len({scene.start for scene in scenes}) == 4
    assert {scene.effects for scene in scenes} == {read_link(link).effects}


@pytest.mark.parametrize("surface", ["snake", "tiny-network"])
def test_the_dice_leaves_the_noise_where_a_seed_picks_the_start(surface):
    link = f"surface={surface}&steps=3&noise=0.1&seed=5"
    scenes = [edited(link, *[("shuffle", "")] * throws) for throws in range(3)]
    assert len({scene.setup.start for scene in scenes}) == 3
    assert {scene.effects for scene in scenes} == {read_link(link).effects}


@pytest.mark.parametrize(
    ("slip", "words"),
    [(("remove", "1"), "Removed Momentum."), (("reset", ""), "Reset"), (("tune", ""), "Tuned")],
)
def test_undo_brings_back_all_that_a_slip_changed(slip, words):
    link = f"{THREE}&slots=4,2,7&select=2&share=1&compare=2,3&noise=0.1&steps=20&view=0,1,0,1"
    slipped = answer(request(link, [slip]))
    offer = part(slipped, "scene")["undo"]
    assert offer["words"].startswith(words)
    undone = answer(request(slipped.link, [("mode", "side"), ("undo", offer["link"])]))
    assert read_link(undone.link) == read_link(f"{link}&mode=side")


def test_a_knob_takes_a_fraction():
    assert read_link("opt=momentum:beta=9/11").runs[0]["beta"] == 9 / 11
    with pytest.raises(InputError, match="must be from"):
        read_link("opt=momentum:beta=9/0")
