"""A formula in one variable, and links whose start is out of view."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from descent_lab.experiments import maps
from descent_lab.experiments.framing import showing_the_paths
from descent_lab.experiments.paths import traces
from descent_lab.experiments.terrain import landmarks, minima
from descent_lab.figures import graph
from descent_lab.figures.arrays import unpack
from descent_lab.figures.graph import hops
from descent_lab.scene import edit, read_link, write_link
from tests.figures.test_figures import ask


@pytest.mark.parametrize("text", ["x^2", "y^2", "θ^2 - θ", "f(w) = a w^2", "a x^2 + b x + c"])
def test_it_opens_as_a_graph_and_comes_back_from_its_link(text):
    scene = edit(read_link("mode=3d"), "formula", text)
    assert (scene.mode, len(scene.start)) == ("graph", 1)
    assert read_link(write_link(scene)) == scene
    assert edit(scene, "surface", "bowl").mode == "contour"


@pytest.mark.parametrize(
    "link",
    ["formula=f(x,y)=x^2", "formula=x_1^2", "formula=x^2&start=1,2", "formula=x^2&mode=3d"],
)
def test_a_second_variable_that_is_asked_for_is_there(link):
    scene = read_link(link)
    assert scene.landscape.size == 2
    assert read_link(write_link(scene)) == scene


def test_a_stored_link_with_two_coordinates_opens_as_it_was():
    link = "?v=1&formula=x^2&start=-1.4,1.1&steps=3&opt=gd:alpha=0.25&view=-2,2,-2,2"
    assert write_link(read_link(link)) == link
    assert_allclose(traces(read_link(link))[0].path[-1], (-0.175, 1.1))


def test_the_command_line_prints_one_coordinate(cli):
    words = ("--formula", "x^2", "--start", "2.5", "--steps", 2, "--opt", "gd:alpha=0.1")
    (run,) = json.loads(cli("run", *words, "--format", "json"))["runs"]
    assert_allclose(run["path"], [[2.5], [2], [1.6]])
    assert cli("run", *words, "--format", "csv").startswith("run,opt,step,x,loss,")
    basins = json.loads(
        cli("map", "basins", "--formula", "(x^2-1)^2", "--size", 4, "--format", "json")
    )
    assert [basins["minima"][place][0] for place in basins["minimum"][0]] == approx([-1, -1, 1, 1])


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("(x - 1000)^2", 1000),
        ("x - ln(x)", 1),
        ("exp(x) - 2x", np.log(2)),
        ("-exp(-(x - 50)^2)", 50),
        ("1e6 (x - 0.001)^2", 0.001),
        ("cosh(1000x)", 0),
        ("x + 1/x + 0 sqrt(x)", 1),
    ],
)
def test_the_first_view_holds_the_minimum_and_the_start_and_descent_arrives(text, goal):
    scene = edit(read_link("opt=gd"), "formula", text)
    (left, right, bottom, top), (trace,) = scene.view, traces(scene)
    assert all(left < x < right for x in (goal, *scene.start))
    assert bottom < trace.loss[-1] < trace.loss[0] < top
    assert trace.outcome == "minimum"
    assert trace.path[-1, 0] == approx(goal, abs=1e-3 * (right - left))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("x^3 - 3x", [("minimum", 1), ("maximum", -1)]),
        ("abs(x - 0.5)", [("minimum", 0.5)]),
        ("sqrt(abs(x))", [("minimum", 0)]),
        ("ln(abs(x))", []),
        ("1/x^2", []),
        ("x^3", []),
    ],
)
def test_the_turns_that_are_marked(text, found):
    points = landmarks(edit(read_link(""), "formula", text).landscape, (-2, 2, 0, 1))
    assert [(p.kind, p.x) for p in points] == [(kind, approx(x, abs=1e-9)) for kind, x in found]


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ("formula=x^2&start=1&opt=gd:alpha=1", "oscillating"),
        ("formula=x^2&start=1&opt=gd:alpha=1.1", "diverged"),
        ("formula=cos(x)&start=0.5&opt=newton", "maximum"),
        ("formula=x^3&start=1&opt=newton", "saddle"),
        ("formula=relu(x)&start=1&opt=gd:alpha=0.3", "flat"),
        ("formula=sqrt(x)&start=1&opt=gd:alpha=0.3", "undefined"),
        ("formula=abs(x)&start=1&opt=line-search:alpha=0.7", "minimum"),
    ],
)
def test_outcomes(fields, outcome):
    assert traces(read_link(fields))[0].outcome == outcome


def test_the_page_gets_each_tangent_and_newtons_parabola():
    reply = ask("formula=x^4&start=1.5&steps=2&opt=gd:alpha=0.01&opt=newton")
    descent, newton = (reply["bodies"][reply["keys"][f"run.{n}"]] for n in (0, 1))
    x = 1.5 * (2 / 3) ** np.arange(3)
    assert_allclose(
        [unpack(newton[name]) for name in ("y", "slope", "curvature")],
        [x**4, 4 * x**3, 12 * x**2],
        rtol=1e-6,
    )
    assert "curvature" not in descent


def test_a_hop_goes_from_iterate_to_iterate_above_its_chord():
    points = np.array([[-1.0, 1], [1, 1], [-0.5, 0.25]])
    route = graph.hops(points, (-2, 2, 0, 4))
    assert_allclose(route[:: graph.ARCH_CORNERS], points)
    assert (route[1 : graph.ARCH_CORNERS, 1] > 1).all()


def test_the_graph_is_not_joined_across_a_pole():
    x, loss = graph.samples(read_link("formula=1/(x-0.3)").landscape, (-2, 2, -5, 5))
    assert x[np.isnan(loss)] == approx([0.3], abs=0.01)


def test_rates_and_basins():
    scene = read_link("formula=x^4-3x^2+x&start=2&steps=300&opt=gd:alpha=0.02")
    lowest, _peak, other = np.sort(np.roots([4, 0, -6, 1]).real)
    ends = maps.basins(scene.setup, scene.runs[0], [-2, 0.1, 0.25, 2], [0])
    assert ends.point[0] == approx([lowest, lowest, other, other])
    assert maps.which_minimum(ends, minima(scene.landscape, scene.view)).tolist() == [0, 0, 1, 1]
    scene = read_link("formula=x^2&start=2&opt=gd")
    ends = maps.rates(scene.setup, scene.runs[0], {"alpha": [0.5, 1, 1.1]})
    assert ends.outcome.tolist() == ["minimum", "oscillating", "diverged"]


@pytest.mark.parametrize(
    ("link", "points"),
    [
        ("surface=bowl&start=10,-7", [(10, -7), (0, 0)]),
        ("surface=beale&start=4,4", [(4, 4), (3, 0.5)]),
        ("surface=bowl&within=box:3,5,3,5", [(5, 5), (-1.6, 1.2)]),
        ("formula=x^2&start=10", [(10, 100), (0, 0)]),
    ],
)
def test_a_link_opens_on_a_view_that_holds_its_start(link, points):
    left, right, bottom, top = read_link(link).view
    assert all(left < x < right and bottom < y < top for x, y in points)


def test_a_view_that_is_given_or_holds_the_start_stays():
    assert read_link("surface=bowl&start=10,-7&view=-1,1,-1,1").view == (-1, 1, -1, 1)
    assert read_link("surface=bowl&start=1,1").view == (-2, 2, -2, 2)


def test_a_graphs_height_follows_a_typed_width():
    scene = edit(edit(read_link("formula=x^2"), "view.0", "-70"), "view.1", "70")
    assert scene.view[2] < 0 and scene.view[3] > 60**2


def test_the_usual_view_still_holds_the_start():
    assert edit(read_link("formula=x^2&start=10&view=9,11"), "view", "home").view[1] > 10


def test_the_view_can_be_fitted_to_a_run_that_climbs_out():
    scene = showing_the_paths(read_link("formula=x^2&start=10&steps=10&opt=gd:alpha=1.1"))
    left, right, _bottom, top = scene.view
    assert left < -10 * 1.2**9 and right > 10 * 1.2**10 and top > 100 * 1.2**20


def test_an_arch_never_swings_beyond_its_hop():
    points = np.array([[0.0, 9], [0.1, 1], [0.3, 0]])
    assert (np.diff(hops(points, (-3, 3, -1, 10))[:, 0]) >= 0).all()
