"""Each claim of each shipped lesson, against the computed run. A test's name is its scene."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

from descent_lab import lessons
from descent_lab.experiments import lottery, maps, race
from descent_lab.experiments.paths import anatomy, traces
from descent_lab.experiments.plane import plane
from descent_lab.experiments.terrain import minima
from descent_lab.experiments.theory import curvature
from descent_lab.figures.outcomes import outcome_words
from descent_lab.scene import edit, read_link
from landscapes.problems import divergence, forgetting
from tests.landscapes.test_problems import overlap, procrustes
from tests.lessons import test_course_claims
from tests.lessons.claims import moves, outcomes, radii


def earlier(scene):
    return traces(lessons.turn(scene, scene.lesson, scene.page - 1, None))


def test_each_scene_has_its_test_and_opens_cleanly():
    assert len(lessons.shipped()) >= 28
    for key, lesson in lessons.shipped().items():
        for number, page in enumerate(lesson.pages, 1):
            read_link(page.link)
            assert page.predict and page.why
            assert f"test_{key.replace('-', '_')}_{number}" in globals() | vars(test_course_claims)


def arrival(run, minimum=(0, 0)):
    """The step from which it stays within a thousandth of its way, by the manual's definition."""
    offsets = run.path - minimum
    return np.flatnonzero(np.hypot(*offsets.T) > 1e-3 * abs(offsets[0]).max())[-1] + 1


def test_descent_1(scene, runs):
    path, steps = runs[0].path, moves(runs[0])
    along = steps[:, ::-1] * (1, -1) / np.hypot(*steps.T)[:, None] * 1e-6
    value = scene.landscape.value
    assert_allclose(value((path[:-1] + along).T), value((path[:-1] - along).T), atol=1e-12)
    assert steps[0] @ -path[0] / np.hypot(*steps[0]) / radii(runs[0])[0] < 0.95


def test_descent_2(runs):
    assert [run.settled for run in runs] == [approx(90, abs=5), 1]


def test_descent_3(runs):
    assert outcomes(runs) == ["minimum", "saddle"]


def test_learning_rate_1(runs):
    assert radii(runs[0])[-1] / radii(runs[0])[0] == approx(0.37, abs=0.005)
    assert runs[1].settled == 32  # 2 × 0.8³² is the first below a thousandth of 1.6


def test_learning_rate_2(runs):
    assert_allclose(runs[0].path[1:], -0.8 * runs[0].path[:-1])
    assert runs[0].settled == 32


def test_learning_rate_3(scene, runs):
    assert outcomes(runs) == ["oscillating", "diverged"]
    assert (np.diff(np.hypot(*moves(runs[1]).T)) > 0).all()
    assert curvature(scene.landscape).limit(0) == approx(1)


def test_local_minimum_1(scene, runs):
    (other,) = traces(edit(scene, "start", "0.3,1"))
    assert outcomes([runs[0], other]) == ["minimum"] * 2
    assert runs[0].path[-1, 0] < 0 < other.path[-1, 0]
    assert other.loss[-1] < runs[0].loss[-1]


def test_local_minimum_2(runs):
    assert runs[0].path[-1, 0] < 0 < runs[1].path[-1, 0]


def test_local_minimum_3(scene):
    def borders(scene):
        ends = maps.basins(scene.setup, scene.runs[0], *maps.cell_centres(scene.view, 48))
        grid = maps.which_minimum(ends, minima(scene.landscape, scene.view)).reshape(48, 48)
        return {*grid.flat}, (grid[:, 1:] != grid[:, :-1]).sum(axis=1)

    reached, crossings = borders(scene)
    assert reached == {0, 1, 2, 3}
    assert np.median(crossings) == 1
    assert borders(edit(scene, "run.0", "momentum"))[1].mean() > 2


def test_annealing_1(runs):
    assert outcomes(runs) == ["oscillating"]
    assert_allclose(np.hypot(*moves(runs[0]).T), 0.1 * 5**0.5)


def test_annealing_2(runs):
    assert outcomes(runs) == ["minimum"]


def test_annealing_3(scene, runs):
    assert outcome_words(scene.landscape, runs[0]).startswith("Frozen")
    assert np.hypot(*moves(runs[0]).T).sum() < radii(runs[0])[0]
    assert radii(runs[0])[-1] > 1


def test_momentum_1(scene, runs):
    assert "m" in scene.runs[scene.selected].optimizer.rule.state  # its rule is the one on show
    assert list(map(arrival, runs)) == [run.settled for run in runs] == [89, 34]
    assert abs(runs[1].path[10:, 1]).max() < abs(runs[0].path[10:, 1]).max() / 5


