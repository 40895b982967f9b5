import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from landscapes import SURFACES, Disc, from_formula
from optim import OPTIMIZERS, Rule, run, run_batch
from optim.mistakes import miswritten
from tests.optim.test_classical import SCIPY

BOWL, ROSENBROCK = SURFACES["bowl"], SURFACES["rosenbrock"]
TORCH = json.loads((Path(__file__).parents[1] / "reference/torch_paths.json").read_text())["runs"]

# x after steps 1 to 3 on x² + y² from (1, 0), with α = 0.1: worked from the papers' equations.
WORKED = {
    "gd": [0.8, 0.64, 0.512],
    "momentum": [0.8, 0.46, 0.062],
    "nag-lookahead": [0.8, 0.496, 0.17792],
    "nag": [0.62, 0.2224, -0.108352],
    "adagrad": [0.9, 0.833104, 0.780456],
    "rmsprop": [0.683772, 0.498871, 0.369181],
    "adam": [0.9, 0.800412, 0.701586],
}


@pytest.mark.parametrize("key", WORKED)
def test_first_steps_on_the_bowl(key):
    assert_allclose(run(key, BOWL, (1, 0), 3, alpha=0.1).path[1:, 0], WORKED[key], atol=6e-7)


@pytest.mark.parametrize("case", TORCH, ids=lambda case: f"{case['opt']}-{case['surface']}")
def test_matches_the_reference(case):
    surface, path = SURFACES[case["surface"]], case["path"]
    trace = run(case["opt"], surface, path[0], len(path) - 1, **case["knobs"])
    assert_allclose(trace.path, path, rtol=0, atol=1e-9)


def test_every_optimizer_has_a_reference():
    keys = {case["opt"].partition(":")[0] for case in [*TORCH, *SCIPY["runs"]]}
    assert keys | {"nag-lookahead"} == set(OPTIMIZERS)


def test_newton_solves_a_quadratic_in_one_step_and_bears_a_singular_one():
    assert_allclose(run("newton", SURFACES["booth"], (-8, 5), 1, alpha=1).path[1], (1, 3))
    assert_allclose(run("newton", from_formula("(x+y)^2"), (3, 1), 1, alpha=1).path[1], (1, -1))


@pytest.mark.parametrize(
    "case", [c for c in TORCH if c["opt"] == "nag"], ids=lambda c: c["surface"]
)
def test_the_look_ahead_point_is_torchs_nesterov_iterate(case):
    surface, knobs = SURFACES[case["surface"]], case["knobs"]
    path = run("nag-lookahead", surface, case["path"][0], 100, **knobs).path
    # The last move is −αm, so θ − αβm is θ plus β times that move.
    look_ahead = path[1:] + knobs["beta"] * np.diff(path, axis=0)
    assert_allclose(look_ahead, case["path"][1:], rtol=0, atol=1e-9)


def test_the_look_ahead_keeps_its_alpha():
    trace = run("nag-lookahead", ROSENBROCK, (-1.5, 2), 5000, alpha=0.0005)
    assert trace.outcome == "minimum"
    slips = {mistake.name: wrong for mistake, wrong in miswritten(OPTIMIZERS["nag-lookahead"])}
    lost = run(slips["no α in the look-ahead"], ROSENBROCK, (-1.5, 2), 5000, alpha=0.0005)
    assert lost.outcome == "diverged"
    assert len(lost.path) <= 6  # θ overflows at step 6, and its loss sooner


def test_eps_is_outside_the_root():
    path = run("rmsprop", BOWL, (1e-5, 0), 1, alpha=0.01, gamma=0.9).path
    assert path[0, 0] - path[1, 0] == pytest.approx(0.031573, abs=1e-6)


def test_nothing_is_clipped():
    assert_allclose(run("gd", ROSENBROCK, (-2, 2), 1, alpha=0.001).path[1], (-0.394, 2.4))


def test_a_row_holds_the_loss_at_its_own_point():
    trace = run("gd", BOWL, (1, 0), 5, alpha=0.1)
    assert trace.path.shape == (6, 2)
    assert (trace.path[1, 0], trace.loss[1]) == pytest.approx((0.8, 0.64))


@pytest.mark.parametrize("key", OPTIMIZERS)
@pytest.mark.parametrize("copies", [1, 8])  # a few runs go one by one on floats, and many as arrays
def test_a_batch_gives_each_run_bit_for_bit(key, copies):
    surface = SURFACES["beale"].under(Disc((2,)) if key == "frank-wolfe" else None)
    knobs = OPTIMIZERS[key].suggest(surface.preset.rate, surface.preset.stride)
    starts = np.tile(np.array([[1, 0.5, 4], [1.5, -1, 4]])[:, None], (1, 2, copies))
    varied = {name: value * np.array([[1], [0.7]]) for name, value in knobs.items()}
    batch = run_batch(key, surface, starts, 150, **varied)
    for i, j in np.ndindex(2, 3):
        alone = run(key, surface, starts[:, i, j], 150, **{n: v[i, 0] for n, v in varied.items()})
        assert_array_equal(batch[i, j].path, alone.path)
        assert (batch[i, j].outcome, batch[i, j].settled) == (alone.outcome, alone.settled)


@pytest.mark.parametrize("runs", [1, 40])
@pytest.mark.parametrize("alpha", [0.5, 1.0])  # at rest after one step; back and forth for ever
def test_a_path_that_repeats_is_complete_though_the_loop_stops_early(alpha, runs):
    starts = np.array([np.arange(1.0, runs + 1), np.full(runs, -2.0)])
    expected = (1 - 2 * alpha) ** np.arange(5002)[:, None, None] * starts
    assert_array_equal(run_batch("gd", BOWL, starts, 5001, alpha=alpha).path, expected)


def test_a_run_at_rest_is_not_stopped_while_its_rule_still_depends_on_the_step():
    late = Rule.written("theta = theta - where(t > 3000, alpha, 0) * g")
    path = run(replace(OPTIMIZERS["gd"], rule=late), BOWL, (1, 0), 3002, alpha=0.25).path
    assert path[-3:, 0].tolist() == [1, 0.5, 0.25]


@pytest.mark.parametrize(
    ("key", "start", "knobs", "message"),
    [
        ("adan", (1, 0), {}, "unknown optimizer"),
        ("gd", (1, 0), {"beta": 0.9}, "no knob 'beta'"),
        ("adam", (1, 0), {"beta": 1}, "beta must be from"),
        ("gd", (1, 0), {"alpha": float("nan")}, "alpha must be from"),
        ("gd", (1, 0, 0), {}, "x and y"),
        ("gd", (1, 0), {"alpha": [0.1, 0.2]}, "run_batch"),
    ],
)
def test_misuse_is_named(key, start, knobs, message):
    with pytest.raises(ValueError, match=message):
        run(key, BOWL, start, 3, **knobs)
