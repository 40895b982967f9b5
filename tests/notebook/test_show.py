"""`descent_lab.show`, and plain functions as losses."""

import io
import itertools
import json
import math
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import descent_lab
from descent_lab import show
from descent_lab.views import VIEWS
from descent_lab.views.picture import PictureOptions, image_of
from descent_lab.views.view import Showing
from optim import run
from tests.harness import needs

BOWL = {"start": (1, 0), "steps": 3}  # x is multiplied by 1 − 2α at each step


def named(figure, name):
    return next(trace for trace in figure.data if trace.name == name and trace.x[0] is not None)


def legend(figure):
    return [trace.name for trace in figure.data if trace.showlegend]


@pytest.mark.parametrize(
    "loss",
    [
        "bowl",
        "Bowl",
        "x^2 + y^2",
        "f(u,v)=u^2+v^2",
        "?surface=bowl&steps=99&opt=adam",
        "http://localhost:8501/?formula=x^2+y^2",
        lambda x, y: x**2 + y**2,
        lambda w: w @ w,
        lambda x, y: math.pow(x, 2) + math.pow(y, 2),
    ],
)
def test_every_kind_of_loss_gives_the_same_run(loss):
    (trace,) = show(loss, "gd:alpha=0.1", **BOWL).traces
    assert_allclose(trace.path[:, 0], [1, 0.8, 0.64, 0.512], atol=1e-9)


def piecewise(x, y):
    return (x * x if x > 0 else 2 * x * x) + y * y


def accumulated(w):
    total = 0
    for centre in range(60):
        total += np.log1p(np.exp(w[0] * centre / 60 - w[1]))
    return total


