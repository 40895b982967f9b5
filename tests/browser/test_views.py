import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from descent_lab.figures.arrays import unpack
from descent_lab.scene import read_link
from descent_lab.views.step.close_up import close_up


def test_the_algorithm_shows_the_steps_numbers_with_no_server(visit):
    pair = "opt=momentum:alpha=0.1&opt=nag-lookahead:alpha=0.1"
    lab = visit(f"surface=bowl&start=1,0&{pair}&mode=step&at=1")
    sent = len(lab.messages)
    lab.page.keyboard.press("ArrowRight")
    momentum, nesterov = lab["[data-testid=algorithm]"].all()
    assert momentum.locator(".result").all_text_contents() == ["1.6", "3.4", "0.46"]
    assert nesterov.locator(".result").all_text_contents() == ["1.24", "3.04", "0.496"]
    assert nesterov.locator(".working mn").all_text_contents()[:5] == [
        "0.62",
        "0",
        "1.24",
        "0.9",
        "2",
    ]
    momentum.get_by_role("button", name="y").click()
    assert momentum.locator(".result").all_text_contents() == ["0", "0", "0"]
    assert len(lab.messages) == sent


def test_the_close_up_leaves_the_runs_and_the_play_bar_as_they_were(visit):
    lab = visit()
    before = lab.field("opt")
    lab.press("mode", "step")
    names = lab["[data-testid=algorithm]"].evaluate_all("(all) => all.map((e) => e.ariaLabel)")
    assert names == ["Gradient descent", "Momentum"]
    assert 1 < lab.step <= 30
    lab.press("mode", "contour")
    assert (lab.field("opt"), lab.step) == (before, 200)


def test_the_arrow_is_normal_to_the_contour_on_screen(visit):
    link = "formula=x^2+9y^2&start=3,1&opt=gd:alpha=0.02&mode=step&at=1"
    lab = visit(link)
    red = lab["[data-testid=stage] canvas"].evaluate("""(canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const found = [];
      for (let i = 0; i < data.length; i += 4) {
        const ink = data[i] === 27 && data[i + 1] === 34;
        if (ink) found.push([(i / 4) % canvas.width, -Math.floor(i / 4 / canvas.width)]);
      }
      return found;
    }""")
    along = np.linalg.eigh(np.cov(np.transpose(red)))[1][:, 1]
    assert along[1] / along[0] == pytest.approx(3, rel=0.08)  # the gradient is (6, 18)

    scene = read_link(link)
    drawn = close_up(scene.setup, scene.runs[0])
    weights = unpack(drawn["weights"])
    ground = weights @ unpack(drawn["patches"])[0] @ weights.T
    centre, half = (unpack(drawn["numbers"][name])[:, 0] for name in ("centre", "half"))
    x, y = np.meshgrid(*(c + 1.6 * half * np.linspace(-1, 1, len(ground)) for c in centre))
    true = x**2 + 9 * y**2 - 18
    assert_allclose(ground, true / np.abs(true).max(), atol=1e-6)


def test_the_camera_survives_every_change(visit):
    lab = visit("surface=bowl&opt=gd&mode=3d")
    eye = "Object.values(plot._fullLayout.scene._scene.getCamera().eye)"
    before = lab.plot(eye)
    lab.page.mouse.move(600, 300)
    lab.page.mouse.down()
    lab.page.mouse.move(700, 330, steps=8)
    lab.page.wait_for_timeout(400)
    lab.page.mouse.up()
    lab.page.wait_for_url("**camera=**")
    lab.settle()
    turned = lab.numbers("camera")[:3]
    assert np.abs(np.subtract(turned, before)).max() > 0.2
    lab.type("knob.0.alpha", "0.25")
    lab.press("height", "linear")
    lab.choose("surface", "booth")
    lab.press("mode", "contour")
    lab.press("mode", "3d")
    assert_allclose(lab.plot(eye), turned, atol=0.01)
    assert_allclose(lab.paths()[0][0], (-8, 3))


def test_without_webgl_the_contour_stays(visit):
    lab = visit("surface=bowl")
    lab.page.evaluate("""() => {
      const real = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? real.call(this, kind) : null;
      };
    }""")
    lab.press("mode", "3d")
    assert "no WebGL" in lab.notice
    assert lab.plot("plot.data[0].type") == "contour"


@pytest.mark.parametrize(
    ("mode", "spot"), [("rates", (620, 250)), ("basins", (500, 200))], ids=["rates", "basins"]
)
def test_clicking_a_cell_loads_exactly_that_run(visit, cli, mode, spot):
    surface = "ravine" if mode == "rates" else "himmelblau"
    lab = visit(f"surface={surface}&opt=momentum&mode={mode}")
    lab.page.mouse.move(*spot)
    promise = lab[".readout"].inner_text()
    lab.page.mouse.click(*spot)
    lab.settle()
    values = [part.partition(" = ")[2] for part in promise.partition(":")[0].split(", ")]
    if mode == "rates":
        assert lab.field("opt") == ["momentum:alpha={},beta={}".format(*values)]
        assert lab.plot("plot.data.map((trace) => trace.name)") == ["boundary", "optimum"]
    else:
        assert lab.field("start") == [",".join(values)]
    expect(lab[".outcome"]).to_have_text(f"Reached a minimum at step {promise.split()[-1]}")
    assert json.loads(cli("run", lab.page.url, "--format=json"))["runs"][0]["outcome"] == "minimum"


def test_a_map_in_progress_gives_way(visit):
    lab = visit("surface=himmelblau&opt=adam&steps=900")
    lab.reach('[data-edit=mode][value="basins"]').click()
    expect(lab[".progress"]).to_be_visible()
    lab.reach("[data-edit=steps]").fill("20")
    lab.control("steps").press("Enter")
    lab.settle()
    assert len(lab.paths()[0]) == 21
    assert len(lab.messages) < 16  # the first map alone has more tiles than that


def test_tuning_and_its_undo(visit, cli):
    lab = visit("surface=ravine&opt=gd&opt=momentum&mode=race")
    before = lab.field("opt")
    expected = json.loads(cli("tune", lab.page.url, "--format=json"))["runs"]
    lab.press("tune")
    assert lab.field("opt") == [run["opt"] for run in expected] != before
    lab.press("undo")
    assert lab.field("opt") == before
    expect(lab.control("undo")).to_be_hidden()
