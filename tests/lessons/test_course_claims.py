"""As test_claims.py, for the lessons on rates, classical methods, SGD and constraints."""

import numpy as np
from numpy.testing import assert_allclose
from pytest import approx

from descent_lab.experiments import maps
from descent_lab.experiments.convergence import measured_rate
from descent_lab.experiments.curves import Quantity, evaluations_a_step, series
from descent_lab.experiments.paths import anatomy, traces
from descent_lab.experiments.spread import spread
from descent_lab.page.controls import sameness
from descent_lab.scene import edit
from tests.lessons.claims import moves, outcomes, radii


def curve(scene, index=0):
    return series(scene.setup, scene.runs[index], traces(scene)[index], Quantity.of(scene))


def rate(scene, index=0):
    return measured_rate(scene.setup, scene.runs[index], Quantity.of(scene))


def end(scene, *edits):
    for name, text in edits:
        scene = edit(scene, name, text)
    return traces(scene)[0].path[-1]


def test_one_variable_1(scene, runs):
    assert scene.landscape.gradient(scene.start) == [-5]
    assert runs[0].path[scene.at] == [-1.5]


def test_one_variable_2(scene, runs):
    assert_allclose(moves(runs[0])[1:], 0.6 * moves(runs[0])[:-1])
    assert all(abs(end(scene, ("start", x))) < 1e-3 for x in ("-3", "0.4", "3"))


def test_one_variable_3(runs):
    assert runs[0].path[1] == [0]
    for run, factor in zip(runs[1:], (-0.8, -1.1), strict=True):
        assert_allclose(run.path[1:], factor * run.path[:-1])


def test_one_variable_4(scene):
    left, peak, right = np.sort(np.roots([4, 0, -6, 1]).real)
    starts = np.linspace(*scene.view[:2], 200)
    ends = maps.basins(scene.setup, scene.runs[0], starts, [0]).point[0]
    assert_allclose(ends, np.where(starts < peak, left, right), atol=1e-6)
    assert round(peak, 2) == 0.17
    assert scene.landscape.value([left]) < scene.landscape.value([right])


def test_convergence_1(scene):
    (gap,) = curve(scene)
    assert scene.runs[0].alpha == approx(2 / 26, abs=1e-4)
    assert_allclose(gap[1:] / gap[:-1], 0.852, atol=1e-3)
    assert rate(edit(edit(scene, "param.kappa", "100"), "knob.0.alpha", "0.0198")).value > 0.95


def test_convergence_2(scene):
    assert [value for _name, value in scene.runs[1].knobs] == approx([4 / 36, 4 / 9], abs=1e-3)
    assert np.log(rate(scene, 1).value) / np.log(rate(scene, 0).value) == approx(5, abs=0.5)


def test_convergence_3(scene):
    (gap,) = curve(scene)
    assert gap[500] / gap[5000] == approx(100, rel=0.05)


def test_convergence_4(scene, runs):
    descent, newton = runs
    assert newton.loss[4] > descent.loss[-1] > newton.loss[5]
    assert rate(scene, 1).kind == "superlinear"
    assert 5 * evaluations_a_step(scene.setup, scene.runs[1]) < 5000


def test_own_rule_1(runs):
    assert radii(runs[0])[-1] > 3 > 0.1 > radii(runs[1])[-1]
    assert_allclose(np.hypot(*moves(runs[1]).T), 0.1)


def test_own_rule_2(scene, runs):
    assert_allclose(runs[0].path, runs[1].path, atol=1e-12)
    assert sameness(scene.runs[1].optimizer).startswith("This is Momentum")


def test_own_rule_3(runs):
    assert outcomes(runs) == ["oscillating", "minimum"]
    assert_allclose(np.hypot(*moves(runs[1])[:20].T), runs[1].loss[:20] / np.sqrt(5), rtol=1e-6)


def test_line_search_1(runs):
    steps = moves(runs[0])
    assert_allclose((steps[1:] * steps[:-1]).sum(axis=1), 0, atol=1e-12)
    assert_allclose(radii(runs[0])[1:] / radii(runs[0])[:-1], 9 / 11)


def test_line_search_2(scene, runs):
    assert_allclose(runs[0].path[1], runs[1].path[1])
    for start in ("10,1", "3,-3", "-1,0.2"):
        assert radii(traces(edit(scene, "start", start))[1])[2] < 1e-9


def test_line_search_3(runs):
    assert outcomes(runs) == ["diverged", "minimum"]
    assert (np.diff(runs[1].loss[:20]) < 0).all()
    assert runs[1].path[-1] == approx([-np.log(2) / 2, 0], abs=1e-6)


def test_line_search_4(scene, runs):
    steps = moves(runs[0])[:20]
    assert (steps[::2, 1] == 0).all() and (steps[1::2, 0] == 0).all()
    assert (steps.sum(axis=1)[2:] > 0).all()
    assert radii(traces(edit(scene, "param.phi", "0"))[0])[2] < 1e-12


def test_newton_1(scene, runs):
    assert (scene.landscape.gradient([0.5]), scene.landscape.hessian([0.5])) == ([-1], [[4]])
    assert runs[0].path[1] == [0.75]


def test_newton_2(scene):
    assert_allclose(curve(scene, 1)[0][:6], 0.5 ** (2.0 ** np.arange(6)), rtol=1e-4)
    (descent,) = curve(scene, 0)
    assert_allclose(descent[6:] / descent[5:-1], 0.7, atol=0.03)


