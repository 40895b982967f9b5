"""Regions and the ℓ₁ penalty: their fields, projections, minima, outcomes and steps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import anatomy, traces
from descent_lab.experiments.terrain import is_above, lowest_minima, minima
from descent_lab.figures.cautions import misfit_words
from descent_lab.figures.outcomes import outcome_words
from descent_lab.scene import InputError, edit, read_link, write_link
from landscapes import SURFACES, Box, Diamond, Disc
from optim import OPTIMIZERS, run, run_batch
from tests.figures.test_figures import ask
from tests.optim.test_classical import SCIPY

REGIONS = [Disc((1.5,)), Diamond((1.5,)), Box((-1.0, 0.5, 0.25, 2.0))]
MEMBERS = {
    "disc": lambda x, y: np.hypot(x, y) <= 1.5,
    "diamond": lambda x, y: np.abs(x) + np.abs(y) <= 1.5,
    "box": lambda x, y: (np.abs(x + 0.25) <= 0.75) & (np.abs(y - 1.125) <= 0.875),
}


@pytest.mark.parametrize("region", REGIONS, ids=lambda region: region.kind)
def test_the_projection_and_the_vertex_beat_every_point_of_a_fine_grid(region):
    grid = np.array(np.meshgrid(*[np.linspace(-2, 2, 801)] * 2)).reshape(2, -1)
    members = grid[:, MEMBERS[region.kind](*grid)]
    for point in np.random.RandomState(0).normal(0, 2, (25, 2)):
        nearest = np.array(region.project(*point))
        least = np.hypot(*(members - point[:, None])).min()
        assert least - 0.005 <= np.hypot(*(nearest - point)) <= least + 1e-12
        assert MEMBERS[region.kind](*(nearest + 1e-9 * (region.middle - nearest)))
        lowest = (point @ members).min()
        assert lowest - 0.02 <= point @ region.vertex(*point) <= lowest + 1e-12


def test_a_far_point_is_projected_without_losing_the_radius_in_rounding():
    assert Diamond((1.0,)).project(1e20, -3.0) == [1, 0]
    assert Disc((1.0,)).project(3e200, 4e200) == approx([0.6, 0.8])


@pytest.mark.parametrize("case", SCIPY["minima"], ids=lambda case: case["link"])
def test_the_marked_minimum_is_scipys(case):
    scene = read_link(case["link"])
    (found,) = lowest_minima(scene.landscape, scene.view)
    assert (found.x, found.y) == approx(case["point"], abs=1e-6)
    assert least_loss(scene).value == approx(scene.landscape.value(case["point"]), rel=1e-8)


@pytest.mark.parametrize("region", REGIONS, ids=lambda region: region.kind)
@pytest.mark.parametrize("key", OPTIMIZERS)
def test_every_method_stays_within_and_a_batch_agrees(key, region):
    surface = SURFACES["booth"].under(region, l1=0.5)
    knobs = OPTIMIZERS[key].suggest(surface.preset.rate, surface.preset.stride)
    starts = np.random.RandomState(1).uniform(-4, 4, (2, 30))
    batch = run_batch(key, surface, starts, 20, **knobs)
    inner = batch.path[1:] + 1e-9 * (region.middle[:, None] - batch.path[1:])
    assert MEMBERS[region.kind](inner[:, 0], inner[:, 1]).all()
    assert_array_equal(batch[7].path, run(key, surface, starts[:, 7], 20, **knobs).path)


@pytest.mark.parametrize(
    ("link", "outcome", "end"),
    [
        ("formula=(x-3)^2+(y-4)^2&within=disc:1&start=-1,0", "minimum", (0.6, 0.8)),
        ("formula=(x-0.3)^2+y^2&within=disc:1&start=2,2", "minimum", (0.3, 0)),
        ("formula=(x-1)^2+y^2&within=disc:1&start=0,0.5", "minimum", (1, 0)),
        ("formula=x+2y&within=box:-1,1,-2,2&start=0,0", "minimum", (-1, -2)),
        ("formula=x+y&within=diamond:1&start=0.2,0", "minimum", (-0.4, -0.6)),
        ("formula=-x^2-y^2&within=disc:1&start=0.3,0.4", "minimum", (0.6, 0.8)),
        ("formula=-x^2-2y^2&within=disc:1&start=0.5,0", "saddle", (1, 0)),
        ("surface=saddle&within=box:-1,1,-1,1&start=0.5,0.1", "minimum", (0, 1)),
        ("formula=x^2&within=box:1,2&start=1.8", "minimum", (1,)),
        ("formula=x^3&within=disc:2&start=-0.5", "minimum", (-2,)),
    ],
)
def test_outcomes_respect_the_constraint(link, outcome, end):
    (trace,) = traces(read_link(f"{link}&steps=200&opt=gd:alpha=0.1"))
    assert trace.outcome == outcome
    assert trace.path[-1] == approx(end, abs=1e-8)


def test_a_constraint_makes_local_minima_of_its_own():
    scene = read_link("formula=-(x-0.2)^2+y^2&within=box:-1,1,-1,1&start=0.5,0.5&opt=gd:alpha=0.1")
    places = [(p.x, p.y) for p in minima(scene.landscape, scene.view)]
    assert_allclose(places, [(-1, 0), (1, 0)], atol=1e-9)
    assert "local minimum" in outcome_words(scene.landscape, traces(scene)[0])


def test_a_step_is_the_move_and_then_the_projection():
    scene = read_link("formula=(x-3)^2+(y-4)^2&within=disc:1&start=0,0&opt=gd:alpha=0.25")
    parts = anatomy(scene.setup, scene.runs[0]).parts
    assert list(parts) == ["gradient", "projection"]
    assert_allclose([part[:, 0] for part in parts.values()], [(1.5, 2), (-0.9, -1.2)])


def test_a_proximal_step_shows_its_shrinking():
    scene = read_link("surface=bowl&l1=2&start=1,0.1&opt=ista:alpha=0.1&opt=fista:alpha=0.1")
    plain, fast = (anatomy(scene.setup, each) for each in scene.runs)
    assert_allclose([part[:, 0] for part in plain.parts.values()], [(-0.2, -0.02), (-0.2, -0.08)])
    assert list(fast.parts) == ["momentum", "gradient", "penalty"]
    assert_allclose(
        sum(fast.parts.values()), fast.after["theta"] - fast.before["theta"], atol=1e-15
    )


@pytest.mark.parametrize(
    ("fields", "warned"),
    [
        ("within=disc:1", {"newton", "bfgs", "cg", "line-search", "coordinate", "adam"}),
        ("within=box:0,1,0,1", {"newton", "bfgs", "cg", "line-search"}),
        ("l1=1", {"newton", "bfgs", "cg", "line-search"}),
        ("", set()),
    ],
)
def test_a_method_that_makes_no_sense_says_so(fields, warned):
    keys = {
        "gd",
        "nag",
        "ista",
        "fista",
        "newton",
        "bfgs",
        "cg",
        "line-search",
        "coordinate",
        "adam",
    }
    surface = read_link(f"surface=booth&{fields}").landscape
    assert {key for key in keys if misfit_words(surface, OPTIMIZERS[key])} == warned


@pytest.mark.parametrize(
    ("typed", "region"),
    [
        ("Disc: 1,5", Disc((1.5,))),
        ("circle:r=2", Disc((2,))),
        ("l1:1e0", Diamond((1,))),
        ("box:(-1, 1, 0, 2)", Box((-1, 1, 0, 2))),
        ("box:-1,5;1;0;2", Box((-1.5, 1, 0, 2))),
        ("none", None),
    ],
)
def test_a_region_as_people_type_it_comes_back_from_its_link(typed, region):
    scene = edit(read_link("surface=booth&l1=0.5"), "within", typed)
    assert (scene.landscape.region, scene.landscape.l1) == (region, 0.5)
    assert read_link(write_link(scene)) == scene


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("within=disc:0", "within disc must be from"),
        ("within=disc:abc", "must be a number"),
        ("within=box:1,0,0,1", "lower bound"),
        ("within=box:1,2", "4 numbers"),
        ("within=star:1", "unknown"),
        ("l1=-1", "l1 must be from 0"),
        ("surface=tiny-network&within=disc:1", "one or two parameters"),
        ("surface=snake&l1=1", "one or two parameters"),
        ("opt=frank-wolfe", "needs a constraint"),
        ("rule=fw: θ = vertex(g)", "needs a constraint"),
    ],
)
def test_a_bad_one_is_named(link, cause):
    with pytest.raises(InputError, match=cause):
        read_link(link)


@pytest.mark.parametrize("kind", ["disc", "diamond", "box"])
def test_a_region_without_a_size_stops_short_of_the_minimum(kind):
    region = edit(read_link("surface=booth"), "within", kind).landscape.region
    assert region.kind == kind
    assert not region.holds(np.array([1.0, 3.0]))


def test_picking_frank_wolfe_brings_a_constraint_and_undo_takes_it_away():
    before = read_link("surface=booth&opt=gd")
    after = edit(before, "add", "frank-wolfe")
    assert after.landscape.region
    assert edit(after, "undo", after.undo.link) == before
    for name, text in [("within", "none"), ("surface", "tiny-network")]:
        with pytest.raises(InputError, match="needs a constraint"):
            edit(after, name, text)


def test_a_grip_resizes_and_cannot_turn_a_box_inside_out():
    disc, box = (read_link(f"surface=bowl&within={each}") for each in ("disc:1", "box:0,1,0,1"))
    assert edit(disc, "within.grip.0", "0.9;-1.2").landscape.region == Disc((1.5,))
    assert edit(box, "within.grip.1", "1.5;-3").landscape.region == Box((0, 1.5, 0, 0.02))


def test_resizing_leaves_the_ground_alone():
    before = ask("surface=booth&within=disc:1")
    after = ask(before["link"], ("within.0", "2"))
    assert after["keys"]["ground"] == before["keys"]["ground"]
    assert after["bodies"][after["keys"]["region"]]["stars"]["lowest"] == [
        approx(SCIPY["minima"][0]["point"], abs=1e-6)
    ]


def test_the_constraint_and_the_penalty_stay_while_the_formula_is_edited():
    scene = edit(read_link("formula=x^2+y^2&within=disc:1&l1=2"), "formula", "(x-1)^2+y^2")
    assert (scene.landscape.region, scene.landscape.l1) == (Disc((1,)), 2)


def test_ista_says_that_it_cannot_see_a_penalty_in_the_formula():
    typed, given = (read_link(f"formula=(x-2)^2+y^2{rest}") for rest in ("+|x|+|y|", "&l1=1"))
    assert "set λ" in misfit_words(typed.landscape, OPTIMIZERS["ista"])
    assert not misfit_words(given.landscape, OPTIMIZERS["ista"])


@pytest.mark.parametrize("view", ["-1.3,2.9,-1.9,2.3", "-7,9,-8,8", "0,1,-0.4,0.6"])
def test_the_only_minimum_of_a_typed_lasso_is_the_lowest_in_any_view(view):
    scene = read_link(f"formula=(x-1)^2+(y-0.2)^2+abs(x)+abs(y)&view={view}")
    (here,), (home,) = (
        lowest_minima(scene.landscape, v) for v in (scene.view, scene.landscape.view)
    )
    assert not is_above(scene.landscape, here, home)
