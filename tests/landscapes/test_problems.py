from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image, ImageDraw

from descent_lab.experiments import lottery
from landscapes import SURFACES, Dataset
from landscapes.problems import PROBLEMS, alignment, divergence, forgetting, snake
from optim import OPTIMIZERS, Effects, run

each_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.key)


def solved(problem):
    trace = run("bfgs", problem, problem.preset.start, 200, alpha=1)
    assert trace.outcome == "minimum"
    return trace.path[-1]


@each_problem
def test_the_gradient_agrees_with_finite_differences(problem):
    problem = problem.having(**{"lambda": 0.7} if problem.key == "forgetting" else {})
    rng = np.random.default_rng(0)
    point = 0.8 * np.array(problem.initial(problem.preset.start, 0)) + rng.normal(
        0, 0.03, problem.size
    )
    shifts = 1e-6 * np.eye(problem.size)
    measured = (
        problem.value(point[:, None] + shifts) - problem.value(point[:, None] - shifts)
    ) / 2e-6
    assert_allclose(problem.gradient(point), measured, rtol=1e-4, atol=1e-6)


@each_problem
def test_the_core_optimizers_make_progress_at_their_defaults(problem):
    for key in list(OPTIMIZERS)[:7]:
        knobs = OPTIMIZERS[key].suggest(
            problem.preset.rate, problem.preset.stride, problem.preset.inertia
        )
        trace = run(
            key, problem, problem.initial(problem.preset.start, 0), problem.preset.steps, **knobs
        )
        assert trace.loss[-1] < 0.75 * trace.loss[0], key


@pytest.mark.parametrize("standardise", [0, 1])
def test_the_line_is_the_least_squares_one(standardise):
    problem = SURFACES["line-fit"].having(standardise=standardise)
    x, y = problem.data.x, problem.data.y
    x = (x - x.mean()) / x.std() if standardise else x
    assert_allclose(solved(problem), np.linalg.lstsq(np.column_stack([x, x**0]), y)[0], atol=1e-6)
    assert problem.value((2, -1)) == pytest.approx(np.mean((2 * x - 1 - y) ** 2))