def test_momentum_2(runs):
    assert_array_equal(runs[0].path, runs[1].path)


def test_momentum_3(runs):
    assert runs[0].path[:, 0].max() > 3
    assert np.ptp(runs[0].path[-30:, 0]) > 0.3


def test_momentum_4(scene):
    axes = maps.rate_axes(scene, scene.runs[0], ())
    ends = maps.rates(scene.setup, scene.runs[0], axes)
    alpha, beta = (grid.ravel() for grid in np.meshgrid(*axes.values()))
    excess = 25 * alpha / (2 + 2 * beta)
    assert excess[ends.outcome == "diverged"].min() >= 1
    assert excess[np.where(ends.steps < 0, 999, ends.steps).argmin()] > 0.8


def test_nesterov_1(scene, runs):
    here, there = (anatomy(scene.setup, run) for run in scene.runs)
    assert_array_equal(runs[0].path[1], runs[1].path[1])
    assert_array_equal(here.at[:, 1], runs[0].path[1])
    assert_allclose(there.at[:, 1], runs[1].path[1] + there.parts["momentum"][:, 1])
    assert scene.numbers == "y"
    assert there.at[1, 1] < 0 < runs[1].path[1, 1]
    assert there.parts["momentum"][1, 1] < 0 < there.parts["gradient"][1, 1]


def test_nesterov_2(runs):
    assert list(map(arrival, runs)) == [run.settled for run in runs] == [122, 91]
    assert abs(runs[1].path[1:, 1]).max() < abs(runs[0].path[1:, 1]).max() / 5


def test_nesterov_3(runs):
    assert_allclose(runs[1].path[1:], runs[0].path[1:] + 0.9 * moves(runs[0]))


def test_adagrad_rmsprop_1(runs):
    assert_allclose(moves(runs[1])[0], (0.6, -0.6))
    assert runs[0].path[:, 1].min() < -0.5
    assert runs[1].path[:, 1].min() >= 0


def test_adagrad_rmsprop_2(runs):
    assert_allclose(abs(moves(runs[0])[0]), 0.02)
    assert radii(runs[0])[-1] > radii(runs[0])[0] / 2
    assert (np.diff(np.hypot(*moves(runs[0]).T)) < 0).all()


def test_adagrad_rmsprop_3(runs):
    assert_allclose(abs(moves(runs[1])[20:40]), 0.02, rtol=0.3)
    assert_allclose(abs(runs[1].path[-10:]), 0.01, rtol=0.1)


def test_adam_1(runs):
    assert np.hypot(*(runs[0].path[-1] - runs[0].path[0])) < 0.25
    assert 0.01 < radii(runs[1])[-20:].min() <= radii(runs[1])[-20:].max() < 0.1
    assert runs[2].outcome == "minimum"


def test_adam_2(runs):
    assert_allclose(abs(moves(runs[0])[0]), 0.1)
    assert_allclose(moves(runs[1])[0] / moves(runs[0])[0], 3.2, atol=0.05)


def test_saddle_1(runs):
    assert outcomes(runs) == ["saddle"] * 3


def test_saddle_2(runs):
    descent, momentum, adam = ((abs(run.path[:, 1]) > 0.2).argmax() for run in runs)
    assert 0 < adam < 8 < momentum < 150 < descent


def test_noise_1(runs):
    large, small = (np.sqrt((radii(run)[150:] ** 2).mean()) for run in runs)
    assert large / small == approx(4, abs=0.5)
    assert radii(runs[1])[-1] < radii(runs[0])[-1]
    assert radii(runs[0])[10] < radii(runs[1])[10]


def test_noise_2(scene, runs):
    large, small = earlier(scene)
    assert radii(runs[0])[10] < radii(small)[10] / 3
    assert radii(runs[0])[-50:].mean() < min(
        radii(small)[-50:].mean(), radii(large)[-50:].mean() / 4
    )


def test_noise_3(runs):
    assert runs[0].path[1, 1] != 0
    assert_allclose(abs(runs[0].path[-1]), (0, 1), atol=0.1)


def test_rotation_1(runs):
    assert outcomes(runs) == ["unfinished", "minimum", "minimum"]


def test_rotation_2(scene, runs):
    assert_allclose(runs[0].loss, earlier(scene)[0].loss, rtol=1e-5)
    assert runs[0].loss[-1] < min(runs[1].loss[-1], runs[2].loss[-1])


def test_no_winner_1(runs):
    assert runs[2].loss[-1] > max(runs[0].loss[-1], runs[1].loss[-1])


