import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from landscapes import SURFACES, from_formula
from optim import Effects, run, run_batch

SLOPE = from_formula("-x")  # each step of descent moves x by that step's α


@pytest.mark.parametrize(
    ("effects", "rates"),
    [
        (Effects("step", 0.001), [1, 0.1, 0.01, 0.001]),
        (Effects("exponential", 1 / 16), [1, 1 / 2, 1 / 4, 1 / 8]),
        (Effects("inverse-time", 1 / 5), [1, 1 / 2, 1 / 3, 1 / 4]),
        (Effects("cosine", 0.2), [1, 0.6 + 0.4 * 0.5**0.5, 0.6, 0.6 - 0.4 * 0.5**0.5]),
        (Effects(warmup=3), [1 / 3, 2 / 3, 1, 1]),
        (Effects("exponential", 1 / 16, warmup=2), [1 / 2, 1 / 2, 1 / 4, 1 / 8]),
    ],
)
def test_schedules(effects, rates):
    assert_allclose(np.diff(run("gd", SLOPE, (0, 0), 4, effects, alpha=1).path[:, 0]), rates)


def test_noise_has_its_size_and_the_same_draws_for_every_run():
    flat, noisy = from_formula("0"), Effects(noise=2, seed=5)
    draws = -np.diff(run("gd", flat, (0, 0), 4000, noisy, alpha=1).path, axis=0)
    assert_allclose(draws.std(axis=0), 2, rtol=0.05)
    assert_array_equal(
        np.sign(draws), -np.diff(run("sign", flat, (0, 0), 4000, noisy, alpha=1).path, axis=0)
    )
    batch = run_batch("gd", flat, (0, 0), 10, noisy, alpha=[1, 2])
    assert_allclose(batch[1].path[1:], -2 * draws[:10].cumsum(axis=0))
    assert run("gd", flat, (0, 0), 1, Effects(noise=2, seed=6), alpha=1).path[1, 0] != -draws[0, 0]


def test_a_seed_keeps_its_draws_for_good():
    # The first two normal draws of the Mersenne Twister from seed 0, as NumPy documents them.
    path = run("gd", from_formula("0"), (0, 0), 1, Effects(noise=1), alpha=1).path
    assert_allclose(-path[1], (1.76405235, 0.40015721))


def test_clipping_shortens_a_long_gradient_and_keeps_its_direction():
    clipped = Effects(clip=1)
    assert_allclose(run("gd", SURFACES["bowl"], (3, 4), 1, clipped, alpha=1).path[1], (2.4, 3.2))
    assert_allclose(run("gd", SURFACES["bowl"], (0.1, 0), 1, clipped, alpha=0.1).path[1], (0.08, 0))
