import numpy as np
import pytest
from numpy.testing import assert_allclose

from landscapes import SURFACES, critical_points, from_formula
from landscapes.typed import as_text
from optim import OPTIMIZERS, run
from optim.constraints import needs_a_region

FORMULAS = {key: surface for key, surface in SURFACES.items() if surface.symbolic}
each_surface = pytest.mark.parametrize("surface", FORMULAS.values(), ids=FORMULAS)


@pytest.mark.parametrize(
    ("key", "point", "value"),
    [
        ("rosenbrock", (-1.2, 1), 24.2),
        ("beale", (0, 0), 14.203125),
        ("beale", (0.5, 3), 289.453125),
        ("bowl", (3, -4), 25),
        ("saddle", (3, -4), -7),
        ("ravine", (2, 1), 14.5),
        # Worked by hand from the standard forms.
        ("himmelblau", (1, 2), 68),
        ("booth", (2, -1), 53),
        ("matyas", (1, 2), 0.34),
        ("goldstein-price", (0, 0), 600),
        ("goldstein-price", (1, 1), 1876),
        ("six-hump-camel", (1, 2), 4 - 2.1 + 1 / 3 + 2 + 48),
        ("three-hump-camel", (2, 1), 8 - 16.8 + 64 / 6 + 3),
        ("branin", (np.pi, 0), 2.275**2 + 10 / (8 * np.pi)),
        ("rastrigin", (0.5, 1), 21.25),
        ("ackley", (1, 1), 20 - 20 * np.exp(-0.2)),
        ("ackley", (0.5, 0.5), 20 - 20 * np.exp(-0.1) + np.e - 1 / np.e),
        ("styblinski-tang", (1, 2), -24),
        ("mccormick", (1, -1), 1),
        ("easom", (np.pi, 0), np.exp(-(np.pi**2))),
        ("griewank", (np.pi, np.pi * 2**0.5), 3 * np.pi**2 / 4000),
        ("monkey-saddle", (1, 2), -11),
        # Published minima, saddles and their values.
        ("goldstein-price", (1.2, 0.8), 840),
        ("mueller-brown", (-0.558224, 1.441726), -146.699517),
        ("mueller-brown", (0.623499, 0.028038), -108.166724),
        ("mueller-brown", (-0.822002, 0.624313), -40.664844),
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
        ("himmelblau", "minimum", [(3, 2), (-2.805, 3.131), (-3.779, -3.283), (3.584, -1.848)]),
        ("himmelblau", "maximum", [(-0.2708, -0.923)]),
        ("branin", "minimum", [(-np.pi, 12.275), (np.pi, 2.275), (9.42478, 2.475)]),
        ("goldstein-price", "minimum", [(0, -1), (-0.6, -0.4), (1.8, 0.2), (1.2, 0.8)]),
        ("mueller-brown", "minimum", [(-0.558, 1.442), (0.623, 0.028), (-0.050, 0.467)]),
        ("mueller-brown", "saddle", [(-0.822, 0.624), (0.212, 0.293)]),
        ("monkey-saddle", "saddle", [(0, 0)]),
        ("quartic", "minimum", [(0, 0)]),
        ("pyramid", "minimum", [(0, 0)]),
        ("cone", "minimum", [(0, 0)]),
        ("crease", "saddle", []),
        ("crease", "minimum", [(1, 1)]),
        ("(x+y-1)^2/4 + 3|x-2y|", "minimum", [(2 / 3, 1 / 3)]),
        ("ln(1 + |y - 0.3|) + x^2", "minimum", [(0, 0.3)]),
        ("1/(x^2+y^2)", "maximum", []),
        ("log(x^2+y^2)", "minimum", []),
        ("1/(x*y)", "saddle", []),
    ],
)
def test_critical_points(key, kind, places):
    surface = SURFACES.get(key) or from_formula(key)
    found = [p for p in critical_points(surface, surface.view) if p.kind == kind]
    assert len(found) == len(places)
    for x, y in places:
        assert min(np.hypot(p.x - x, p.y - y) for p in found) < 2e-3


@each_surface
def test_every_optimizer_gets_somewhere_at_its_defaults(surface):
    left, right, *_ = surface.view
    for key, optimizer in OPTIMIZERS.items():
        if key == "newton":  # what is worth seeing is that it also climbs, or finds no curvature
            continue
        if needs_a_region(optimizer.rule):
            continue
        knobs = optimizer.suggest(
            surface.preset.rate, surface.preset.stride, surface.preset.inertia
        )
        trace = run(key, surface, surface.preset.start, surface.preset.steps, **knobs)
        assert trace.loss[-1] < trace.loss[0], key
        assert np.abs(trace.path - surface.preset.start).max() > (right - left) / 20, key


# The first has no bottom within reach of a fixed α, and on the second nothing settles at all.
TOO_SLOW = ("quartic", "crease")
BOTTOMLESS = ("saddle", "monkey-saddle")


@pytest.mark.parametrize("key", [key for key, surface in SURFACES.items() if surface.size == 2])
def test_two_of_the_three_usual_runs_arrive(key):
    preset, outcomes = SURFACES[key].preset, []
    for name in ("gd", "momentum", "adam"):
        knobs = OPTIMIZERS[name].suggest(preset.rate, preset.stride, preset.inertia)
        outcomes.append(run(name, SURFACES[key], preset.start, preset.steps, **knobs).outcome)
    assert (outcomes.count("minimum") >= 2) == (key not in TOO_SLOW + BOTTOMLESS)


@each_surface
def test_a_surface_can_be_edited_as_a_typed_formula(surface):
    typed = from_formula(as_text(surface.formula))
    typed = typed.having(**{p.name: p.value for p in surface.parameters})
    assert typed.value((0.3, -0.7)) == pytest.approx(surface.value((0.3, -0.7)), rel=1e-12)
