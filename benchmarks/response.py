"""From a change to redrawn paths, and playback: `python -m benchmarks.response`."""

from statistics import median

from benchmarks import measure
from tests import harness


def main():
    with harness.chromium() as browser:
        with measure.baseline_app() as url:
            plain = measure.baseline_change(browser, url)
        with harness.app() as url:
            page = measure.opened(browser, url + measure.SCENE)
            ours = median(measure.slider_changes(page))
            playback = []
            for name, extra in [("contour", ""), ("side by side", "&mode=side")]:
                for steps in (500, 10_000):
                    scene = measure.SCENE.replace("steps=500", f"steps={steps}") + extra
                    page = measure.opened(browser, url + scene)
                    rate, messages = measure.frame_rate(page)
                    playback.append([f"{name}, {steps} steps", f"{rate:.0f}", messages])
                    page.close()
    measure.table(
        ["Slider to redrawn paths", "ms", "Times sooner"],
        ["baseline", f"{plain:.0f}", 1],
        ["Descent Lab", f"{ours:.0f}", f"{plain / ours:.1f}"],
    )
    measure.table(["Playback", "fps", "Messages"], *playback)


if __name__ == "__main__":
    main()
