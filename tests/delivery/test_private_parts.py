"""What the page takes from Plotly and Streamlit without their promise. An upgrade may break it."""

import pytest
from numpy.testing import assert_allclose

from descent_lab.hosts.streamlit.private import ICON_FONT, first_page_html, first_scripts
from descent_lab.page.assets import PACKAGE

SCRIPTS = PACKAGE / "page/scripts"


def with_module(lab, path, function):
    """Calls a function of the module and the stage's plot."""
    lab.page.route(
        "**/source/**",
        lambda route: route.fulfill(path=SCRIPTS / route.request.url.partition("/source/")[2]),
    )
    address = f"{lab.page.url.partition('?')[0]}source/{path}"
    plot = "document.querySelector('.stage .plot')"
    return lab.page.evaluate(f"async (url) => ({function})(await import(url), {plot})", address)


def test_plotlys_axes_labels_traces_and_layers(visit):
    lab = visit("surface=line-fit&start=-1.6,0&opt=gd")
    found = with_module(
        lab,
        "drawing/plotly_private.js",
        """(module, plot) => ({
          labels: module.axisLabels(document.querySelector(".model .plot")),
          layout: document.querySelector(".model .plot").layout,
          texts: module.textBoxes(plot).length,
          start: module.drawnTraces(plot).find((trace) => trace.uid === "run00").x[0],
          layers: [".contourlayer.mlayer", ".trace[class*=tracerun]"]
            .map((selector) => !!plot.querySelector(selector)),
        })""",
    )
    labels, layout = found["labels"], found["layout"]
    edges = [layout["margin"]["l"], layout["height"] - layout["margin"]["b"]]
    assert [labels["left"], labels["bottom"]] == pytest.approx(edges, abs=1)
    assert all(labels[name] for name in ("beside", "below", "hasTitleBeside", "hasTitleBelow"))
    assert found["texts"] > 5
    assert (found["start"], found["layers"]) == (pytest.approx(-1.6), [True, True])


def test_plotlys_camera_and_projection(visit):
    lab = visit("surface=bowl&opt=gd&mode=3d&camera=1,-1,1,0,0,0")
    camera, projection = with_module(
        lab,
        "drawing/plotly_private.js",
        """(module, plot) => {
          const { scales, matrices } = module.projection(plot);
          return [module.liveCamera(plot), [[...scales], matrices.map((matrix) => matrix.length)]];
        }""",
    )
    assert_allclose(list(camera["eye"].values()), (1, -1, 1), atol=1e-3)
    assert projection[0][0] > 0 and projection[1] == [16, 16, 16]


def test_streamlits_page_has_what_the_host_looks_for(visit):
    lab = visit()
    state = lab["[data-test-connection-state]"].get_attribute("data-test-connection-state")
    assert state == "CONNECTED"
    assert lab["#root [data-test-connection-state]"].count() == 1
    assert "</head>" in first_page_html()
    assert sum(script.stat().st_size for script in first_scripts()) > 1e6
    assert any(ICON_FONT.removesuffix("{rest}") in request for request in lab.requests)


def test_a_mounted_page_can_be_taken_away_whole(visit):
    lab = visit("surface=bowl")
    left = with_module(
        lab,
        "mount.js",
        """({ mount }) => {
          const signals = [], listen = EventTarget.prototype.addEventListener;
          const channel = new EventTarget(), holder = document.createElement("div");
          EventTarget.prototype.addEventListener = function (type, listener, options) {
            if (this === undefined || [window, document, channel].includes(this))
              signals.push(options?.signal);
            return listen.call(this ?? window, type, listener, options);
          };
          mount(holder, { channel, views: {} })();
          EventTarget.prototype.addEventListener = listen;
          const live = signals.filter((signal) => !signal?.aborted);
          return [signals.length > 5, live.length, holder.children.length];
        }""",
    )
    assert left == [True, 0, 0]
