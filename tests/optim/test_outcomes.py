import math

import numpy as np
import pytest

from landscapes import SURFACES, from_formula
from optim import run, run_batch


@pytest.mark.parametrize(
    ("surface", "key", "start", "steps", "alpha", "outcome"),
    [
        # On the bowl, descent multiplies x by 1 − 2α.
        ("bowl", "gd", (1, 0), 200, 0.1, "minimum"),
        ("bowl", "gd", (1, 0), 1, 0.5, "minimum"),
        ("bowl", "gd", (1, 0), 200, 1.1, "diverged"),
        ("bowl", "gd", (1, 0), 5, 1.1, "diverged"),
        ("bowl", "gd", (1, 0), 200, 1.001, "diverged"),
        ("bowl", "gd", (1, 0), 200, 1, "oscillating"),
        ("bowl", "gd", (1, 0), 7, 1, "oscillating"),
        ("bowl", "gd", (1, 0), 100, 0.99, "unfinished"),
        ("bowl", "gd", (1, 0), 200, 1e-7, "unfinished"),
        ("bowl", "gd", (1, 0), 200, 0, "unfinished"),
        ("bowl", "gd", (0, 0), 10, 0.1, "minimum"),
        ("bowl", "momentum", (1, 0), 1, 0.5, "unfinished"),
        ("bowl", "rmsprop", (1, 0.5), 1000, 0.1, "oscillating"),
        ("saddle", "gd", (1, 0), 200, 0.1, "saddle"),
        ("saddle", "gd", (1, 0.001), 200, 0.1, "diverged"),
        ("beale", "gd", (4, 4), 100, 0.01, "diverged"),
        ("beale", "gd", (0, 1), 100, 0.01, "saddle"),
        ("rosenbrock", "gd", (-1.5, 2), 500, 0.001, "unfinished"),
    ],
)
def test_outcome(surface, key, start, steps, alpha, outcome):
    assert run(key, SURFACES[surface], start, steps, alpha=alpha).outcome == outcome


@pytest.mark.parametrize(
    ("formula", "start", "alpha", "outcome"),
    [
        ("log(x)+y^2", (1, 1), 0.1, "undefined"),
        ("log(x)+y^2", (1, 0), 1, "undefined"),  # lands on the pole itself
        ("sqrt(x)+y^2", (0, 1), 0.1, "undefined"),
        ("exp(log(x))+y^2", (1, 1), 0.3, "undefined"),
        ("exp(x^2)+sqrt(1+y^2)", (3, 1), 1, "diverged"),
        ("sqrt(x^2+y^2)", (0, 0), 0.1, "minimum"),
        ("abs(x)+y^2", (1, 1), 0.25, "minimum"),  # lands on the kink itself
        ("abs(x)+y^2", (1, 1), 0.3, "oscillating"),
        ("(1-x)^2+5abs(y-x^2)", (-0.5, 0.25), 1e-6, "unfinished"),
        ("(x-y)^2", (1, 0.3), 0.1, "minimum"),
        ("x^3-3xy^2", (0, 0), 0.1, "saddle"),
        ("-x^2-y^2", (0, 0), 0.1, "maximum"),
        ("7", (1, 1), 0.1, "flat"),
        ("x+y^2", (1, 1), 0.1, "unfinished"),
        ("1e-12(x^2+y^2)", (1, 1), 0.1, "unfinished"),
    ],
)
def test_outcomes_on_awkward_ground(formula, start, alpha, outcome):
    assert run("gd", from_formula(formula), start, 100, alpha=alpha).outcome == outcome


def test_a_zero_gradient_is_not_the_end():
    trace = run("momentum", SURFACES["bowl"], (1, 0), 2, alpha=0.5)
    assert trace.path[:, 0] == pytest.approx([1, 0, -0.9])


def test_the_settling_step_is_the_first_within_the_tolerance():
    trace = run("gd", SURFACES["bowl"], (1, 0), 100, alpha=0.1)
    assert trace.settled == math.ceil(math.log(1e-3) / math.log(0.8))
    assert len(trace.path) == 101


def test_an_overflowing_path_ends_at_its_last_finite_point():
    trace = run("gd", SURFACES["bowl"], (1, 0), 1000, alpha=5.5)
    # x is (−10)^t, so the loss 10^2t is finite up to t = 154.
    assert len(trace.path) == len(trace.loss) == 155
    assert np.isfinite(trace.loss).all()


def test_a_run_that_lands_outside_the_domain_ends_there_in_a_map_too():
    # Undefined for |x| < 0.2. From −0.7, the slope is −0.7/√0.45 − 5.4, so step 1 lands at −0.056.
    # The next gradient is taken further ahead, beyond the gap, and would lead on to the minimum.
    surface = from_formula("sqrt(x^2 - 0.04) + (x - 2)^2 + y^2")
    starts = np.repeat([[-0.7], [0.0]], 30, axis=1)
    batch = run_batch("nag-lookahead", surface, starts, 300, alpha=0.1, beta=0.9)
    assert set(batch.outcome) == {"undefined"}
    assert (batch[0].outcome, batch[0].path.tolist()) == ("undefined", [[-0.7, 0.0]])


def test_zero_over_zero_in_a_rule_is_not_called_divergence():
    assert run("adam", SURFACES["bowl"], (1, 0), 10, eps=0).outcome == "undefined"


def test_a_slope_that_only_fades_is_no_minimum():
    assert run("newton", from_formula("exp(-x)+y^2"), (1, 1), 300, alpha=1).outcome == "unfinished"
