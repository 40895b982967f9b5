"""100 students on one server: `python -m benchmarks.classroom [MINUTES OF COMING AND GOING]`.

Each is on their own scene of six runs and 500 steps, and changes the shared α every 3 to 7 seconds.
Memory is read from /proc, so this needs Linux.
"""

import asyncio
import random
import re
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import measure
from tests import harness
from tests.students import Session, joined

STUDENTS, SECONDS, ARRIVAL = 100, 40, 15
LONGEST = "+".join(f"sin({n}x*y)" for n in range(2, 51))  # near the limit on operations


async def changes(change, rng, until, times):
    while (wake := time.monotonic() + rng.uniform(3, 7)) < until:
        await asyncio.sleep(wake - time.monotonic())
        began = time.monotonic()
        await change(round(rng.uniform(0.0001, 0.001), 6))
        times.append(time.monotonic() - began)


async def plain_student(url, rng, until, times):
    async with joined(url, Session) as session:
        slider = (await session.rerun())[0].slider.id

        async def change(alpha):
            await session.rerun(id=slider, double_array_value={"data": [alpha]})

        await changes(change, rng, until, times)


async def student(url, rng, until, times, ahead=False):
    start = f"start={rng.uniform(-1.5, 1.5):.3f},{rng.uniform(0.1, 2):.3f}"
    async with joined(url) as session:
        own = (await session.open(measure.SCENE.replace("start=-1.5,2", start)))["link"]

        async def change(alpha):
            if ahead:
                await session.ask(
                    ahead=["knob.0.alpha", *(f"{alpha + n * 1e-6}" for n in range(40))]
                )
            reply = await session.ask(("knob.0.alpha", str(alpha)))
            assert not reply["errors"], reply["errors"]
            assert re.search("start=[^&]*", own)[0] in reply["link"], "another's scene"

        await changes(change, rng, until, times)


async def greedy_student(url, rng, until, _times):
    """Asks for the largest maps or the heaviest formulas, again and again."""
    async with joined(url) as session:
        await session.open("")
        maps = rng.random() < 0.5
        while time.monotonic() < until:
            if maps:
                session.link = (
                    f"?surface=himmelblau&mode=basins&steps=800&opt=adam:alpha={rng.random()}"
                )
                for tile in range(22):
                    if time.monotonic() < until:
                        assert not (await session.ask(tile=tile))["errors"]
            else:
                session.link = f"?formula={rng.random():.5f}*{LONGEST}&steps=3800" + "&opt=adam" * 8
                assert not (await session.ask())["errors"]


async def lecture(url, kinds, seconds=SECONDS, stay=None):
    times, until = [], time.monotonic() + ARRIVAL + seconds

    async def seat(number, kind):
        rng = random.Random(number)
        await asyncio.sleep(rng.uniform(0, ARRIVAL))
        while True:
            leaves = min(until, time.monotonic() + rng.uniform(*stay)) if stay else until
            await kind(url, rng, leaves, times)
            if not stay or time.monotonic() > until - 8:
                break

    await asyncio.gather(*(seat(number, kind) for number, kind in enumerate(kinds)))
    return times


def megabytes(process, name):
    return (
        int(re.search(rf"{name}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        // 1024
    )


async def coming_and_going(url, process, minutes):
    running = asyncio.create_task(lecture(url, [student] * STUDENTS, 60 * minutes, (20, 90)))
    readings = []
    for _ in range(minutes):
        await asyncio.sleep(60)
        readings.append(megabytes(process, "VmRSS"))
    await running
    return readings


def main(minutes=10):
    async def dragging(*args):
        await student(*args, ahead=True)

    rows = []
    classes = [
        ("baseline", measure.baseline_server, [plain_student] * STUDENTS),
        ("Descent Lab", harness.server, [student] * STUDENTS),
        (
            "with 5 asking for the heaviest work",
            harness.server,
            [greedy_student] * 5 + [student] * 95,
        ),
        ("each change also fetching stops ahead", harness.server, [dragging] * STUDENTS),
    ]
    for name, start, kinds in classes:
        with start() as (url, process):
            times = asyncio.run(lecture(url, kinds))
            rows.append(
                [name, len(times), *np.quantile(times, [0.5, 0.95]), megabytes(process, "VmHWM")]
            )
    measure.table(
        ["100 students", "Changes", "Median, s", "p95, s", "p95, times lower", "Peak MB"],
        *(
            [name, n, f"{mid:.2f}", f"{high:.2f}", f"{rows[0][3] / high:.0f}", mb]
            for name, n, mid, high, mb in rows
        ),
    )
    if minutes:
        with harness.server() as (url, process):
            readings = asyncio.run(coming_and_going(url, process, minutes))
        measure.table(["Minute", *map(str, range(1, minutes + 1))], ["MB", *readings])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
