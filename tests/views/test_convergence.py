"""Gaps, rates, sharpness and the curve's axes."""

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose
from pytest import approx

from descent_lab import show
from descent_lab.experiments.convergence import measured_rate, rate_in_theory
from descent_lab.experiments.curves import Quantity, series
from descent_lab.experiments.least_loss import least_loss
from descent_lab.experiments.paths import traces
from descent_lab.experiments.sharpness import sampled_sharpness
from descent_lab.figures.slopes import curve_notes, rate_words
from descent_lab.scene import read_link
from descent_lab.views import VIEWS
from landscapes import SURFACES


def curves(link):
    scene = read_link(link)
    return series(scene.setup, scene.runs[0], traces(scene)[0], Quantity.of(scene))


def lines(figure):
    return {trace.name: trace for trace in figure.data if trace.name and not trace.showlegend}


def test_the_gap_is_the_loss_above_its_least():
    (gap,) = curves("formula=(x-1)^2+y^2-7&start=4,4&steps=30&opt=gd:alpha=0.1&curve=gap")
    assert_allclose(gap, 25 * 0.64 ** np.arange(31), rtol=1e-9)


@pytest.mark.parametrize(
    ("link", "value", "source", "words"),
    [
        ("surface=booth", 0, "exact", "is exact"),
        ("surface=goldstein-price", 3, "search", "a search found"),
        ("surface=branin", 5 / (4 * np.pi), "search", "a search found"),
        ("formula=abs(x-0.3)+2abs(y)+1", 1, "search", "a search found"),
        ("formula=x+0y&start=0,0&steps=10&opt=gd:alpha=0.5", -5, "runs", "not known"),
    ],
)
def test_the_least_loss_and_where_it_comes_from(link, value, source, words):
    scene = read_link(f"{link}&curve=gap")
    assert (least_loss(scene).value, least_loss(scene).source) == (approx(value, abs=1e-11), source)
    assert words in curve_notes(scene)[0]


def test_a_run_that_goes_below_every_known_minimum_sets_the_least_loss():
    scene = read_link("formula=sin(x)-x/5&start=60&view=-5,5&steps=100&opt=gd:alpha=0.5")
    assert (least_loss(scene).value, least_loss(scene).source) == (
        traces(scene)[0].loss[-1],
        "runs",
    )


@pytest.mark.parametrize(
    ("link", "kind", "value"),
    [
        ("surface=ravine&opt=gd:alpha=0.05&curve=gap", "linear", 0.95**2),
        ("surface=ravine&opt=gd:alpha=0.05&curve=distance", "linear", 0.95),
        ("surface=ravine&opt=momentum:alpha=0.02,beta=0.9&curve=gap", "linear", 0.9),
        (
            "formula=(x^2+90y^2)/2&start=10,1&steps=300&opt=momentum:alpha=0.0035,beta=0.9",
            "linear",
            0.9,
        ),
        ("surface=bowl&opt=gd:alpha=1.1&steps=50", "linear", 1.44),
        ("formula=x^4&start=1&steps=3000&opt=gd:alpha=0.1", "power", 2),
        ("formula=x^6&start=1&steps=3000&opt=gd:alpha=0.1&curve=distance", "power", 0.25),
        ("surface=ravine&opt=cg", "done", 2),
        ("formula=exp(x)-x&start=3&opt=newton&curve=gap", "superlinear", None),
        ("surface=two-pits&opt=gd&curve=gap", "level", None),
        ("surface=bowl&noise=1&steps=1000&opt=gd", "level", None),
    ],
)
def test_the_measured_rate(link, kind, value):
    scene = read_link(link)
    rate = measured_rate(scene.setup, scene.runs[0], Quantity.of(scene))
    assert rate.kind == kind
    assert value is None or rate.value == approx(value, rel=0.01)
    if kind == "linear":
        assert rate_in_theory(scene, scene.runs[0]) == approx(value)


def test_a_rate_is_not_averaged_across_a_corner():
    """Once ISTA has found y = 0, each step leaves 1 − α of the way in x."""
    link = "formula=0.5(x+0.9y-2)^2+0.5(0.3y-0.1)^2&start=-1,2&l1=0.5&steps=300&curve=gap"
    scene = read_link(f"{link}&opt=ista:alpha=0.3")
    rate = measured_rate(scene.setup, scene.runs[0], Quantity.of(scene))
    assert (rate.kind, rate.value) == ("linear", approx(0.7**2, rel=0.02))


@pytest.mark.parametrize("steps", [400, 1000, 2000, 5000])
def test_sgd_at_a_constant_rate_is_never_given_a_power_of_t(steps):
    scene = read_link(f"surface=line-fit&steps={steps}&opt=gd:alpha=0.005,batch=1&curve=gap")
    assert measured_rate(scene.setup, scene.runs[0], Quantity.of(scene)).kind != "power"