def as_well_tuned_as_the_button(scene):
    again = traces(race.tune(edit(scene, "reset", "")))
    return all(a.settled <= 1.5 * b.settled for a, b in zip(traces(scene), again, strict=True))


def test_no_winner_2(scene, runs):
    assert [arrival(run, (1, 3)) for run in runs] == [r.settled for r in runs] == [31, 12, 25]
    assert as_well_tuned_as_the_button(scene)


def test_no_winner_3(scene, runs):
    assert runs[2].settled < min(runs[0].settled, runs[1].settled)
    _, momentum, adam = (race.result(scene.setup, run).successes for run in scene.runs)
    assert momentum > adam
    assert as_well_tuned_as_the_button(scene)


def test_line_fit_1(scene, runs):
    assert outcomes(runs) == ["unfinished"]
    data, (w, b) = scene.data, runs[0].path[15]
    assert w * data.x.mean() + b == approx(data.y.mean(), abs=0.4)
    assert data.x.min() > 0
    assert np.prod(moves(runs[0])[-1]) < 0


def test_line_fit_2(scene, runs):
    assert np.linalg.cond(scene.landscape.hessian((0, 0))) == approx(1)
    assert runs[0].settled < 10


def test_line_fit_3(scene, runs):
    distance = np.hypot(*(runs[0].path - scene.landscape.fit.best).T)
    assert len(scene.data.x) == 40
    assert 0.02 < distance[-100:].mean() < distance[0] / 20


def test_logistic_1(runs):
    assert outcomes(runs) == ["unfinished", "minimum"]
    assert runs[1].loss[-1] == approx(0.44, abs=0.005)


def test_logistic_2(scene):
    ends = maps.basins(scene.setup, scene.runs[0], *maps.cell_centres(scene.view, 12))
    assert set(ends.outcome) == {"minimum"}
    assert np.ptp(ends.point, axis=1).max() < 2e-3


def test_kl_1(scene, runs):
    p, x = np.array(scene.landscape.loss.target), divergence.SUPPORT
    q = scene.landscape.model.shapes(runs[0].path[-1:].T)[1, :, 0]
    assert (q @ x, q @ x**2) == approx((p @ x, p @ x**2), abs=1e-3)
    assert p[q.argmax()] < p.max() / 100


def test_kl_2(scene, runs):
    assert_allclose(runs[0].path[-1], (-1, np.log(0.25)), atol=0.01)
    assert traces(edit(scene, "start.0", "1.5"))[0].path[-1, 0] == approx(1, abs=0.01)


def test_rigid_align_1(runs):
    scale = runs[0].path[:, 1]
    assert scale.min() + 0.2 < scale[-1] == approx(scale[0], abs=0.05)
    assert_allclose(runs[0].path[-1], procrustes(), atol=1e-3)


def test_rigid_align_2(runs):
    angle, scale = procrustes()
    assert_allclose(runs[0].path[-1], (angle - np.pi, -scale), atol=1e-3)


def test_forgetting_1(runs):
    assert forgetting.A.losses(runs[0].path[[300, 600]].T) == approx([0, 16], abs=0.3)


def test_forgetting_2(runs):
    end = runs[0].path[-1:].T
    assert max(forgetting.A.losses(end)[0], forgetting.B.losses(end)[0]) < 1.2
    assert_allclose(end[:, 0], (forgetting.A.centre[0], forgetting.B.centre[1]), atol=0.25)


def test_snake_1(runs):
    assert overlap(runs[0].path[-1]) > 0.9


def test_snake_2(runs):
    assert overlap(runs[0].path[-1]) < 0.1
    assert runs[0].loss[-1] < runs[0].loss[0]


def test_lottery_ticket_1(scene, runs):
    assert scene.landscape.size == 501
    assert plane(scene).loss.share > 0.9
    assert scene.landscape.loss.accuracy(runs[0].path[-1:].T)[0] > 0.985


def test_lottery_ticket_2(scene):
    draws = [lottery.draw(scene.setup, scene.runs[0], n) for n in range(lottery.SEEDS)]
    dense = np.mean([draw.dense for draw in draws])
    ticket, fresh = np.array([[draw.ticket, draw.fresh] for draw in draws]).swapaxes(0, 1)
    for accuracy in (ticket.mean(axis=0), fresh.mean(axis=0)):
        assert (accuracy[:3] > dense - 0.02).all()
        assert accuracy[3] < dense - 0.03
    assert (ticket > fresh)[:, 3].sum() < lottery.SEEDS
