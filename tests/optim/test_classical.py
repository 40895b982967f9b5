"""Exact searches, conjugate gradient, Frank–Wolfe and the proximal methods."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from descent_lab import rule, show
from landscapes import SURFACES, Diamond, from_formula
from optim import OPTIMIZERS, run

SCIPY = json.loads((Path(__file__).parents[1] / "reference/scipy_paths.json").read_text())


@pytest.mark.parametrize("case", SCIPY["runs"], ids=lambda case: f"{case['opt']}-{case['link']}")
def test_matches_scipy(case):
    path = case["path"]
    (trace,) = show(f"?{case['link']}", case["opt"], start=path[0], steps=len(path) - 1).traces
    assert_allclose(trace.path, path, rtol=0, atol=1e-9)


@pytest.mark.parametrize("kappa", [2, 10, 1000])
def test_the_zigzag_has_its_closed_form(kappa):
    """Boyd and Vandenberghe, §9.3.2."""
    path = run("exact-line-search", SURFACES["ravine"].having(kappa=kappa), (kappa, 1), 20).path
    factor, t = (kappa - 1) / (kappa + 1), np.arange(21)
    assert_allclose(path, np.transpose([kappa * factor**t, (-factor) ** t]), rtol=1e-9)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("start", [(-8, 3), (0, 0), (100, -0.1)])
def test_conjugate_gradient_solves_a_quadratic_in_two_steps(start, scale):
    booth = from_formula(f"(x/{scale} + 2y/{scale} - 7)^2 + (2x/{scale} + y/{scale} - 5)^2")
    trace = run("cg", booth, scale * np.array(start), 50)
    assert_allclose(trace.path[2:] / scale, np.tile([1, 3], (49, 1)), atol=1e-9)
    assert trace.outcome == "minimum"


def test_conjugate_gradient_takes_n_steps_in_n_parameters():
    weights = np.arange(1.0, 6.0)
    path = run("cg", lambda w: sum(weights[i] * w[i] ** 2 for i in range(5)), np.ones(5), 5).path
    assert np.abs(path[4]).max() > 1e-3
    assert np.abs(path[5]).max() < 1e-7


def test_coordinate_descent_moves_x_first_and_is_gauss_seidel():
    path = run("coordinate", SURFACES["booth"], (-8, 3.5), 4, alpha=1).path
    # The gradient is (10x + 8y − 34, 8x + 10y − 38).
    assert_allclose(path[1:], [(0.6, 3.5), (0.6, 3.32), (0.744, 3.32), (0.744, 3.2048)])


def test_an_exact_search_stops_in_the_first_dip_and_at_a_kink():
    wave = from_formula("cos(x) - x/10", as_graph=True)  # ever lower dips follow
    assert run("exact-line-search", wave, [1.0], 1).path[1] == pytest.approx(
        np.pi + np.arcsin(0.1)  # where the slope, −sin x − 0.1, first turns positive
    )
    path = run("exact-line-search", SURFACES["pyramid"], (-2, 1), 1).path
    assert_allclose(path[1], (-1.5, 0), atol=1e-12)


@pytest.mark.parametrize("key", ["exact-line-search", "cg", "coordinate"])
@pytest.mark.parametrize("name", ["rastrigin", "ackley", "cliff", "mueller-brown", "crease"])
def test_an_exact_search_never_raises_the_loss(key, name):
    knobs = {"alpha": 1} if key == "coordinate" else {}
    loss = run(key, SURFACES[name], SURFACES[name].preset.start, 40, **knobs).loss
    assert len(loss) == 41
    assert np.diff(loss).max() <= 1e-11 * np.abs(loss).max()
    assert loss[-1] < loss[0]


@pytest.mark.parametrize(
    ("c", "rho", "taken"), [(1e-4, 0.5, 0.5), (0.6, 0.5, 0.25), (0.1, 0.7, 0.7)]
)
def test_the_backtracking_constants_are_knobs(c, rho, taken):
    """On x² + y², Armijo's condition is a ≤ 1 − c."""
    path = run("line-search", SURFACES["bowl"], (1, 0), 1, alpha=1, c=c, rho=rho).path
    assert path[1, 0] == pytest.approx(1 - 2 * taken)


def test_a_typed_search_of_four_arguments_has_the_usual_constants():
    typed = rule("θ = θ - search(θ, g, -g, α) g")
    ours, built_in = (
        run(each, SURFACES["beale"], (1, 1.5), 30, alpha=1) for each in (typed, "line-search")
    )
    assert_array_equal(ours.path, built_in.path)


@pytest.mark.parametrize("key", ["ista", "fista"])
def test_a_proximal_step_gives_exact_zeros(key):
    lasso = from_formula("(x - 2)^2 + (y + 0.5)^2").under(l1=2)
    trace = run(key, lasso, (-1, -2), 200, alpha=0.2)
    assert trace.path[-50:, 1].tobytes() == np.zeros(50).tobytes()  # and not −0
    assert trace.path[-1, 0] == pytest.approx(1)
    assert trace.loss[-1] == pytest.approx(1 + 0.25 + 2)
    assert trace.outcome == "minimum"


def test_any_other_rule_takes_the_penalty_by_its_subgradient():
    path = run("gd", SURFACES["bowl"].under(l1=3), (1, 0), 2, alpha=0.1).path
    assert_allclose(path, [(1, 0), (0.5, 0), (0.1, 0)])


def test_frank_wolfe_needs_a_region_and_keeps_its_promise():
    with pytest.raises(ValueError, match="needs a constraint"):
        run("frank-wolfe", SURFACES["bowl"], (0, 0), 3)
    surface = from_formula("(x - 1.2)^2 + (y - 0.9)^2").under(Diamond((1,)))
    trace = run("frank-wolfe", surface, (0, -0.5), 300)
    assert np.abs(trace.path).sum(axis=1).max() <= 1 + 1e-12
    # Jaggi's bound: 2LD² / (t + 2), with a curvature L and a diameter D of 2.
    assert (trace.loss[1:] - 2 * 0.55**2 <= 16 / (np.arange(1, 301) + 2)).all()


def test_each_has_its_source():
    keys = ("exact-line-search", "cg", "coordinate", "frank-wolfe", "ista", "fista")
    assert all(OPTIMIZERS[key].citation for key in keys)