@pytest.mark.parametrize(
    ("function", "slopes", "derivatives"),
    [
        (lambda x, y: np.cosh(x) + 3 * y**2, (math.sinh(0.5), -6), "exact derivatives"),
        (lambda w: np.linalg.norm(w) + np.sum(np.exp(w)), None, "exact derivatives"),
        (lambda w: np.sum((np.array([[1, 2], [0, 3]]) @ w) ** 2), (-3, -24), "exact derivatives"),
        (lambda x, y, k=4: abs(x) + k * np.maximum(y, -2), (1, 4), "exact derivatives"),
        (accumulated, None, "exact derivatives"),
        (lambda x, y: math.sin(x) * y, (-math.cos(0.5), math.sin(0.5)), "finite differences"),
        (piecewise, (1, -2), "finite differences"),
        (lambda x, y: np.where(x > 0, x, 0) + max(y, -2), (1, 1), "finite differences"),
    ],
)
def test_a_function_is_traced_where_it_can_be_and_says_which(function, slopes, derivatives):
    point = np.array([0.5, -1.0])
    if slopes is None:
        slopes = [(function(point + h) - function(point - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
    trace = run("gd", function, point, 1, alpha=1)
    assert_allclose(point - trace.path[1], slopes, rtol=1e-7)
    assert trace.derivatives == derivatives
    assert derivatives in repr(trace)


def test_a_function_of_many_parameters_and_one_with_a_domain():
    assert (
        run("gd", lambda w: np.sum((w - 1) ** 2), np.zeros(5), 100, alpha=0.1).outcome == "minimum"
    )
    assert run("gd", lambda x, y: math.log(x) + y * y, (1, 1), 99, alpha=0.1).outcome == "undefined"


def test_a_trace_prints_as_one_short_line():
    printed = repr(show("bowl", "gd:alpha=0.1", start=(1, 0), steps=1000).traces[0])
    assert printed.startswith(
        "Trace(minimum at step 31: 1000 steps from (1, 0) to ("
    )  # 0.8³¹ < 0.001
    assert len(printed) < 140


def test_the_link_gives_the_same_runs(cli):
    normed = descent_lab.rule("normed: θ ← θ − α g / (norm(g) + ε)")
    shown = show(lambda x, y: np.cosh(x) - 2.5 * y + y**4, normed, "adam", noise=0.1, steps=20)
    runs = json.loads(cli("run", shown.link, "--format=json"))["runs"]
    assert [run["path"] for run in runs] == [trace.path.tolist() for trace in shown.traces]
    assert show(piecewise, "gd", steps=2).link == ""


def test_a_recorded_path_is_drawn_and_the_runs_start_with_it():
    mine = [np.array([7 * 0.9**t, 1.0]) for t in range(11)]
    shown = show("bowl", {"mine <b>": mine}, "gd")
    assert shown.traces[0].loss[0] == 50
    assert shown.traces[1].path.shape == (11, 2) and tuple(shown.traces[1].path[0]) == (7, 1)
    figure = shown.figure(with_curve=True)
    assert legend(figure) == ["mine &lt;b&gt;", "Gradient descent"]
    assert_allclose(named(figure, "mine &lt;b&gt;").x, np.array(mine)[:, 0])
    assert figure.layout.xaxis.range[1] > 7
    assert legend(show("bowl", {"alone": np.array(mine).T}).figure()) == ["alone"]


@needs("PyTorch", find_spec("torch"))
def test_a_loop_in_torch_lies_on_the_built_in_run():
    import torch

    def loss(x, y):
        return torch.cosh(x) + 3 * y**2

    theta = torch.tensor([2.0, 1.0], dtype=torch.float64, requires_grad=True)
    optimizer, path = torch.optim.Adam([theta], lr=0.1), [theta.clone()]
    for _ in range(40):
        optimizer.zero_grad()
        loss(*theta).backward()
        optimizer.step()
        path.append(theta.clone())
    ours, theirs = show(loss, "adam:alpha=0.1", {"torch": path}).traces
    assert_allclose(ours.path, theirs.path, atol=1e-12)


@pytest.mark.parametrize(
    ("arguments", "fields", "words"),
    [
        (["rosenbrok"], {}, "Did you mean rosenbrock"),
        (["bowl", "adm"], {}, "Did you mean adam"),
        (["bowl"], {"step": 3}, "Did you mean steps"),
        (["bowl", {"mine": [1, 2, 3]}], {}, "list of points"),
        (["bowl", {"mine": [np.ones(2)] * 5}], {}, "append a copy"),
        ([lambda x, y, z: x], {}, "takes 3 arguments"),
        ([lambda x, y: None], {}, "one number"),
        (["log(x) + y"], {"start": (-1, 0)}, "cannot be computed"),
    ],
)
def test_misuse_is_named(arguments, fields, words):
    with pytest.raises(ValueError, match=words):
        show(*arguments, **fields)


@pytest.mark.parametrize("mode", VIEWS)
@pytest.mark.parametrize("lines_only", [False, True])
def test_every_view_has_a_figure_that_plotly_accepts_and_that_names_its_run(mode, lines_only):
    surface = {"lottery": "tiny-network", "graph": "x^4 - x"}.get(mode, "himmelblau")
    shown = show(surface, "momentum", "gd:alpha=9", mode=mode, steps=6)
    text = shown.figure(lines_only=lines_only, with_curve=True).to_json()
    assert ("Ticket" if mode == "lottery" else "Momentum") in text
    assert "var(--" not in text


def test_runs_are_labelled_by_what_differs():
    assert legend(show("bowl", "gd:alpha=0.1", "gd:alpha=0.2").figure()) == ["α = 0.1", "α = 0.2"]
    mixed = show("bowl", "adam:beta=0.5", "gd", "adam:beta=0.9").figure()
    assert legend(mixed) == ["Adam, β = 0.5", "Gradient descent", "Adam, β = 0.9"]


def test_a_paused_figure_ends_at_its_step_and_a_fit_shows_its_line():
    shown = show("line-fit", "gd", at=10)
    path, line = (
        t for t in shown.figure().data if t.name == "Gradient descent" and t.x[0] is not None
    )
    assert_allclose(path.x, shown.traces[0].path[:11, 0])
    w, b = shown.traces[0].path[10]
    assert_allclose(line.y, w * line.x + b)


def test_a_far_step_crosses_the_figure_on_its_true_line():
    drawn = named(
        show("bowl", "gd:alpha=50", start=(-1.6, 1.2), steps=200).figure(), "Gradient descent"
    )
    x, y = np.array([drawn.x, drawn.y])[:, np.isfinite(drawn.x)]
    assert np.abs(3 * x + 4 * y).max() < 1e-2 and np.abs(x).max() < 50


def test_files_have_their_size_and_lines_only_has_no_colour(tmp_path, cli):
    scene = ["--surface=bowl", "--opt=gd:alpha=0.1", "--opt=gd:alpha=0.9"]
    cli("export", *scene, "--to", tmp_path / "a.png", "--size", "1600x900", "--lines-only")
    pixels = np.array(Image.open(tmp_path / "a.png").convert("RGB"), dtype=int)
    assert pixels.shape == (900, 1600, 3)
    assert np.ptp(pixels, axis=2).max() < 60 and pixels.min() < 60
    shown = show("bowl", "gd:alpha=0.1", "gd:alpha=0.9")
    shown.save(tmp_path / "a.svg", (640, 480), with_curve=True)
    drawing = (tmp_path / "a.svg").read_text("utf-8")
    assert 'width="640" height="480"' in drawing and "α = 0.9" in drawing and ">Loss<" in drawing
    shown.save(tmp_path / "a.PDF")
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")


def test_a_paused_3d_picture_shows_its_path_behind_the_ground():
    # From below, the bowl hides all of a path that runs within it.
    shown = show("bowl", "gd", start=(1, 1), mode="3d", camera=(0.3, -1.2, -1.6, 0, 0, 0), at=12)
    options = PictureOptions(size=(600, 600), shows_the_rest=True)
    png = image_of(Showing(shown.scene, shown.visit), "png", options)
    pixels = np.array(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)
    red, _green, blue = pixels[60:].T  # below the legend
    assert (red - blue > 100).sum() > 150  # the run's orange; its ball alone has about 80


def test_without_kaleido_it_says_what_to_install(tmp_path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "kaleido", None)
    assert "[images]" in cli("export", "--to", tmp_path / "a.png", code=2)
    assert "800x600" in cli("export", "--to", tmp_path / "a.png", "--size", "big", code=2)
    assert not list(tmp_path.iterdir())


@needs("PyTorch", find_spec("torch"))
def test_torchs_functions_of_a_whole_vector_are_traced():
    import torch

    def loss(w):
        return torch.sum(torch.tanh(w) ** 2) + torch.linalg.norm(w)

    shown, start = show(loss, "gd:alpha=0.1", start=(0.6, 0.8), steps=1), np.array([0.6, 0.8])
    slope = 2 * np.tanh(start) / np.cosh(start) ** 2 + start
    assert shown.derivatives == "exact derivatives"
    np.testing.assert_allclose(shown.traces[0].path[1], start - 0.1 * slope)


def test_a_function_that_branches_is_called_a_bounded_number_of_times():
    calls = itertools.count()

    def huber(x, y):
        next(calls)
        return (0.5 * (x - 1) ** 2 if abs(x - 1) < 1 else abs(x - 1) - 0.5) + 2 * y * y

    shown = show(huber, "momentum", start=(-3, 2), steps=30, mode="basins")
    assert any(trace.type == "heatmap" for trace in shown.figure().data)
    assert next(calls) < 3_000_000
