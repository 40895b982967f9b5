"""Every feature through every interface, at its usual size and at ten times that.

python -m benchmarks.wide          the table
python -m benchmarks.wide first    how soon the first picture comes, beside the baseline
python -m benchmarks.wide each     the slowest surfaces and optimizers
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

import optim
from benchmarks import measure
from descent_lab import cli
from landscapes import SURFACES, Disc
from optim.constraints import needs_a_region
from tests import harness

SIX = "".join(f"&opt={key}" for key in measure.SIX)
SEARCHES = "&opt=exact-line-search&opt=cg&opt=coordinate"
FORMULA = "formula=ln(2+x^2)+cos(x y)/3+(y-0.{n})^2"
# A feature, its link with {n} for the number of steps, that number's usual value, and its command.
FEATURES = [
    ("contour, 6 runs", "surface=branin&steps={n}" + SIX, 500, ["run"]),
    ("side by side, 6 runs", "surface=booth&mode=side&steps={n}" + SIX, 500, None),
    ("3D, 6 runs", "surface=mccormick&mode=3d&steps={n}" + SIX, 500, None),
    ("swarm", "surface=booth&opt=nadam&mode=swarm&steps={n}", 500, None),
    ("one step", "surface=matyas&mode=step&steps={n}", 500, None),
    ("new formula", FORMULA + "&steps={n}", 300, ["run"]),
    ("typed rule", "surface=branin&rule=r:θ-=α∇L(θ+0.{n}g/(1+‖g‖))&opt=r&steps={n}", 300, ["run"]),
    ("one variable", "formula=x^4-3x^2+0.{n}x&steps={n}", 300, ["run"]),
    ("how fast, 6 runs", "surface=matyas&mode=curve&curve=gap&slopes=1&steps={n}" + SIX, 500, None),
    ("spread of 30 seeds", "surface=booth&noise=2&spread=1&steps={n}", 500, None),
    ("typed schedule", "surface=booth&anneal=9/(t+{n})&steps={n}", 500, ["run"]),
    ("constraint, 6 runs", "surface=beale&within=disc:2.{n}&steps={n}" + SIX, 500, ["run"]),
    ("lasso", "surface=booth&l1=9.{n}&opt=ista&opt=fista&steps={n}", 500, ["run"]),
    ("exact searches", "surface=rosenbrock&steps={n}" + SEARCHES, 300, ["run"]),
    ("network's sharpness", "surface=tiny-network&opt=gd&curve=sharpness&steps={n}", 250, None),
    ("map of rates", "surface=booth&opt=nag&mode=rates&steps={n}", 300, ["map", "rates"]),
    (
        "map of basins",
        "surface=branin&opt=nag&mode=basins&steps={n}",
        300,
        ["map", "basins", "--size=256"],
    ),
    ("tuning, 6 runs", "surface=griewank&mode=race&steps={n}" + SIX, 300, ["tune"]),
    (
        "checking a path",
        "surface=matyas&opt=adam&mode=check&steps={n}",
        300,
        ["check", "--path={folder}/path.csv"],
    ),
    ("HTML export", "surface=easom&steps={n}", 300, ["export", "--to={folder}/a.html"]),
    ("CSV export", "surface=easom&start=2,4&steps={n}", 300, ["export", "--to={folder}/a.csv"]),
    ("script export", "surface=easom&start=2,3&steps={n}", 300, ["export", "--to={folder}/a.py"]),
    ("PNG export", "surface=easom&start=4,3&steps={n}", 300, ["export", "--to={folder}/a.png"]),
    ("GIF export", "surface=easom&start=4,4&steps={n}", 300, None),
    ("line-fit, by rows", "surface=line-fit", 20_000, ["run", "--data={folder}/data.csv"]),
    ("logistic, by rows", "surface=logistic", 20_000, ["run", "--data={folder}/data.csv"]),
    *(
        (key, f"surface={key}&steps={{n}}", 250, ["run"])
        for key in ("kl-reverse", "rigid-align", "forgetting", "snake", "tiny-network")
    ),
    ("pruning sweep", "surface=tiny-network&opt=adam&mode=lottery&steps={n}", 200, None),
]
GO = """(link) => {
  document.querySelector(".lab").ariaBusy = "true";
  history.pushState(null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


def idle(page):
    page.wait_for_function("document.querySelector('.lab').ariaBusy === 'false'", timeout=300_000)


def go(page, link):
    page.evaluate(GO, f"?{link}")
    idle(page)


def in_browser(page, name, link, folder):
    def give(kind):
        page.evaluate("document.querySelector('.lab').ariaBusy = 'true'")
        page.set_input_files(f"[data-file={kind}]", f"{folder}/{kind}.csv")
        idle(page)

    def save(selector):
        with page.expect_download(timeout=120_000):
            page.click(selector)

    actions = {
        "tuning, 6 runs": lambda: (page.click("[data-edit=tune]"), idle(page)),
        "checking a path": lambda: give("path"),
        "line-fit, by rows": lambda: give("data"),
        "logistic, by rows": lambda: give("data"),
        "HTML export": lambda: save("[data-download=html]"),
        "CSV export": lambda: save("[data-download=csv]"),
        "script export": lambda: save("[data-download=py]"),
        "PNG export": lambda: save("[data-picture=png]"),
        "GIF export": lambda: save("[data-picture=gif]"),
    }
    go(page, link if name in actions else "surface=bowl")
    if "export" in name:
        page.click("[data-dialog=share]")
        page.wait_for_selector("dialog[open]")
    taken = measure.best(actions.get(name, lambda: go(page, link)), 1)
    assert page.locator("[data-notice=errors]").is_hidden(), name
    page.keyboard.press("Escape")
    return taken


def in_python(words):
    with (
        contextlib.redirect_stdout(io.StringIO()) as out,
        contextlib.redirect_stderr(io.StringIO()),
    ):
        assert cli.main(words) == 0, words
    return out.getvalue()


def write_inputs(folder, name, link, count):
    if "rows" in name:
        rng = np.random.default_rng()
        x = rng.gamma(3, 2, count)
        np.savetxt(
            f"{folder}/data.csv", np.transpose([x, x + rng.normal(0, 4, count) > 6]), "%.6g", ","
        )
    if "checking" in name:
        command = [sys.executable, "-m", "descent_lab", "run", link, "--format=csv"]
        Path(folder, "path.csv").write_bytes(subprocess.check_output(command))


def table():
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        harness.chromium() as browser,
        harness.server() as (url, _),
    ):
        page = measure.opened(browser, f"{url}/?formula=x^2+y^2")
        for name, template, usual, command in FEATURES:
            cells = [[], [], []]
            for count in (usual, 10 * usual):
                link = template.format(n=count)
                write_inputs(folder, name, link, count)
                cells[0].append(in_browser(page, name, link, folder))
                if command:
                    words = [word.format(folder=folder) for word in command] + [f"?{link}"]
                    shell = [sys.executable, "-m", "descent_lab", *words]
                    cells[1].append(
                        measure.best(
                            lambda s=shell: subprocess.run(s, capture_output=True, check=True), 1
                        )
                    )
                    cells[2].append(measure.best(lambda w=words: in_python(w), 1))
            rows.append([name, usual, *(" / ".join(f"{ms:.0f}" for ms in pair) for pair in cells)])
    measure.table(
        ["ms: usual / ten times", "Usual size", "Browser", "Command line", "Python"], *rows
    )


def first():
    contour = "[data-testid=stage] .contourlevel path"
    with harness.chromium() as browser:
        with measure.baseline_server() as (url, _):
            plain = measure.baseline_change(browser, url)
        with harness.server() as (url, _):
            page = measure.opened(browser, f"{url}/?formula=x^2+y^2")

            def formula(n):
                page.fill(
                    "[data-edit=formula]",
                    FORMULA.format(n=n).removeprefix("formula=").replace("/3", f"/{n}"),
                )
                return measure.timed(
                    page, lambda: page.keyboard.press("Enter"), "change", contour, 600
                )

            def surface(key):
                page.click("[data-dialog=surfaces]")
                choice = page.wait_for_selector(f"dialog[open] [data-edit=surface][value={key}]")
                return measure.timed(page, choice.click, "click", contour, 600)

            def lesson(key):
                go(page, f"lesson={key}")
                return measure.timed(
                    page, lambda: page.click("[data-turn=next]"), "click", contour, 300
                )

            def coarse(key):
                go(page, f"surface={key}&opt=adam&steps=500")
                began = time.perf_counter()
                page.evaluate("document.querySelector('[data-edit=mode][value=basins]').click()")
                page.wait_for_function("document.querySelector('.progress')?.value > 0")
                return 1000 * (time.perf_counter() - began)

            def drag(link):
                go(page, link)
                return median(measure.slider_changes(page, count=9))

            rows = [
                ["a new formula", median(map(formula, range(2, 9)))],
                [
                    "another surface",
                    median(map(surface, ["booth", "branin", "easom", "cliff", "wall"])),
                ],
                [
                    "a lesson's next scene, on a new surface",
                    median(map(lesson, ["rotation", "kl", "line-fit", "forgetting"])),
                ],
                ["a coarse map of basins", median(map(coarse, ["himmelblau", "beale", "booth"]))],
                *(
                    [f"dragging α on `{link.partition('=')[2]}`", drag(link)]
                    for link in [
                        "surface=rosenbrock",
                        FORMULA.format(n=5),
                        "surface=line-fit",
                        "surface=logistic",
                        "surface=kl-reverse",
                        "surface=rigid-align",
                        "surface=forgetting",
                        "formula=x^4-3x^2+x",
                        "surface=ravine&mode=curve&curve=gap&slopes=1",
                        "surface=booth&within=disc:2",
                        "surface=booth&l1=5&opt=ista&opt=fista",
                        "surface=booth&noise=2&spread=1",
                    ]
                ),
            ]
    measure.table(
        ["Until the first picture", "ms", f"Share of the baseline's {plain:.0f} ms"],
        *([name, f"{ms:.0f}", f"{ms / plain:.2f}"] for name, ms in rows),
    )


def each():
    def time_of(key, surface):
        knobs = optim.OPTIMIZERS[key].suggest(surface.preset.rate, surface.preset.stride)
        return measure.best(lambda: optim.run(key, surface, surface.preset.start, 500, **knobs), 3)

    surfaces = {key: time_of("adam", s) for key, s in SURFACES.items() if s.size == 2}
    beale = SURFACES["beale"]
    optimizers = {
        key: time_of(key, beale.under(Disc((2,))) if needs_a_region(optimizer.rule) else beale)
        for key, optimizer in optim.OPTIMIZERS.items()
    }
    rows = []
    for name, times in [
        ("Adam, over the surfaces", surfaces),
        ("Beale, over the optimizers", optimizers),
    ]:
        slowest = sorted(times, key=times.get, reverse=True)[:3]
        rows.append(
            [
                name,
                f"{median(times.values()):.1f}",
                ", ".join(f"`{k}` {times[k]:.0f}" for k in slowest),
            ]
        )
    measure.table(["ms for 500 steps", "Median", "Slowest"], *rows)


if __name__ == "__main__":
    {"first": first, "each": each}.get("".join(sys.argv[1:]), table)()
