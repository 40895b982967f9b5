import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from landscapes import SURFACES
from landscapes.regions import Disc
from optim import OPTIMIZERS, Effects, dissect, run

BOWL, BEALE = SURFACES["bowl"], SURFACES["beale"]


@pytest.mark.parametrize("key", OPTIMIZERS)
def test_the_parts_sum_to_the_move_of_the_real_run(key):
    knobs, effects = OPTIMIZERS[key].suggest(0.005, 0.1), Effects("cosine", noise=0.1)
    surface = BEALE.under(Disc((2.0,))) if key == "frank-wolfe" else BEALE
    path = run(key, surface, (1, 1.5), 15, effects, **knobs).path
    found = dissect(OPTIMIZERS[key], surface, (1, 1.5), 15, effects, **knobs)
    assert_array_equal(found.after["theta"].T, path[1:])
    assert_allclose(sum(found.parts.values()).T, np.diff(path, axis=0), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("key", "at", "momentum", "gradient"),
    [
        # After step 1 on the bowl m is 2, so the momentum part is −αβm = −0.18.
        ("momentum", 0.8, -0.18, -0.16),
        ("nag-lookahead", 0.62, -0.18, -0.124),
        ("nag", 0.62, -0.162, -0.1 * 1.9 * 1.24),
    ],
)
def test_the_second_step_on_the_bowl(key, at, momentum, gradient):
    found = dissect(OPTIMIZERS[key], BOWL, (1, 0), 2, alpha=0.1)
    second = [found.at[0, 1], found.parts["momentum"][0, 1], found.parts["gradient"][0, 1]]
    assert second == pytest.approx([at, momentum, gradient])


def test_the_scale_of_each_axis_and_the_decay():
    found = dissect(OPTIMIZERS["adamw"], BOWL, (1, 4), 1, alpha=0.1, decay=0.5)
    assert_allclose(found.rate[:, 0], (0.1 / 2, 0.1 / 8))  # α / √n̂, and n̂ is g² at step 1
    assert_allclose(found.parts["decay"][:, 0], (-0.05, -0.2))


def test_the_gradient_is_kept_as_it_was_before_noise_and_clipping():
    found = dissect(OPTIMIZERS["gd"], BOWL, (3, 4), 5, Effects(noise=0.5, clip=1, seed=7))
    noise = 0.5 * np.random.RandomState(7).standard_normal((5, 2)).T
    assert_allclose(found.evaluations[0].gradient, 2 * found.at)
    assert_allclose(found.evaluations[0].noise, noise)
    noisy = 2 * found.at + noise
    assert_allclose(found.after["g"], noisy / np.hypot(*noisy))
