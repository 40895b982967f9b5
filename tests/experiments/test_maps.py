import json

import numpy as np
import pytest

from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.paths import trace
from descent_lab.experiments.theory import curvature
from descent_lab.scene import read_link
from descent_lab.views import basins
from descent_lab.views.maps.cells import whole_map
from landscapes import SURFACES, from_formula

RAVINE = "?surface=ravine&param=kappa=25&start=1,1&steps=600&opt=momentum"


def test_the_measured_map_agrees_with_the_theory(cli):
    options = ["--alpha", "0.01:0.3:90", "--beta", "0:0.9:46", "--format", "json"]
    found = json.loads(cli("map", "rates", RAVINE, *options))
    alpha, beta = np.meshgrid(found["alpha"], found["beta"])
    excess, outcome = alpha * 25 / (2 + 2 * beta), np.array(found["outcome"])
    assert set(outcome[excess > 1.002]) == {"diverged"}
    assert "diverged" not in outcome[excess < 1]
    steps = np.array(found["steps"], dtype=float)
    best = np.nanargmin(steps)
    # For λ = 1 and 25, the optimum is α = 1/9 and β = 4/9.
    assert alpha.flat[best] == pytest.approx(1 / 9, rel=0.15)
    assert beta.flat[best] == pytest.approx(4 / 9, abs=0.07)


def test_the_theory_knows_a_quadratic():
    bend = curvature(SURFACES["ravine"].having(phi=20))
    assert bend.everywhere
    assert (bend.limit(0.5), bend.best_descent) == pytest.approx((3 / 25, 2 / 26))
    assert bend.best_momentum == pytest.approx((1 / 9, 4 / 9))
    assert not curvature(SURFACES["rosenbrock"]).everywhere
    assert curvature(from_formula("|x| + y^2")) is curvature(SURFACES["saddle"]) is None


@pytest.mark.parametrize("opt", ["momentum:alpha=0.012", "rmsprop:alpha=0.001", "adam:alpha=0.5"])
def test_each_cell_of_the_basins_is_exactly_that_run(cli, opt):
    link = f"?surface=himmelblau&opt={opt}"
    found = json.loads(cli("map", "basins", link, "--size", 6, "--format", "json"))
    for row, column in np.ndindex(6, 6):
        scene = read_link(f"{link}&start={found['x'][column]},{found['y'][row]}")
        alone = trace(scene.setup, scene.runs[0])
        assert found["outcome"][row][column] == alone.outcome
        if alone.outcome == "minimum":
            assert found["steps"][row][column] == alone.settled
            reached = found["minima"][found["minimum"][row][column]]
            assert alone.path[-1] == pytest.approx(reached, abs=1e-3)


def test_the_pages_tiles_make_up_the_commands_map(cli):
    link = "?surface=himmelblau&steps=200&opt=momentum&mode=basins"
    cells = whole_map(basins.chart_of(read_link(link)))
    steps = json.loads(cli("map", "basins", link, "--size", 256, "--format", "json"))["steps"]
    assert cells.steps.ravel().tolist() == [n or 0 for row in steps for n in row]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("distance", [5, 4]), ("gradient", [10, 8]), ("step", [np.nan, 1]), ("rate", [np.nan, 0.1])],
)
def test_the_curves(kind, expected):
    scene = read_link("formula=(x-1)^2+y^2&start=4,4&steps=1&opt=gd:alpha=0.1")
    setup, (run,) = scene.setup, scene.runs
    assert series(setup, run, trace(setup, run), Quantity(kind))[0] == pytest.approx(
        expected, nan_ok=True
    )
