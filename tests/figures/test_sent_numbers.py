"""The numbers that Python sends for One step and for the paths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from descent_lab.experiments.paths import trace
from descent_lab.figures import paths
from descent_lab.figures.arrays import unpack
from descent_lab.scene import read_link
from descent_lab.views.step.close_up import close_up
from landscapes import SURFACES
from optim import OPTIMIZERS, dissect


def first_close_up(link):
    scene = read_link(link)
    return close_up(scene.setup, scene.runs[0])


def test_a_mini_batch_is_told_apart_from_the_whole_gradient():
    drawn = first_close_up("surface=line-fit&param=batch=2&start=1,0&opt=gd&seed=3")
    data = SURFACES["line-fit"].data
    # The slopes of (wx + b − y)² at w = 1 and b = 0, for each point.
    slopes = 2 * (data.x - data.y) * np.array([data.x, np.ones(40)])
    batch = np.random.RandomState(3).permutation(40)[:2]
    assert_allclose(unpack(drawn["numbers"]["true.0"])[:, 0], slopes.mean(axis=1))
    assert_allclose(unpack(drawn["numbers"]["batch.0"])[:, 0], slopes[:, batch].mean(axis=1))


@pytest.mark.parametrize(
    ("row", "centre", "hessian"),
    [(4, (-1, -0.8), [[6, 0.2], [0.2, 0.3]]), (5, (1.2, 1), [[0.4, -0.3], [-0.3, 5]])],
    ids=["last on A", "first on B"],
)
def test_contours_and_gradient_are_of_the_task_in_training(row, centre, hessian):
    drawn = first_close_up("surface=forgetting&steps=10&opt=gd")
    at, middle, half = (unpack(drawn["numbers"][name])[:, row] for name in ("at", "centre", "half"))

    def loss(points):
        offset = points - np.array(centre)
        return (offset @ hessian * offset).sum(axis=-1) / 2

    weights = unpack(drawn["weights"])
    ground = weights @ unpack(drawn["patches"])[row] @ weights.T
    sides = (c + 1.6 * half * np.linspace(-1, 1, len(ground)) for c in middle)
    true = loss(np.stack(np.meshgrid(*sides), axis=-1)) - loss(at)
    assert_allclose(ground, true / np.abs(true).max(), atol=1e-6)
    assert_allclose(unpack(drawn["numbers"]["true.0"])[:, row], (at - centre) @ hessian)


@pytest.mark.parametrize(
    ("link", "dtype"),
    [
        ("surface=bowl&opt=gd", "f4"),
        ("surface=bowl&opt=gd:alpha=2&steps=2000", "f8"),
        ("surface=booth&opt=gd&view=0.9995,1.0005,2.9995,3.0005", "f8"),
    ],
    ids=["ordinary", "diverged", "zoomed in"],
)
def test_points_take_64_bits_only_where_32_would_show(link, dtype):
    scene = read_link(link)
    found = trace(scene.setup, scene.runs[0])
    sent, _extent = paths.run_data(scene.setup, scene.runs[0], found, paths.Lens.of(scene))
    assert sent["x"]["dtype"] == dtype
    assert_array_equal([unpack(sent["x"]), unpack(sent["y"])], found.path.T.astype(dtype))


@pytest.mark.parametrize(
    ("gamma", "plain"), [(0.999, 5), (0.9, 5), (0.8, 6), (0.75, 7), (0.7, 9), (0.66, 200)]
)
def test_radam_is_plain_momentum_for_as_long_as_the_docs_say(gamma, plain):
    # Plain is the number of t with 2/(1 − γ) − 1 − 2tγᵗ/(1 − γᵗ) ≤ 5.
    found = dissect(OPTIMIZERS["radam"], SURFACES["bowl"], (1, 1), 200, gamma=gamma)
    assert (found.after["s"][0] == 1).sum() == plain
    assert "γ" in OPTIMIZERS["radam"].note


def test_rprop_waits_after_a_change_of_sign_and_says_so():
    # From 1, a step of 1.5 overshoots to −0.5. iRprop⁻ waits, and then steps back by half of that.
    found = dissect(OPTIMIZERS["rprop"], SURFACES["bowl"], (1, 0), 3, alpha=1.5)
    assert found.after["theta"][0].tolist() == [-0.5, -0.5, 0.25]
    assert "Igel & Hüsken" in OPTIMIZERS["rprop"].citation
