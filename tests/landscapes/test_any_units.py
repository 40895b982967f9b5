"""Outcomes and marks are true, and stay the same in any units."""

from collections import Counter

import numpy as np
import pytest

from descent_lab.experiments import race
from descent_lab.experiments.paths import traces
from descent_lab.figures.outcomes import is_local, outcome_words
from descent_lab.scene import edit, read_link
from landscapes import SURFACES, critical_points, from_formula
from landscapes.typed import as_text
from optim import run


@pytest.mark.parametrize(
    ("link", "outcome"),
    [
        ("formula=(1000x)^2+(1000y)^2&start=0.0005,0.0005&opt=gd:alpha=1e-6", "oscillating"),
        ("formula=1e-30(x^2+y^2)&start=1,1&opt=gd:alpha=1", "unfinished"),
        ("formula=x^2+y^2&start=0.0005,0&opt=gd:alpha=0", "unfinished"),
        ("formula=x^2+y^2+1e12&start=1,1&opt=gd:alpha=0.1", "minimum"),
        ("formula=(x-3e9)^2+y^2&start=0,0&opt=gd:alpha=0.1", "minimum"),
        ("surface=saddle&opt=gd", "diverged"),
        ("surface=saddle&opt=adam", "diverged"),
        ("surface=monkey-saddle&opt=line-search", "diverged"),
        ("formula=x^4-y^2&start=1,0.01&steps=100&opt=gd:alpha=0.05", "diverged"),
        # It leaves the saddle ever faster too, but a valley lies ahead.
        ("surface=double-well&start=0,1e-9&steps=60&opt=gd", "unfinished"),
        ("surface=wall&opt=newton", "singular"),
        ("surface=pyramid&opt=newton", "singular"),
        ("formula=x^2*y^2&start=1,0.5&opt=gd:alpha=0.1", "minimum"),
        ("formula=(x^2+y^2-1)^2&start=1,1&opt=gd:alpha=0.05", "minimum"),
        ("formula=x^3+y^2&start=0,1&opt=gd:alpha=0.1", "saddle"),
        ("formula=log(1+e^(-x))+y^2&start=60,1&opt=gd:alpha=0.2", "unfinished"),
        ("formula=log(1+e^(-x))+y^2&start=900,1&opt=gd:alpha=0.2", "flat"),
    ],
)
def test_outcomes(link, outcome):
    assert traces(read_link(link))[0].outcome == outcome


def test_the_card_says_what_stopped_newton():
    scene = read_link("surface=wall&opt=newton")
    assert "almost no curvature, step 1" in outcome_words(scene.landscape, traces(scene)[0])


def marks(surface, view=None):
    return critical_points(surface, view or surface.view)


@pytest.mark.parametrize("reach", [2, 40, 1000])
@pytest.mark.parametrize(
    "formula", ["log(1+e^(-x))+y^2", "log(1+e^(-x-y))+(x-y)^2", "tanh(x)+y^2", "x/sqrt(1+x^2+y^2)"]
)
def test_a_slope_that_fades_away_has_no_mark(formula, reach):
    assert marks(from_formula(formula), (-reach, reach, -reach, reach)) == []


@pytest.mark.parametrize(
    ("formula", "kind", "place"),
    [
        ("e^(-x^2-y^2)", "maximum", (0, 0)),
        ("(x-2)^4+(x-2y)^2", "minimum", (2, 1)),
        ("1-exp(-(x-50)^2-(y-50)^2)", "minimum", (50, 50)),
        ("x^4+y^4+1e6", "minimum", (0, 0)),
        ("(x-1000)^2+(y-5000)^2", "minimum", (1000, 5000)),
        ("-e^(-(x-30)^2-y^2)", "minimum", (30, 0)),
    ],
)
def test_one_mark(formula, kind, place):
    (point,) = marks(from_formula(formula))
    assert (point.kind, point.heading) == (kind, None)
    assert (point.x, point.y) == pytest.approx(place, abs=1e-3)


@pytest.mark.parametrize("formula", ["(y-x^2)*(y-2x^2)", "100sqrt(abs(y-0.01x^2))+0.01abs(x+10)"])
def test_a_narrow_curved_valley_does_not_lure_the_view_away(formula):
    left, right, bottom, top = from_formula(formula).view
    assert 1 < right - left < 50 and max(map(abs, (left, right, bottom, top))) < 50


def test_a_bell_opens_at_its_own_size():
    for width in (1, 1e-4, 1e5):
        bell = from_formula(f"e^(-(x^2+y^2)/{width}^2)")
        assert np.array(bell.view) / width == pytest.approx([-2, 2, -2, 2], rel=0.2)
        assert 0.1 < bell.preset.rate / width**2 < 10


@pytest.mark.parametrize(
    "view", [None, (-15, -5, -3, 3), (-40, 40, -40, 40), (0, 1e-5, -5e-6, 5e-6)]
)
def test_bukins_function_has_only_its_true_minimum(view):
    for point in marks(from_formula("100sqrt(abs(y-0.01x^2))+0.01abs(x+10)"), view):
        assert (point.kind, point.x, point.y) == ("minimum", *map(near, (-10, 1)))


def near(value):
    return pytest.approx(value, abs=0.01)