@pytest.mark.parametrize("key", ["line-fit", "logistic"])
def test_a_pass_of_mini_batches_sees_every_point_once(key):
    problem, point = SURFACES[key].having(batch=4), np.array([0.3, -0.2])
    gradient = problem.training(seed=1, steps=99)
    slopes = np.array([gradient(point) for _ in range(len(problem.data.x) // 4)])
    assert_allclose(slopes.mean(axis=0), problem.gradient(point))
    assert slopes.std(axis=0).min() > 0.05
    first, same, other = (run("gd", problem, point, 5, Effects(seed=s)).path for s in (1, 1, 2))
    assert (first == same).all() and (first != other).any()


@pytest.mark.parametrize("rows", [50, 100_000])
def test_the_logistic_loss_is_the_mean_over_every_row(rows):
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 0.8, rows)
    y = 1.0 * (rng.random(rows) < 1 / (1 + np.exp(2 - 1.5 * x)))
    problem = SURFACES["logistic"].fitted_to(Dataset(x, 3 + 2 * y, ("x", "y")))
    for w, b in [(0, 0), (1.5, -2), (-2, 1), (4, -5)]:
        true = np.mean(np.logaddexp(0, (1 - 2 * y) * (w * x + b)))
        assert problem.value((w, b)) == pytest.approx(true, rel=1e-8)


@pytest.mark.parametrize("key", ["kl-forward", "kl-reverse"])
def test_kl_is_positive_and_zero_only_where_q_is_p(key):
    grid = np.array(np.meshgrid(np.linspace(-2, 2, 41), np.linspace(-1.5, 1.5, 31)))
    assert SURFACES[key].value(grid).min() > 0.3
    heights = np.exp(-0.5 * (divergence.SUPPORT - 0.5) ** 2)
    loss = replace(SURFACES[key].loss, target=tuple(heights / heights.sum())).value(grid)
    assert np.argwhere(loss < 1e-6).tolist() == [[15, 25]]  # σ = 1, μ = 0.5
    assert loss.min() == pytest.approx(0, abs=1e-14)


def test_forward_kl_matches_moments():
    problem, x = SURFACES["kl-forward"], divergence.SUPPORT
    mu, log_sigma = run("gd", problem, problem.preset.start, 3000, alpha=0.1).path[-1]
    q = np.exp(-0.5 * ((x - mu) / np.exp(log_sigma)) ** 2)
    assert_allclose([x, x**2] @ (q / q.sum()), [x, x**2] @ np.array(problem.loss.target), atol=1e-6)


def procrustes():
    """Umeyama's solution, by the singular value decomposition."""
    red, blue = (np.column_stack([z.real, z.imag]) for z in (alignment.RED, alignment.BLUE))
    red, blue = red - red.mean(axis=0), blue - blue.mean(axis=0)
    u, singular, vt = np.linalg.svd(blue.T @ red)
    rotation = u @ vt
    assert np.linalg.det(rotation) > 0
    return np.arctan2(rotation[1, 0], rotation[0, 0]), singular.sum() / (red**2).sum()


def test_alignment_finds_the_closed_form():
    problem = SURFACES["rigid-align"]
    assert_allclose(
        run("gd", problem, problem.preset.start, 300, alpha=0.05).path[-1], procrustes()
    )
    x, y = problem.model.shapes(np.array([[0.3], [0.7]]))[..., 0]
    assert problem.value((0.3, 0.7)) == pytest.approx(
        np.mean(abs(x + 1j * y - alignment.BLUE) ** 2)
    )


@pytest.mark.parametrize("strength", [0, 0.5, 2])
def test_forgetting_ends_at_the_closed_form(strength):
    a, b = forgetting.A, forgetting.B
    path = run(
        "gd", SURFACES["forgetting"].having(**{"lambda": strength}), (2, -2), 2000, alpha=0.08
    ).path
    pull = strength * np.diag(np.diag(a.hessian))
    end = np.linalg.solve(b.hessian + pull, b.hessian @ b.centre + pull @ a.centre)
    assert_allclose(path[[1000, 2000]], [a.centre, end], atol=1e-6)


def overlap(contour):
    """Intersection over union with the true shape."""
    picture, axis = Image.new("1", (400, 400)), np.linspace(-1, 1, 400)
    ImageDraw.Draw(picture).polygon(((contour.reshape(2, -1).T + 1) * 199.5).ravel().tolist(), 1)
    found, true = np.array(picture), snake.in_shape(*np.meshgrid(axis, axis))
    return (found & true).sum() / (found | true).sum()


@pytest.mark.parametrize("key", ["gd", "momentum", "adam"])
def test_the_snake_closes_on_the_shape(key):
    problem = SURFACES["snake"]
    knobs = OPTIMIZERS[key].suggest(problem.preset.rate, problem.preset.stride)
    path = run(key, problem, problem.initial((0, 0), 1), problem.preset.steps, **knobs).path
    assert overlap(path[0]) < 0.5
    assert overlap(path[-1]) >= 0.9


def test_pruning_drops_the_smallest_weights_and_no_bias():
    network = SURFACES["tiny-network"].loss
    trained = np.random.default_rng(0).normal(size=network.size)
    masks = lottery.prune(network, trained)
    assert (~masks).sum(axis=0).tolist() == [230, 322, 368, 414]  # of 460 weights
    assert all(layer[:, -1].all() for layer in network.layers(masks))
    weights = ~lottery.prune(network, trained)[:, -1]
    assert abs(trained[~masks[:, 0]]).max() <= abs(trained[weights & masks[:, 0]]).min()


@pytest.mark.parametrize("key", ["newton", "line-search", "bfgs"])
def test_searches_and_curvature_belong_to_the_task_being_trained(key):
    problem = SURFACES["forgetting"]
    path = run(key, problem, problem.preset.start, 400, alpha=1).path
    assert_allclose(path[[200, 400]], [forgetting.A.centre, forgetting.B.centre], atol=1e-4)
