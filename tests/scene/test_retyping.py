"""What stays when one formula is typed over another."""

import pytest

from descent_lab.experiments.paths import traces
from descent_lab.scene import edit, read_link

SET_BY_HAND = "formula=(x-1)^2+2y^2&start=-1,2&steps=77&opt=gd:alpha=0.123&opt=adam"


@pytest.mark.parametrize("share", ["0", "1"])
def test_a_small_change_keeps_what_was_set_by_hand(share):
    scene = edit(read_link(f"{SET_BY_HAND}&share={share}"), "formula", "(x-1)^2+2y^2+|x|+|y|")
    assert (scene.start, scene.steps, scene.runs[0].alpha) == ((-1, 2), 77, 0.123)
    assert (scene.runs[1].alpha == 0.123) == (share == "1")


@pytest.mark.parametrize("formula", ["(x-500)^2+y^2", "1e6(x^2+y^2)", "x^2", "ln(x)^2+y^2"])
def test_quite_another_formula_gets_what_suits_it(formula):
    scene = edit(read_link(SET_BY_HAND), "formula", formula)
    fresh = edit(read_link("surface=bowl"), "formula", formula)
    assert (scene.start, scene.steps) == (fresh.start, fresh.steps)
    assert traces(scene)[0].outcome == "minimum"


def test_a_region_that_cannot_be_seen_on_the_new_surface_is_dropped_unless_a_run_needs_it():
    link = "formula=(x-2)^2&within=box:-1,1"
    assert edit(read_link(link), "surface", "rosenbrock").landscape.region is None
    assert edit(read_link(f"{link}&opt=frank-wolfe"), "surface", "rosenbrock").landscape.region


def test_a_graph_keeps_the_width_that_it_was_given():
    assert edit(read_link("formula=x^2&view=-60,70"), "formula", "x^2+1").view[:2] == (-60, 70)
