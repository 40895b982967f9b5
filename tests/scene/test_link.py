import math
from urllib.parse import quote, quote_plus

import numpy as np
import pytest

from descent_lab.experiments.paths import traces
from descent_lab.scene import InputError, Scene, edit, read_link, write_link
from optim import Effects

# As the first release wrote it. Every later release has to read it the same way.
STORED = (
    "?v=1&surface=ravine&param=kappa=40,phi=15&start=-4,1.25&steps=300&opt=gd:alpha=0.01"
    "&opt=adam:alpha=0.01,beta=0.8,gamma=0.99,eps=1e-7&select=2&share=1&view=-5,2,-2,2.5"
    "&mode=side&theme=dark"
)


def test_a_stored_link_opens_whole_and_is_written_back_the_same():
    scene = read_link(STORED)
    assert (scene.start, scene.steps, scene.view) == ((-4, 1.25), 300, (-5, 2, -2, 2.5))
    assert dict(scene.runs[1].knobs) == {"alpha": 0.01, "beta": 0.8, "gamma": 0.99, "eps": 1e-7}
    assert [p.value for p in scene.landscape.parameters] == [40, 15]
    assert write_link(scene) == STORED


@pytest.mark.parametrize("link", ["", "?lang=id&theme=dark", "mode=step", "embed=true&hide=top"])
def test_on_the_first_screen_three_runs_reach_three_minima(link):
    scene = read_link(link)
    assert [run.key for run in scene.runs] == ["gd", "momentum", "adam"]
    assert [trace.outcome for trace in traces(scene)] == ["minimum"] * 3
    ends = np.array([trace.path[-1] for trace in traces(scene)])
    assert ends == pytest.approx(np.array([(3.584, -1.848), (3, 2), (-3.779, -3.283)]), abs=2e-3)


@pytest.mark.parametrize("link", ["opt=adam", "start=-1,2", "v=1&steps=50"])
def test_a_scene_that_names_no_surface_is_on_rosenbrock(link):
    assert read_link(link).landscape.key == "rosenbrock"


def test_every_digit_survives():
    scene = edit(Scene.opening(), "start", f"{0.1 + 0.2};{-1e-17}")
    assert read_link(write_link(scene)).start == (0.1 + 0.2, -1e-17)


@pytest.mark.parametrize(
    "typed",
    [
        "http://localhost:8501/?surface=beale&start=1.5,-2&steps=1000&opt=adam:alpha=0.01,beta=0.8#x",
        "Surface=BEALE&start=(1.5, −2)&steps=1,000&opt=Adam: LR=1e-2, β1=.8",
        "opt=adam:alpha=0,01,beta=0,8&steps=1.000&start=1,5;-2&surface=beale&utm_source=mail",
        "surface=beale&amp;start=1,5 -2&amp;steps=1e3&amp;opt=adam:alpha=10^-2 beta=0.8",
        "surface=beale&start=[1.5,-2]&steps=1 000&opt=adam:α=1×10⁻²;β=0.8&embed=true",
    ],
)
def test_links_as_people_type_them(typed):
    assert read_link(typed) == read_link(
        "surface=beale&start=1.5,-2&steps=1000&opt=adam:alpha=0.01,beta=0.8"
    )


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("steps=lots", "steps must be a number"),
        ("steps=10001", "steps must be from 1 to 10000"),
        ("steps=2.5", "whole number"),
        ("steps=2²", "steps must be a number"),
        ("view=1,0,0,1", "view"),
        ("view=1,1.0000001,1,1.0000001", "as close as"),
        ("opt=adan", "Did you mean adam"),
        ("mode=cinema", "mode"),
        ("strat=1,1", "Did you mean start"),
        ("select=9", "select"),
        ("param=kappa=3", "param"),
        ("v=2", "version 1"),
    ],
)
def test_one_bad_field_is_named_and_the_rest_stands(bad, named):
    good = "surface=beale&start=2,2&opt=gd:alpha=0.003"
    errors = []
    assert read_link(f"{good}&{bad}", errors.append) == read_link(good)
    assert len(errors) == 1
    assert named in str(errors[0])


def test_one_bad_knob_leaves_the_others():
    errors = []
    (run,) = read_link("opt=adam:alpha=0.02,beta=7,gamma=0.5", errors.append).runs
    assert (run["alpha"], run["beta"], run["gamma"]) == (0.02, 0.9, 0.5)
    assert "adam beta" in str(errors[0])


