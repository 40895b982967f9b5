"""A run's own noise, batch, clipping and schedule, typed schedules, and the spread over seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from descent_lab.experiments.curves import Quantity
from descent_lab.experiments.paths import traces
from descent_lab.experiments.spread import spread
from descent_lab.figures.words import run_labels
from descent_lab.scene import InputError, edit, read_link, write_link

SLOPE = "formula=x%2B0y&start=0,0&steps=6"  # so that each move is −α at that step


def paths(link):
    return [trace.path for trace in traces(read_link(link))]


@pytest.mark.parametrize(
    ("own", "of_the_scene"),
    [
        ("noise=0.5", "noise=0.5"),
        ("clip=0.3", "clip=0.3"),
        ("warmup=7", "warmup=7"),
        ("anneal=cosine,floor=0.2", "anneal=cosine:floor=0.2"),
        ("anneal=step:floor=0.2", "anneal=step:floor=0.2"),
        ("anneal=1/(t+10)", "anneal=1/(t+10)"),
        ("batch=3", "param=batch=3"),
    ],
)
def test_an_own_effect_is_the_scenes_for_that_run_alone(own, of_the_scene):
    base, run = "surface=line-fit&steps=40&seed=3", "opt=momentum:alpha=0.01"
    link = f"{base}&{run},{own}&{run}"
    changed, other = paths(link)
    assert_array_equal(changed, paths(f"{base}&{of_the_scene}&{run}")[0])
    assert_array_equal(other, paths(f"{base}&{run}")[0])
    assert not np.array_equal(changed, other)
    assert read_link(write_link(read_link(link))) == read_link(link)


def test_a_run_can_switch_the_scenes_effects_off():
    effects = "param=batch=2&noise=1&clip=1&warmup=3&anneal=cosine"
    off = "batch=0,noise=0,clip=0,warmup=0,anneal=none"
    found = paths(f"surface=line-fit&{effects}&opt=gd:alpha=0.01,{off}")
    assert_array_equal(found, paths("surface=line-fit&opt=gd:alpha=0.01"))


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("1/(t + 10)", lambda t: 1 / (t + 10)),
        ("α/√t", lambda t: t**-0.5),
        ("alpha_t = alpha / sqrt(t)", lambda t: t**-0.5),
        (r"\frac{1}{t^{0.75}}", lambda t: t**-0.75),
        ("0.5^floor(t/3)", lambda t: 0.5 ** (t // 3)),
        ("max(0.3, 1/t)", lambda t: np.maximum(0.3, 1 / t)),
        ("where(t < 4, 1, 0.1)", lambda t: np.where(t < 4, 1, 0.1)),
        ("1 - t/T", lambda t: 1 - t / 6),
        ("exp(-0.1t)", lambda t: np.exp(-0.1 * t)),
        ("0.5", lambda t: 0.5 + 0 * t),
    ],
)
def test_a_typed_schedule_multiplies_alpha(text, share):
    plain = read_link(f"{SLOPE}&opt=gd:alpha=0.2")
    for scene in (edit(plain, "anneal", text), edit(plain, "knob.0.anneal", text)):
        (trace,) = traces(read_link(write_link(scene)))
        assert_allclose(-np.diff(trace.path[:, 0]), 0.2 * share(np.arange(1.0, 7)), atol=1e-15)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("anneal=1/(k+1)", "knows only t"),
        ("anneal=1/(t-3)", "negative or undefined at t = 1"),
        ("anneal=1/abs(t-3)", "at t = 3"),
        ("anneal=alpha^2/t", "a factor of the whole"),
        ("anneal=cosin", "Did you mean cosine"),
        ("anneal=1/(t", "anneal"),
        ("anneal=norm(t)", "needs a vector"),
        ("anneal=" + "t*" * 150 + "1", "at most 200"),
        ("opt=gd:noise=-1", "gd noise must be from 0"),
        ("opt=gd:batch=4", "only line-fit and logistic"),
        ("opt=gd:warmup=2.5", "whole number"),
    ],
)
def test_a_bad_one_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        read_link(f"{SLOPE}&{fields}")


def test_more_steps_are_refused_if_the_schedule_would_turn_negative():
    with pytest.raises(InputError, match="t = 11"):
        edit(read_link(f"{SLOPE}&anneal=1-t/10"), "steps", "20")


def test_a_rules_own_knob_goes_before_an_effect_of_its_name():
    (path,) = paths(f"{SLOPE}&rule=r: θ -= noise * g&opt=r:noise=0.25")
    assert_array_equal(path[:, 0], -0.25 * np.arange(7))


def test_own_effects_follow_the_run():
    scene = read_link("surface=line-fit&opt=gd&opt=gd:noise=1,batch=2")
    assert run_labels(scene) == ["Gradient descent", "SGD, noise 1, batches of 2"]
    assert edit(scene, "run.1", "adam").runs[1].effects == scene.runs[1].effects
    assert edit(scene, "surface", "bowl").runs[1].effects == (("noise", 1),)
    assert edit(scene, "own-effects.1", "").runs[1] == scene.runs[0]


@pytest.mark.parametrize(
    "link",
    [
        "surface=beale&opt=adam:noise=2",
        "surface=logistic&opt=nag-lookahead:batch=7,noise=0.1",
        "formula=x^2&within=box:1,3&noise=1&opt=gd",
    ],
)
def test_the_spread_is_of_the_runs_that_the_next_seeds_give(link):
    scene = read_link(f"{link}&steps=70&seed=5")
    found = spread(scene.setup, scene.runs[0], Quantity())
    runs = [traces(edit(scene, "seed", str(seed)))[0] for seed in range(5, 35)]
    assert_allclose(found.ends, [each.path[-1] for each in runs], atol=1e-12)
    losses = np.sort([each.loss[found.rows] for each in runs], axis=0)
    assert_allclose(found.band, losses[[3, -4]], atol=1e-12)
