"""What the benchmarks share: the scene, the two apps, and a clock inside the page."""

import contextlib
import re
import statistics
import tempfile
import time
from pathlib import Path

from tests import harness

SIX = ("gd", "momentum", "nag", "adagrad", "rmsprop", "adam")
# With α shared, one slider changes all six paths, as it does in the baseline.
SCENE = "?surface=rosenbrock&start=-1.5,2&steps=500&share=1" + "".join(
    f"&opt={key}:alpha=0.0005" for key in SIX
)

# From an input event until the frame that shows the changed element has been painted.
_CLOCK = """([event, selector]) => {
  const look = () => [...document.querySelectorAll(selector)]
    .map((element) => element.getAttribute("d") ?? element.getAttribute("href")).join();
  const before = look();
  window.timed = new Promise((resolve) => {
    addEventListener(event, ({ timeStamp }) => {
      const changed = () => {
        observer.disconnect();
        requestAnimationFrame(() => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(performance.now() - timeStamp);
          port2.postMessage(0);
        });
      };
      const observer = new MutationObserver(() => look() && look() !== before && changed());
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
      // Descent Lab first strokes new paths on a canvas, and does so only when they have changed.
      const pen = document.querySelector("[data-testid=stage] .plot + .sheet")?.getContext("2d");
      if (pen && selector.endsWith(".js-line")) pen.stroke = (...args) => {
        delete pen.stroke;
        pen.stroke(...args);
        changed();
      };
      // A map's cells are put into an image only when new ones have come.
      const pens = CanvasRenderingContext2D.prototype, { putImageData } = pens;
      if (selector === "cells") pens.putImageData = function (...args) {
        Object.assign(pens, { putImageData }).putImageData.apply(this, args);
        changed();
      };
    }, { once: true, capture: true });
    setTimeout(() => resolve(NaN), 30000);
  });
}"""
PATHS = "[data-testid=stage] .js-line"
CELLS = "cells"
# Descent Lab names the start when it has drawn the ground and the paths, with or without Plotly.
PICTURE = "document.querySelector('.js-line, .stage .label')"


@contextlib.contextmanager
def baseline_server():
    # From another folder, so that Streamlit finds none of this project's settings.
    with tempfile.TemporaryDirectory() as empty:
        script = harness.ROOT / "benchmarks" / "baseline.py"
        with harness.server(script, "--browser.gatherUsageStats=false", cwd=empty) as started:
            yield started


def opened(browser, url, ready=".lab[aria-busy=false]"):
    page = browser.new_page(**harness.PROJECTOR, reduced_motion="reduce")
    page.goto(url)
    page.wait_for_selector(ready, state="attached", timeout=60_000)
    page.wait_for_timeout(1500)
    return page


def timed(page, act, event, selector=PATHS, rest=300):
    page.evaluate(_CLOCK, [event, selector])
    act()
    milliseconds = page.evaluate("window.timed")
    page.wait_for_timeout(rest)
    return milliseconds


def baseline_change(browser, url, count=15):
    """Median ms from letting go of the slider, which is when Streamlit's reports its value."""
    page = opened(browser, url, ".js-line")
    times = []
    for _ in range(count):
        box = page.locator("[data-testid=stSliderThumbValue]").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] + 6
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 25, y, steps=2)
        page.wait_for_timeout(100)
        times.append(timed(page, page.mouse.up, "pointerup", ".js-line"))
    page.close()
    return statistics.median(times)


def slider_changes(
    page, knob="alpha", count=15, selector=PATHS, rest=300, pixels=2.5, hesitation=600
):
    """Ms from each move of a held slider to the redrawn paths. No value comes up twice."""
    slider = page.locator(f"[data-knob={knob}]").first
    box = slider.bounding_box()
    fraction = slider.evaluate("(s) => s.value / s.max")
    x, y = box["x"] + 8 + fraction * (box["width"] - 16), box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.wait_for_timeout(hesitation)
    times = [
        timed(page, lambda n=n: page.mouse.move(x - pixels * n, y), "pointermove", selector, rest)
        for n in range(1, count + 1)
    ]
    page.mouse.up()
    return times


def frame_rate(page, scrub=False):
    """Frames a second over 3 s of playback or scrubbing, and the messages in that time."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    traffic = []
    for event in ("webSocketFrameSent", "webSocketFrameReceived", "requestWillBeSent"):
        session.on(f"Network.{event}", traffic.append)
    if not scrub:
        page.get_by_test_id("play").click()
    rate = page.evaluate(
        """(scrub) => new Promise((resolve) => {
          let frames = 0, began;
          const bar = document.querySelector("[data-play=scrub]");
          if (scrub) bar.dispatchEvent(new PointerEvent("pointerdown")); // as a hand holds it
          const tick = (now) => {
            began ??= now;
            if (scrub) { bar.stepUp(); bar.dispatchEvent(new Event("input")); }
            if (now - began < 3000) { frames++; requestAnimationFrame(tick); }
            else resolve((1000 * frames) / (now - began));
          };
          requestAnimationFrame(tick);
        })""",
        scrub,
    )
    return rate, len(traffic)


def best(work, repeats=5):
    """The quickest of several runs, in ms."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - began))
    return min(times)


def megabytes(process, name="VmRSS"):
    """Now, or with VmHWM at its peak. This needs Linux."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{name}:\s*(\d+)", status)[1]) // 1024


def table(*rows):
    print("| " + " | ".join(rows[0]) + " |\n|" + "---|" * len(rows[0]))
    for row in rows[1:]:
        print("| " + " | ".join(map(str, row)) + " |")
    print()