def test_newton_3(scene, runs):
    assert outcomes(runs) == ["diverged", "minimum"]
    assert_allclose(runs[0].path[1:4], -(runs[0].path[:3] ** 3))
    assert abs(end(scene, ("start", "-0.95"))) < 1e-12


def test_newton_4(runs):
    assert outcomes(runs) == ["maximum", "minimum"]
    assert (np.diff(runs[1].loss) <= 0).all()


def test_sgd_1(scene, runs):
    descent, noisy = (np.hypot(*(run.path - scene.landscape.fit.exact).T) for run in runs)
    assert len(scene.data.x) == 40
    assert descent[-1] < 1e-6 * noisy[-1]
    assert max(descent[15], noisy[15]) < descent[0] / 4


def test_sgd_2(scene):
    (descent,), (noisy,) = curve(scene, 0), curve(scene, 1)
    assert evaluations_a_step(scene.setup, scene.runs[1]) == approx(1 / 20)
    assert noisy[20] < descent[1] / 100
    assert descent[-1] < noisy[20:].min()


def test_sgd_3(scene):
    single, four = (
        spread(scene.setup, run, Quantity()).ends.var(axis=0).sum() for run in scene.runs
    )
    assert 2 < np.sqrt(single / four) < 3


def test_sgd_4(scene):
    assert (rate(scene, 0).kind, rate(scene, 1).kind) == ("level", "power")
    assert abs(rate(scene, 1).value - 1) < rate(scene, 1).doubt < 0.2


def test_projection_1(scene, runs):
    point, nearest = runs[0].path[-1], np.array([2, 1.2]) / np.hypot(2, 1.2)
    slope = scene.landscape.gradient(point)
    assert np.hypot(*point) == approx(1)
    assert point[1] > nearest[1] + 0.2
    assert -slope / np.hypot(*slope) == approx(point, abs=1e-6)


def test_projection_2(scene, runs):
    row, parts = scene.at - 1, anatomy(scene.setup, scene.runs[0]).parts
    before, after = runs[0].path[row : row + 2]
    step, back = parts["gradient"][:, row], parts["projection"][:, row]
    assert np.hypot(*before) == approx(1, abs=1e-3) and np.hypot(*(before + step)) > 1
    assert -back / np.hypot(*back) == approx(after)
    along = step - (step @ before) * before
    assert np.hypot(*(after - before - along)) < 0.25 * np.hypot(*along)


def test_projection_3(runs):
    descent, frank_wolfe = runs
    lengths = np.hypot(*moves(frank_wolfe).T)
    assert_allclose(frank_wolfe.path[1:].sum(axis=1), 1)
    assert (np.diff(np.sign(moves(frank_wolfe)[:, 0])) != 0).mean() > 0.5
    assert lengths[50:].max() < lengths[5:20].min()
    assert descent.path[-1] == approx((0.65, 0.35))
    assert descent.loss[-1] < frank_wolfe.loss[-1]


def test_projection_4(scene, runs):
    assert runs[1].path[-1] == approx(np.array([2, 1.2]) / np.hypot(2, 1.2))
    assert runs[1].loss[-1] > runs[0].loss[-1] + 0.5
    assert traces(edit(scene, "within", "none"))[1].path[1] == approx((2, 1.2))


def test_lasso_1(scene, runs):
    assert runs[0].path[-1].tolist() == [1, 0]
    assert end(scene, ("within", "disc:1")) == approx(np.array([2, 0.5]) / np.hypot(2, 0.5))


def test_lasso_2(scene, runs):
    assert runs[0].path[-1].tolist() == [approx(1, abs=1e-5), 0]
    assert end(scene, ("l1", "0.8")) == approx((1.6, 0.1), abs=1e-5)


def test_lasso_3(runs):
    descent, ista = (run.path[30:, 1] for run in runs)
    assert not ista.any()
    assert descent.all() and descent.min() < 0 < descent.max() < 0.35


def test_lasso_4(scene, runs):
    ista, fista = runs
    assert fista.settled / ista.settled == approx(0.5, abs=0.05)
    assert (np.diff(ista.loss) < 0).all()
    assert rate(scene, 0).value < rate(scene, 1).value < 0.995
    assert (np.diff(np.sign(np.diff(fista.loss))) < 0).sum() > 5


def test_edge_of_stability_1(scene, runs):
    assert_allclose(curve(scene)[0], 25)
    assert [curve(scene, n)[1][0] for n in (0, 1)] == approx([26.7, 23.5], abs=0.05)
    assert outcomes(runs) == ["minimum", "diverged"]


def test_edge_of_stability_2(scene, runs):
    x, y = runs[0].path[-1]
    assert np.linalg.eigvalsh(scene.landscape.hessian((2.6, 1 / 2.6)))[-1] == approx(14, abs=0.3)
    assert outcomes(runs) == ["minimum"] and x < 2.3
    # On the floor xy = 1, the sharpness is 2(x² + y²).
    assert 9.8 < 2 * (x * x + y * y) < 10
    assert (np.diff(np.sign(moves(runs[0])[10:100, 1])) != 0).all()


def test_edge_of_stability_3(scene, runs):
    (calm, _), (wild, _) = curve(scene, 0), curve(scene, 1)
    assert calm[0] == approx(2.3, abs=0.05)
    assert 4 < calm.max() < 2 / 0.4
    assert wild.max() > 2 / 0.7 > wild[-20:].max()
    assert runs[1].loss[-1] < runs[0].loss[-1]