def test_a_noisy_rate_has_a_margin_that_mostly_reaches_the_truth():
    """The floor of noise is in proportion to α, which falls as 1/√t."""
    link = "formula=x^2+2y^2&steps=1000&noise=1&opt=gd:alpha=0.1&anneal=(1+0.1t)^(-0.5)"
    scenes = [read_link(f"{link}&seed={seed}") for seed in range(0, 1000, 50)]
    rates = [measured_rate(scene.setup, scene.runs[0], Quantity.of(scene)) for scene in scenes]
    assert {(rate.kind, rate.steps[1]) for rate in rates} == {("power", 1000)}
    assert np.mean([abs(rate.value - 0.5) <= rate.doubt < 0.2 for rate in rates]) >= 0.8
    assert "±" in rate_words(rates[0])


def test_the_reference_slopes_are_those_of_theory():
    shown = show("ravine", "gd", mode="curve", curve="gap", slopes=True, xscale="linear")
    found, first = lines(shown.figure()), 4.5**2 / 2 + 12.5
    expected = {
        "1/t": lambda t: 1 / (t + 1),
        "1/t²": lambda t: 1 / (t + 1) ** 2,
        "best descent: × 0.852 a step": lambda t: (24 / 26) ** (2 * t),
        "best momentum: × 0.444 a step": lambda t: (4 / 6) ** (2 * t),
    }
    for name, share in expected.items():
        assert_allclose(found[name].y, first * share(np.array(found[name].x)), rtol=1e-6)
    rosenbrock = lines(show("rosenbrock", "gd", mode="curve", slopes=True).figure())
    assert set(rosenbrock) == {"1/t", "1/t²", "Gradient descent"}


def test_evaluations_count_hessians_and_mini_batches():
    runs = ("gd", "newton", "momentum:batch=10")
    figure = show(
        "line-fit", *runs, steps=8, mode="curve", across="evaluations", xscale="linear"
    ).figure()
    assert [trace.x[-1] for trace in lines(figure).values()] == [8, 24, 2]


@pytest.mark.parametrize(("xscale", "yscale"), [("log", "linear"), ("linear", "log")])
def test_either_axis_can_be_either(xscale, yscale):
    layout = show("bowl", mode="curve", xscale=xscale, yscale=yscale).figure().layout
    assert (layout.xaxis.type or "linear", layout.yaxis.type) == (xscale, yscale)


def test_a_run_of_five_steps_can_be_read_beside_one_of_five_thousand():
    figure = show("rosenbrock", "gd", "newton", start=(-1.2, 1), steps=5000, mode="curve").figure()
    left, right = figure.layout.xaxis.range
    assert figure.layout.xaxis.type == "log"
    assert (np.log10(lines(figure)["Newton"].x[5]) - left) / (right - left) > 0.2


def test_a_curve_that_leaves_the_plot_says_so():
    figure = show("bowl", "gd:alpha=0.5", "gd:alpha=1.3", "gd:alpha=0.01", mode="curve").figure()
    assert [note.text for note in figure.layout.annotations] == ["↓ reaches 0", "↑ above the plot"]


def test_sharpness_beside_its_limit():
    base = "surface=rosenbrock&start=-1,2&steps=4&curve=sharpness"
    sharp, limit = curves(f"{base}&opt=gd:alpha=0.001,anneal=1/t")
    assert sharp[0] == approx(np.linalg.eigvalsh([[402, 400], [400, 200]])[-1])
    assert_allclose(limit[:4], [2000, 4000, 6000, 8000])
    assert curves(f"{base}&opt=momentum:alpha=0.001,beta=0.5")[1][0] == approx(3000)
    assert len(curves(f"{base}&opt=adam")) == 1


def test_the_networks_sharpness_is_that_of_its_whole_hessian():
    path = show("tiny-network", "gd:alpha=0.7", steps=40).traces[0].path[::10]
    network = SURFACES["tiny-network"]
    whole = [np.linalg.eigvalsh(network.hessian(point))[-1] for point in path]
    assert_allclose(sampled_sharpness(network, path), whole, rtol=1e-3)


@pytest.mark.parametrize("mode", VIEWS)
@pytest.mark.parametrize(
    "link",
    [
        "formula=x^4-3x^2+x&within=box:-1,3&opt=newton&opt=gd:noise=1&spread=1",
        "surface=booth&within=disc:2&l1=1&opt=frank-wolfe&opt=fista:noise=1&spread=1&curve=gap",
    ],
)
def test_every_view_that_applies_has_a_figure(link, mode):
    applies = mode in read_link(link).modes
    if applies:
        figure = show(f"?{link}", steps=30, mode=mode).figure(with_curve=True)
        assert isinstance(figure, go.Figure) and figure.data
    assert applies or mode in ("graph", "lottery") or link.startswith("formula")
