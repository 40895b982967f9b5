"""The maps, the swarm and the close-up have something true to show on any scene."""

import json
import zlib

import numpy as np
import pytest
from bs4 import BeautifulSoup
from numpy.testing import assert_allclose

from descent_lab.experiments.paths import anatomy
from descent_lab.figures.arrays import unpack
from descent_lab.page.exchange import answer
from descent_lab.scene import read_link
from descent_lab.views import basins, rates
from descent_lab.views.maps.cells import whole_map
from descent_lab.views.maps.colours import SHADES, key_of
from descent_lab.views.rates.curve import one_knob
from descent_lab.views.swarm.flight import flight, flight_part
from landscapes import SURFACES
from tests.asking import request


def basin_map(link):
    chart = basins.chart_of(read_link(link))
    return whole_map(chart).colours.astype(int), key_of(chart), *np.meshgrid(chart.x, chart.y)


def test_a_map_where_none_arrives_shows_how_near_and_where_to():
    colours, key, _x, y = basin_map("surface=double-well&steps=5&opt=gd:alpha=0.01")
    hues = colours // SHADES
    assert len({*hues[y > 0]}) == len({*hues[y < 0]}) == 1
    assert hues[0, 0] != hues[-1, 0]
    assert [name for _colour, name in key.hues] == ["(0, −1)", "(0, 1)"]

    # Five steps leave 0.98⁵ of the distance, so it is that of the start which decides.
    colours, key, x, y = basin_map("surface=bowl&steps=5&opt=gd:alpha=0.01")
    by_distance = colours.ravel()[np.argsort(np.hypot(x, y).ravel())]
    assert (np.maximum.accumulate(by_distance) - by_distance).max() <= 1
    assert np.ptp(by_distance) > 15
    (bar,) = key.bars
    assert float(bar.ticks[-1]) == pytest.approx(0.98**5 * 2 * 2**0.5, abs=0.03)


def test_without_a_minimum_the_hue_is_the_way_out():
    colours, key, _x, y = basin_map("surface=saddle&opt=gd")
    assert [name for _colour, name in key.hues] == ["↑", "↓"]
    assert len({*(colours // SHADES)[y > 0.1]}) == 1
    assert key.others == []


def test_resting_on_a_saddle_has_a_colour_of_its_own():
    _colours, key, _x, _y = basin_map("surface=double-well&steps=20&opt=newton")
    assert "Rests on a saddle, a peak or flat ground" in [words for _colour, words in key.others]


def test_one_knob_gives_a_curve_that_is_lowest_at_the_best_rate():
    """On the bowl, α = ½ arrives in one step, and past 1 the run diverges."""
    chart = rates.chart_of(read_link("surface=bowl&opt=gd"))
    alphas, heights = np.array(chart.x), np.array(one_knob(chart)["heights"])
    assert alphas[heights.argmin()] == 0.5
    assert (np.diff(heights[alphas <= 0.5]) <= 0).all()
    assert (np.diff(heights[alphas >= 0.5]) >= 0).all()
    assert len({*heights}) > 40


@pytest.mark.parametrize("key", [key for key, surface in SURFACES.items() if surface.size == 2])
def test_every_surface_has_a_map_a_curve_and_a_swarm(key):
    for mode in ("rates", "basins", "swarm", "step"):
        reply = answer(request(f"surface={key}&mode={mode}&steps=60"))
        assert reply.errors == [], mode
        if mode == "basins":
            assert len({*unpack(json.loads(reply.parts["tile"].text)["colours"]).flat}) > 2
        if mode == "rates":
            traces = json.loads(reply.parts["rates"].text)["data"]
            assert max(len({*trace["y"]}) for trace in traces) > 10


def test_a_swarm_is_made_of_real_runs():
    scene = read_link("surface=bowl&steps=400&opt=gd:alpha=0.01")
    found = flight(scene.setup, scene.runs[0], scene.view)
    points = found.points()
    assert (found.count, *found.steps[:20], found.steps[-1]) == (2000, *range(20), 400)
    assert_allclose(points, points[0] * 0.98 ** found.steps[:, None, None], atol=0.002)
    assert (np.histogram2d(*points[0], bins=8)[0] > 25).all()


@pytest.mark.parametrize("more", ["steps=10000", "steps=3000&noise=30", "opt=gd:alpha=0.012"])
def test_a_swarm_is_sent_in_bounded_bytes(more):
    scene = read_link(f"surface=rastrigin&{more}")
    part = flight_part(scene.setup, scene.runs[0], scene.view)
    assert len(json.dumps(part)) < 410_000
    moves = np.frombuffer(zlib.decompress(unpack(part["moves"]).tobytes()), "<i2")
    places = moves.reshape(len(part["steps"]), 2, -1).cumsum(axis=0, dtype=np.int16)
    assert (places == flight(scene.setup, scene.runs[0], scene.view).places).all()


@pytest.mark.parametrize("link", ["", "surface=beale", "surface=ravine", "surface=booth"])
def test_one_step_opens_on_one_scale_with_every_part_in_sight(link):
    reply, scene = answer(request(f"{link}&mode=step")), read_link(link)
    parts = {name: json.loads(part.text) for name, part in reply.parts.items()}
    row = parts["steps"]["first"] - 1
    first, second = (unpack(parts[f"anatomy.{n}"]["numbers"]["half"])[0, row] for n in (0, 1))
    assert first == second
    for run in scene.runs[:2]:
        for vector in anatomy(scene.setup, run).parts.values():
            assert np.hypot(*vector[:, row]) > first / 5


def test_the_quickest_into_a_lowest_minimum_wins():
    """Newton's method is quickest, but ends in the shallow pit."""
    reply = answer(
        request("surface=two-pits&mode=race&opt=newton&opt=momentum:alpha=0.02,beta=0.8")
    )
    rows = BeautifulSoup(json.loads(reply.parts["html.explain"].text), "html.parser").select(
        "[scope=row]"
    )
    assert [row.get_text(" ", strip=True) for row in rows] == [
        "Newton local minimum",
        "Momentum wins",
    ]
