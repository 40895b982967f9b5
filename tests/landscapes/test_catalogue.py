import numpy as np
import pytest
from numpy.testing import assert_allclose

from landscapes import SURFACES, critical_points
from optim import OPTIMIZERS, run

each_surface = pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)


@pytest.mark.parametrize(
    ("key", "point", "value"),
    [
        ("rosenbrock", (-1.2, 1), 24.2),
        ("beale", (0, 0), 14.203125),
        ("beale", (0.5, 3), 289.453125),
        ("bowl", (3, -4), 25),
        ("saddle", (3, -4), -7),
        ("ravine", (2, 1), 14.5),
    ],
)
def test_values(key, point, value):
    assert SURFACES[key].value(point) == pytest.approx(value)


def test_the_ravine_has_its_condition_number_and_rotation():
    bends, axes = np.linalg.eigh(SURFACES["ravine"].having(kappa=80, phi=30).hessian((1, 2)))
    assert_allclose(bends, [1, 80])
    assert axes[1, 0] / axes[0, 0] == pytest.approx(np.tan(np.pi / 6))


@each_surface
def test_derivatives_agree_with_finite_differences(surface):
    left, right, bottom, top = surface.view
    points = np.random.default_rng(1).uniform((left, bottom), (right, top), (4, 5, 2)).T
    for function, derivative in [
        (surface.value, surface.gradient),
        (surface.gradient, surface.hessian),
    ]:
        shifts = 1e-6 * np.eye(2).reshape(2, 2, 1, 1)
        measured = np.array([(function(points + h) - function(points - h)) / 2e-6 for h in shifts])
        assert_allclose(
            derivative(points), measured, rtol=1e-5, atol=1e-7 * abs(measured).max() + 1e-8
        )


@pytest.mark.parametrize(
    ("key", "kind", "places"),
    [
        ("rosenbrock", "minimum", [(1, 1)]),
        ("beale", "minimum", [(3, 0.5)]),
        ("saddle", "saddle", [(0, 0)]),
        ("saddle", "minimum", []),
    ],
)
def test_critical_points(key, kind, places):
    found = [p for p in critical_points(SURFACES[key], SURFACES[key].view) if p.kind == kind]
    assert len(found) == len(places)
    for x, y in places:
        assert min(np.hypot(p.x - x, p.y - y) for p in found) < 2e-3


@each_surface
def test_every_optimizer_gets_somewhere_at_its_defaults(surface):
    left, right, *_ = surface.view
    for key, optimizer in OPTIMIZERS.items():
        knobs = optimizer.suggest(surface.rate, surface.stride, surface.inertia)
        trace = run(key, surface, surface.start, surface.steps, **knobs)
        assert trace.loss[-1] < trace.loss[0], key
        assert np.abs(trace.path - surface.start).max() > (right - left) / 20, key