@pytest.mark.parametrize(
    ("link", "named"),
    [
        ("surface=bowl&formula=x", "not both"),
        ("formula=x^2+)", "at character 5"),
        ("start=nan,1", "number"),
        ("start=1e999,1", "from"),
        ("start=1,5,2,5", "semicolons"),
        ("opt=gd:alpha=1,000", "could mean 1 or 1000"),
        ("opt=gd:beta=0.9", "Choose from alpha"),
        ("opt=gd:alpha=-1", "from 0"),
        ("&".join(["opt=gd"] * 9), "at most 8"),
        ("steps=1&steps=2", "more than once"),
        ("start=" + "1" * 20_000, "at most"),
    ],
)
def test_refusals(link, named):
    with pytest.raises(InputError, match=named):
        read_link(link)


def test_a_shared_alpha_follows_any_run_and_reaches_new_ones():
    scene = edit(edit(read_link("share=1"), "knob.2.alpha", "0.004"), "add", "rmsprop")
    assert [run["alpha"] for run in scene.runs] == [0.004] * 4


def test_a_race_of_two_rates_survives_a_change_of_surface():
    scene = edit(read_link("surface=bowl&opt=gd&opt=gd:alpha=0.3"), "surface", "beale")
    assert scene.runs[1]["alpha"] == pytest.approx(3 * scene.runs[0]["alpha"])


def test_a_scene_is_the_same_by_any_route():
    scene = Scene.opening()
    for name, text in [("surface", "ravine"), ("knob.1.beta", "0.5"), ("add", "nag"),
                       ("remove", "3"), ("start.0", "7"), ("surface", "beale"), ("reset", ""),
                       ("select", "1")]:  # fmt: skip
        scene = edit(scene, name, text)
    assert scene == read_link("surface=beale")


def test_a_stored_link_with_a_formula_and_effects():
    link = (
        "?v=1&formula=a%20x^2%2By^2&param=a=2&seed=7&start=1,1&steps=50&opt=gd:alpha=0.1"
        "&anneal=cosine:floor=0.1&warmup=5&noise=0.5&clip=2&view=-2,2,-2,2"
    )
    scene = read_link(link)
    assert scene.effects == Effects("cosine", floor=0.1, warmup=5, noise=0.5, clip=2, seed=7)
    assert scene.landscape.value((3, 1)) == 19
    assert write_link(scene) == link


@pytest.mark.parametrize("text", ["x^2+3y^2", "x^2 + 3y^2", "x**2 - -3*y**2", "x^2 - (-3) y^2"])
@pytest.mark.parametrize(
    "encode", [str, quote, quote_plus, lambda text: quote(text, safe="+(),*/")]
)
def test_a_plus_in_a_formula_means_what_its_writer_meant(text, encode):
    assert read_link(f"formula={encode(text)}").landscape.value((2, 1)) == 7


def test_a_plus_in_an_exponent_is_a_plus_in_every_field():
    link = (
        "formula=2e+01*a*x^2+y^2&param=a=1e+01&start=1e+02,3&view=-2E+02,2.e+02,-.5e+01,5"
        "&steps=1e+02&opt=gd:alpha=1e+05&noise=1e+00"
    )
    scene = read_link(link)
    assert (scene.start, scene.view, scene.steps) == ((100, 3), (-200, 200, -5, 5), 100)
    assert (scene.runs[0]["alpha"], scene.effects.noise) == (1e5, 1)
    assert scene.landscape.value((1, 2)) == 204


def test_form_encoded_spaces_stand_beside_an_exponent():
    scene = read_link("formula=1e+01%2Ax+%2B+2e+y&start=1e+02+3&opt=adam:alpha%3D1e+01+beta=0.5")
    assert scene.start == (100, 3)
    assert (scene.runs[0]["alpha"], scene.runs[0]["beta"]) == (10, 0.5)
    assert scene.landscape.value((1, 1)) == pytest.approx(10 + 2 * math.e)


def test_a_random_start_is_seeded_and_written_out():
    one, same, other = (read_link(f"formula=log(x)+y^2&start=random&seed={n}") for n in (1, 1, 2))
    assert one.start == same.start != other.start
    assert min(one.start[0], other.start[0]) > 0
    assert read_link(write_link(one)).start == one.start


def test_too_much_work_is_refused():
    formula = "+".join(f"sin({n}x*y)" for n in range(2, 50))
    with pytest.raises(InputError, match="the limit is"):
        read_link(f"formula={formula}&steps=10000" + "&opt=bfgs" * 8)
