import json

import pytest

from descent_lab.experiments import race
from descent_lab.scene import read_link

QUADRATIC = "?formula=(x^2+100y^2)/2&start=1,1&steps=200"


def test_tuning_does_as_well_as_the_theory(cli):
    theory = f"&opt=gd:alpha={2 / 101}&opt=momentum:alpha={(2 / 11) ** 2},beta={(9 / 11) ** 2}"
    best = json.loads(cli("run", QUADRATIC + theory, "--format=json"))["runs"]
    tuned = json.loads(cli("tune", QUADRATIC + "&opt=gd&opt=momentum", "--format=json"))["runs"]
    for ours, theirs in zip(tuned, best, strict=True):
        assert ours["loss"][-1] <= 1.01 * theirs["loss"][-1]


def test_where_many_settings_reach_the_minimum_the_quickest_wins():
    (run,) = race.tune(read_link("formula=(x-1)^2+(y-2)^2+7&opt=gd:alpha=0.1&share=1")).runs
    assert run["alpha"] == pytest.approx(0.5, abs=0.02)


def test_the_table():
    scene = read_link(
        "surface=bowl&start=1,0&steps=50&opt=gd:alpha=0.25&opt=gd:alpha=1.2&opt=newton"
    )
    halving, diverging, newton = (race.result(scene.setup, run) for run in scene.runs)
    assert halving == race.Result(10, 10, 0.25**50, 1)  # 2⁻¹⁰ is the first below 0.001
    assert (diverging.steps, diverging.successes) == (None, 0)
    assert (newton.steps, newton.evaluations) == (1, 3)
