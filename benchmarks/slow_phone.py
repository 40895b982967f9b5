"""A first visit from a slow phone, beside the baseline: `python -m benchmarks.slow_phone`."""

from statistics import median

from benchmarks import measure
from tests import harness
from tests.delay import delayed

ROUND_TRIP, BYTES_A_SECOND, SLOWER = 0.15, 200_000, 4  # 1.6 Mbit/s, and a quarter of the processor
MOVES = 8


def seconds_until(page, condition):
    found = page.wait_for_function(f"{condition} && performance.now()", timeout=120_000, polling=50)
    return found.json_value() / 1000


def moves(page, knob):
    """Ms for the first move, which comes right after the press, and for the later ones."""
    page.keyboard.press("End")
    times = measure.slider_changes(page, knob, count=MOVES, hesitation=0, pixels=4)
    return f"{times[0]:.0f} / {median(times[1:]):.0f}"


def visit(browser, url, moves_at_once):
    with browser.new_context(**harness.PHONE) as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        page.goto(url, wait_until="commit")
        life = seconds_until(page, "performance.getEntriesByName('first-contentful-paint').length")
        picture = seconds_until(page, measure.PICTURE)
        if not page.locator(".lab").count():
            return [f"{life:.1f}", f"{picture:.1f}", f"{picture:.1f}"]
        if moves_at_once:
            return [moves(page, "alpha")]
        whole = seconds_until(page, "document.querySelector('.lab[aria-busy=false]')")
        later = [moves(page, knob) for knob in ("alpha", "beta")]
        page.wait_for_timeout(2000)  # for Plotly to take the paths back
        rate, _messages = measure.frame_rate(page)
        return [f"{life:.1f}", f"{picture:.1f}", f"{whole:.1f}", f"{rate:.0f}", *later]


def main():
    rows = []
    with harness.chromium() as browser:
        for name, start in [
            ("baseline", measure.baseline_server),
            ("`descent-lab`", lambda: harness.server(harness.ROOT / "asgi.py")),
            ("`streamlit run app.py`", harness.server),
        ]:
            with start() as (url, _), delayed(url, ROUND_TRIP, BYTES_A_SECOND) as slow:
                measure.opened(browser, url, ".js-line").close()  # the server has had a visitor
                row = visit(browser, slow, moves_at_once=False)
                row += [""] * 4 if name == "baseline" else visit(browser, slow, True)
                rows.append([name, *row])
    times = ["Sign of life, s", "First picture, s", "With contours, s", "fps"]
    measure.table(["", *times, "α: first / later moves, ms", "β", "α, while Plotly loads"], *rows)


if __name__ == "__main__":
    main()