@pytest.mark.parametrize(
    ("formula", "on_line", "across", "length"),
    [
        ("x^2*y^2", lambda x, y: x * y, lambda x, y: (y, x), 8),
        ("(x^2+y^2-1)^2", lambda x, y: x * x + y * y - 1, lambda x, y: (x, y), 2 * np.pi),
        ("|x - 2y|", lambda x, y: x - 2 * y, lambda x, y: (1, -2), np.hypot(4, 2)),
    ],
)
def test_a_line_of_minima_is_found_whole(formula, on_line, across, length):
    found = [p for p in marks(from_formula(formula), (-2, 2, -2, 2)) if p.kind == "minimum"]
    assert len(found) > length / (4 / 96) / 2
    for p in found:
        assert on_line(p.x, p.y) == pytest.approx(0, abs=1e-3)
        normal = np.array(across(p.x, p.y))
        if np.hypot(*normal) > 0.2:  # away from a crossing
            along = np.array([np.cos(p.heading), np.sin(p.heading)])
            assert along @ normal / np.hypot(*normal) == pytest.approx(0, abs=0.03)


def in_other_units(surface, stretch, shift, gain, offset):
    """gain × L((p − shift) / stretch) + offset"""
    *lines, loss = as_text(surface.formula).split("; ")
    own = [f"x = (a - ({shift[0]}))/{stretch}", f"y = (b - ({shift[1]}))/{stretch}"]
    return from_formula(
        "; ".join(["f(a, b) = " + own[0], own[1], *lines]) + f"; {gain}*({loss}) + ({offset})"
    )


CHANGED = [
    "bowl", "rosenbrock", "beale", "saddle", "monkey-saddle", "double-well", "himmelblau",
    "two-pits", "rastrigin", "plateau", "quartic", "wall", "pyramid", "cone", "mccormick",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("key", CHANGED)
def test_other_units_change_no_outcome_and_no_mark(key, seed):
    draws, surface = np.random.default_rng([seed, CHANGED.index(key)]), SURFACES[key]
    stretch = 10.0 ** draws.integers(-5, 6)
    gain = stretch**2 * 10.0 ** draws.integers(-7, 8)
    shift = (stretch * draws.integers(-100, 100, 2)).tolist()
    other = in_other_units(surface, stretch, shift, gain, gain * draws.integers(-1000, 1000))

    view = tuple(stretch * np.array(surface.view) + np.repeat(shift, 2))
    ours, theirs = marks(surface), marks(other, view)
    assert Counter(p.kind for p in theirs) == Counter(p.kind for p in ours)
    for p in theirs:
        back = (np.array([p.x, p.y]) - shift) / stretch
        assert min(np.hypot(*(back - (q.x, q.y))) for q in ours if q.kind == p.kind) < 1e-3

    start = stretch * np.array(surface.preset.start) + shift
    for name, share in [("gd", 1), ("gd", 1e-4), ("gd", 1e3), ("momentum", 0.5)]:
        alpha = share * surface.preset.rate
        first = run(name, surface, surface.preset.start, surface.preset.steps, alpha=alpha)
        second = run(name, other, start, surface.preset.steps, alpha=alpha * stretch**2 / gain)
        # A chaotic run magnifies the rounding of the change itself, and is then another run.
        rows = min(len(first.path), len(second.path))
        if np.allclose((second.path[:rows] - shift) / stretch, first.path[:rows], 1e-3, 1e-3):
            assert (second.outcome, second.settled) == (first.outcome, first.settled), name
        else:
            assert share > 1 or (surface.group == "Kinks" and second.outcome == first.outcome)


@pytest.mark.parametrize("gain", [1, 1e-9, 1e9])
def test_a_local_minimum_is_told_from_the_lowest_in_any_units(gain):
    pits = in_other_units(SURFACES["two-pits"], 1, (0, 0), gain, 100 * gain)
    shallow, deep = (run("gd", pits, (x, 1), 500, alpha=0.02 / gain) for x in (-1.9, 1.9))
    assert (is_local(pits, shallow), is_local(pits, deep)) == (True, False)


@pytest.mark.parametrize(
    ("link", "minimum", "arrivals"),
    [
        ("formula=(1-x)^2+100(y-x^2)^2", (1, 1), 2),
        ("formula=20+x^2-10cos(2pi x)+y^2-10cos(2pi y)", (0, 0), 3),
        ("formula=(x-1000)^2+(y-5000)^2", (1000, 5000), 3),
        ("formula=1e-20(x^2+3y^2)", (0, 0), 2),
        ("formula=x^2+k*y^2&param=k=7", (0, 0), 3),
        ("formula=(x-a)^2+y^2&param=a=300", (300, 0), 3),
        ("formula=sin(x+y)+(x-y)^2-1.5x+2.5y+1", (-0.547, -1.547), 3),
    ],
)
def test_a_typed_formula_opens_well(link, minimum, arrivals):
    scene = read_link(link)
    left, right, bottom, top = scene.view
    assert left < minimum[0] < right and bottom < minimum[1] < top
    outcomes = [trace.outcome for trace in traces(scene)]
    assert outcomes.count("minimum") >= arrivals and "diverged" not in outcomes


def test_a_slider_of_the_formula_leaves_the_runs_and_the_view_alone():
    scene = read_link("formula=(x-a)^2+k*y^2")
    moved = edit(edit(scene, "param.k", "7"), "param.a", "50")
    assert (moved.runs, moved.view, moved.start) == (scene.runs, scene.view, scene.start)


@pytest.mark.parametrize("key", ["mccormick", "crease", "saddle", "two-pits", "easom", "cone"])
def test_tuning_never_makes_a_run_worse(key):
    scene = read_link(f"surface={key}")
    for before, after in zip(traces(scene), traces(race.tune(scene)), strict=True):
        assert after.loss[-1] <= before.loss[-1]
        assert after.outcome == "minimum" or before.outcome != "minimum"
