"""A change, playback and the first visit, beside the baseline: `python -m benchmarks.response`."""

from statistics import median

from benchmarks import measure
from tests import harness
from tests.delay import delayed

MAPS = [
    (
        "α in Basins, to the coarse map",
        "?surface=himmelblau&opt=adam&steps=500&mode=basins",
        "alpha",
    ),
    ("γ in Rates, to the coarse map", "?surface=beale&opt=adam&steps=500&mode=rates", "gamma"),
]


def visits(browser, url):
    """Cold and then warm: ms until a picture and until Plotly's, and kB. The median of five."""
    rows = []
    for _ in range(5):
        page = browser.new_page(**harness.PROJECTOR, reduced_motion="reduce")
        session, sizes, row = page.context.new_cdp_session(page), [], []
        session.send("Network.enable")
        session.on("Network.loadingFinished", lambda e, s=sizes: s.append(e["encodedDataLength"]))
        session.on(
            "Network.webSocketFrameReceived",
            lambda e, s=sizes: s.append(0.75 * len(e["response"]["payloadData"])),
        )
        for _visit in ("cold", "warm"):
            page.goto("about:blank")
            sizes.clear()
            page.goto(url, wait_until="commit")
            times = [
                page.wait_for_function(f"{seen} && performance.now()").json_value()
                for seen in (measure.PICTURE, "document.querySelector('.js-line')")
            ]
            page.wait_for_timeout(1000)
            row += [*times, sum(sizes) / 1000]
        rows.append(row)
        page.close()
    return [f"{median(column):.0f}" for column in zip(*rows, strict=True)]


def start_drag(page):
    box = page.locator(".start").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    moves = [lambda n=n: page.mouse.move(x + 7 * n, y + 3 * n) for n in range(1, 12)]
    times = [measure.timed(page, move, "pointermove") for move in moves]
    page.mouse.up()
    return times


def main():
    with harness.chromium() as browser:
        with measure.baseline_server() as (url, _):
            plain = measure.baseline_change(browser, url)
            first = [["baseline", *visits(browser, url)]]
        with harness.server() as (url, _), delayed(url, 0.15) as distant:
            changes = [["baseline, on release", plain]]
            for name, address, act in [
                ("α", url, measure.slider_changes),
                ("α, 150 ms away", distant, measure.slider_changes),
                (
                    "α, 8 stops every 50 ms",
                    url,
                    lambda p: measure.slider_changes(p, count=6, rest=50, pixels=8),
                ),
                ("the start", url, start_drag),
                ("the start, 150 ms away", distant, start_drag),
            ]:
                page = measure.opened(browser, address + measure.SCENE)
                changes.append([name, median(act(page))])
                page.close()
            for name, link, knob in MAPS:
                page = measure.opened(browser, url + link)
                times = measure.slider_changes(page, knob, selector=measure.CELLS, rest=50)
                changes.append([name, median(times)])
                page.close()
            first.append(["`streamlit run app.py`", *visits(browser, url + measure.SCENE)])
            playback = []
            for mode in ("contour", "side", "step", "3d", "swarm"):
                for steps in (500, 10_000):
                    scene = measure.SCENE.replace("steps=500", f"steps={steps}")
                    page = measure.opened(browser, f"{url}{scene}&mode={mode}")
                    rate, messages = measure.frame_rate(page, scrub=mode == "step")
                    playback.append([f"{mode}, {steps} steps", f"{rate:.0f}", messages])
                    page.close()
        with harness.server(harness.ROOT / "asgi.py") as (url, _):
            first.append(["`descent-lab`", *visits(browser, url + measure.SCENE)])
    measure.table(
        ["From a move to redrawn paths", "ms", "Times sooner"],
        *([name, f"{ms:.0f}", f"{plain / ms:.1f}"] for name, ms in changes),
    )
    columns = [f"{visit}: {what}" for visit in ("Cold", "Warm") for what in ("ms", "Plotly", "kB")]
    measure.table(["First visit", *columns], *first)
    measure.table(["Playback", "fps", "Messages"], *playback)


if __name__ == "__main__":
    main()
