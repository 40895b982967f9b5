import base64
import io
import itertools
import json

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image, ImageColor

from descent_lab.experiments.paths import traces
from descent_lab.experiments.plane import plane
from descent_lab.experiments.terrain import sample
from descent_lab.figures import contour, paths
from descent_lab.figures.arrays import unpack
from descent_lab.figures.theme import painted
from descent_lab.page.exchange import answer
from descent_lab.scene import read_link
from descent_lab.scene.model import CURVES
from landscapes import SURFACES, from_formula
from landscapes.problems import PROBLEMS
from tests.asking import request


def ask(link, *edits, have=()):
    return json.loads(answer(request(link, edits, have)).body)


def test_the_grid_is_not_transposed():
    view = (-0.75, 6.75, -0.75, 6.75)  # a node every 0.05
    terrain = sample(SURFACES["beale"], view)
    half, three = (np.abs(terrain.x - at).argmin() for at in (0.5, 3))
    assert terrain.loss[half, three] == pytest.approx(0, abs=1e-20)
    assert terrain.loss[three, half] == pytest.approx(289.453125)
    lines = contour.ground(SURFACES["beale"], view)["data"][0]
    half, three = (np.abs(unpack(lines["x"]) - at).argmin() for at in (0.5, 3))
    drawn = unpack(lines["z"])
    assert drawn[half, three] == drawn.min() < drawn[three, half]


def colour_at(ground, x, y, dark=False):
    """In the fine image of the terrain."""
    placed = ground["images"][-1]
    encoded = placed["source"]["themed"][dark].partition(",")[2]
    image = Image.open(io.BytesIO(base64.b64decode(encoded)))
    shares = (x - placed["x"]) / placed["sizex"], (placed["y"] - y) / placed["sizey"]
    return np.array(image.getpixel([int(share * image.width) for share in shares]))


@pytest.mark.parametrize("dark", [False, True])
def test_the_terrain_is_darkest_at_the_minimum_and_lit_from_the_upper_left(dark):
    ground = contour.ground(from_formula("(x - 1)^2 + (y + 0.5)^2"), (-2, 2, -2, 2))

    def brightness(across, up):
        return colour_at(ground, 1 + across, -0.5 + up, dark).sum()

    assert brightness(0, 0) < brightness(0.6, 0.6) < brightness(1.4, 1.4)
    assert brightness(-0.6, 0.6) < brightness(0.6, 0.6) < brightness(0.6, -0.6)


def test_the_colour_bar_names_the_losses_drawn():
    ground = contour.ground(SURFACES["bowl"], (-2, 2, -2, 2))
    scale = painted(ground["bar"], dark=False)["marker"]
    heights, colours = zip(*scale["colorscale"], strict=True)
    channels = np.transpose([ImageColor.getrgb(colour) for colour in colours])
    bar = scale["colorbar"]
    for height, label in zip(bar["tickvals"][1:], bar["ticktext"][1:], strict=True):
        side = (float(label) / 2) ** 0.5  # on this diagonal, the light neither adds nor takes
        promised = [np.interp(height, heights, channel) for channel in channels]
        assert colour_at(ground, side, side) == pytest.approx(promised, abs=7)


def test_the_arrows_point_downhill():
    ground = contour.shown_ground(from_formula("x^2 + 3y^2"), (-2, 2, -2, 2), has_arrows=True)
    x, y = (unpack(ground["data"][1][axis]).reshape(-1, 6) for axis in "xy")
    tails, tips = x[:, 0] + 1j * y[:, 0], x[:, 1] + 1j * y[:, 1]
    middles = (tails + tips) / 2
    downhill = -(2 * middles.real + 6j * middles.imag)
    assert len(middles) > 200
    assert np.abs(np.angle((tips - tails) / downhill)).max() < 1e-9


@pytest.mark.parametrize(
    ("key", "names"),
    [
        ("himmelblau", {"minimum": 4, "saddle": 4, "maximum": 1}),
        ("two-pits", {"minimum": 1, "local minimum": 1, "saddle": 1}),
        ("six-hump-camel", {"minimum": 2, "local minimum": 4, "saddle": 7, "maximum": 2}),
        ("saddle", {"saddle": 1}),
    ],
)
def test_the_places_that_are_named(key, names):
    found = contour.ground(SURFACES[key], SURFACES[key].view)["names"]
    assert {name["text"]: len(name["places"]) for name in found} == names


@pytest.mark.parametrize("key", SURFACES)
def test_plotly_accepts_the_figures(key):
    scene = read_link(f"surface={key}")
    ground = contour.ground(plane(scene), scene.view)
    runs = [
        look[part]
        for look in paths.looks(((0, "a", False), (1, "b", True)), "", is_graph=False)
        for part in ("halo", "stripes", "line", "dots", "exits", "curve", "band")
    ]
    figure = {"data": [*ground["data"], ground["bar"], *runs], "layout": ground["layout"]}
    assert go.Figure(painted(figure, dark=True)).layout.yaxis.scaleanchor == "x"


def test_a_knob_change_sends_only_its_own_run():
    before = ask("")
    after = ask(before["link"], ("knob.0.alpha", "0.0007"), have=list(before["keys"].values()))
    sent = {name for name, key in after["keys"].items() if key in after["bodies"]}
    assert {name for name in sent if not name.startswith("html")} - {"curve"} == {"run.0"}


def test_a_diverging_run_leaves_the_rest_untouched():
    calm = ask("surface=beale&start=4,4&opt=adam&opt=gd:alpha=1e-7")
    wild = ask(calm["link"], ("knob.1.alpha", "0.01"))
    assert all(wild["keys"][part] == calm["keys"][part] for part in ("ground", "run.0"))
    run = wild["bodies"][wild["keys"]["run.1"]]
    assert run["outcome"] == "diverged"
    highest = 10 ** wild["bodies"][wild["keys"]["curve"]]["layout"]["yaxis"]["range"][1]
    assert 1 < highest / (13.5**2 + 62.25**2 + 254.625**2) < 3  # the loss at (4, 4)


def test_a_bad_edit_keeps_the_scene():
    link = ask("surface=beale")["link"]
    reply = ask(link, ("knob.0.alpha", "<b>fast</b>"))
    assert reply["link"] == link
    assert "gd alpha must be a number" in reply["errors"][0]


def test_an_undefined_region_is_covered_and_sends_no_nan():
    scene = read_link("formula=log(x)+y^2")
    _, cover, label = contour.ground(scene.landscape, scene.view)["data"]
    assert (unpack(cover["z"]) == (unpack(cover["x"]) < 0)).all()
    assert label["x"][0] < 0


@pytest.mark.parametrize(
    "formula",
    ["7", "1/(x*y)", "x+y^2", "exp(exp(x^2))", "1e300*x*y", "1e-300*x^2", "x^y", "sign(x)"],
)
def test_awkward_surfaces_are_drawn(formula):
    assert ask(f"formula={formula}&opt=newton&opt=bfgs&opt=adam")["errors"] == []


def test_a_local_minimum_is_called_one():
    reply = ask("surface=two-pits&opt=gd&opt=newton&start=1.2,0")
    assert "Reached a minimum" in reply["bodies"][reply["keys"]["run.0"]]["words"]
    reply = ask("surface=two-pits&opt=gd&start=-1.2,0")
    assert "local minimum" in reply["bodies"][reply["keys"]["run.0"]]["words"]


@pytest.mark.parametrize("key", ["bowl", *(problem.key for problem in PROBLEMS)])
def test_every_view_of_every_problem_answers_even_when_a_run_blows_up(key):
    link = f"surface={key}&steps=12&opt=gd:alpha=1e9&opt=adam&opt=line-search&opt=gd:alpha=0"
    for mode, curve in zip(read_link(link).modes, itertools.cycle(CURVES), strict=False):
        assert ask(f"{link}&mode={mode}&curve={curve}&select=2")["errors"] == [], mode


def test_many_parameters_are_projected_but_their_losses_are_true():
    scene = read_link("surface=snake&steps=60")
    reply = ask("surface=snake&steps=60")
    true = traces(scene)
    run = reply["bodies"][reply["keys"]["run.2"]]
    assert unpack(run["loss"]) == pytest.approx(true[2].loss, rel=1e-6)
    points = np.vstack([trace.path for trace in true] + [trace.path[-1] for trace in true])
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    assert plane(scene).loss.share == pytest.approx(spreads[:2].sum() / spreads.sum())
    assert np.abs([unpack(run["x"]), unpack(run["y"])]).max() <= 1.0001
