"""A class that drags sliders: `python -m benchmarks.classroom [WORDS OF THE ROWS TO RUN]`.

Each student has the opening scene, from a start of their own. They drag an α for 2 s, and then rest
for 4 to 12 s. As in the page, a move is sent when the one before has been answered and the server's
pause is over, or when the hand lets go. The rows with six runs have the baseline's scene, where
every move changes all six.
"""

import asyncio
import random
import re
import sys
import time
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from benchmarks import measure
from tests import harness
from tests.students import Session, joined

SECONDS, ARRIVAL = 40, 15
DRAG, REST, FRAME = 2, (4, 12), 1 / 60
OPENING = "?surface=rosenbrock&start=-1.5,2"
LONGEST = "+".join(f"sin({n}x*y)" for n in range(2, 51))  # near the limit on operations


@dataclass
class Times:
    replies: list[float] = field(default_factory=list)  # from each request
    # From the hand's place in each frame to a reply that shows it, or a later one.
    lags: list[float] = field(default_factory=list)

    async def of(self, move, rng, unsent_since):
        sent = time.monotonic()
        result = await move(round(rng.uniform(0.0001, 0.001), 8))
        self.replies.append(time.monotonic() - sent)
        self.lags += list(time.monotonic() - unsent_since)
        return result


async def rested(rng, until):
    """Whether the lecture still goes on after a rest."""
    await asyncio.sleep(min(rng.uniform(*REST), max(until - time.monotonic(), 0)))
    return time.monotonic() < until


async def plain_student(url, rng, until, times):
    """Streamlit's own slider reports once, when it is let go."""
    async with joined(url, Session) as session:
        slider = (await session.rerun())[0].slider.id

        async def move(alpha):
            await session.rerun(id=slider, double_array_value={"data": [alpha]})

        while await rested(rng, until):
            frames = time.monotonic() + np.arange(0, DRAG, FRAME)
            await asyncio.sleep(DRAG)
            await times.of(move, rng, frames)


async def student(url, rng, until, times, scene=OPENING):
    start = f"start={rng.uniform(-1.5, 1.5):.3f},{rng.uniform(0.1, 2):.3f}"
    async with joined(url) as session:
        own = (await session.open(scene.replace("start=-1.5,2", start)))["link"]

        pause = 0.0

        async def move(alpha):
            stops = [f"{alpha + n * 1e-6}" for n in range(40)]
            ahead = {} if pause else {"ahead": ["knob.0.alpha", *stops]}
            reply = await session.ask(("knob.0.alpha", str(alpha)), listens=True, **ahead)
            assert not reply["errors"], reply["errors"]
            assert re.search("start=[^&]*", own)[0] in reply["link"], "another's scene"
            return reply["pause"] / 1000

        while await rested(rng, until):
            frames = time.monotonic() + np.arange(0, DRAG, FRAME)
            while len(frames):
                await asyncio.sleep(frames[0] - time.monotonic())
                unsent, frames = np.split(frames, [max((frames <= time.monotonic()).sum(), 1)])
                pause = await times.of(move, rng, unsent)
                if len(frames):
                    await asyncio.sleep(min(pause, frames[-1] - time.monotonic()))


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


async def lecture(url, kinds):
    times, until = Times(), time.monotonic() + ARRIVAL + SECONDS

    async def seat(number, kind):
        rng = random.Random(number)
        await asyncio.sleep(rng.uniform(0, ARRIVAL))
        await kind(url, rng, until, times)

    await asyncio.gather(*(seat(number, kind) for number, kind in enumerate(kinds)))
    return times


SIX_RUNS = partial(student, scene=measure.SCENE)
CLASSES = {
    "100 students": (harness.server, [student] * 100),
    "300 students": (harness.server, [student] * 300),
    "95, beside 5 heavy users": (harness.server, [greedy_student] * 5 + [student] * 95),
    "six runs, 100 students, baseline": (measure.baseline_server, [plain_student] * 100),
    "six runs, 100 students": (harness.server, [SIX_RUNS] * 100),
    "six runs, 300 students": (harness.server, [SIX_RUNS] * 300),
}


def main(*words):
    rows = []
    for name, (start, kinds) in CLASSES.items():
        if not words or name.startswith(words):
            with start() as (url, process):
                times = asyncio.run(lecture(url, kinds))
                seconds = [*np.quantile(times.replies, [0.5, 0.95]), np.quantile(times.lags, 0.95)]
                peak = measure.megabytes(process, "VmHWM")
                rows.append([name, len(times.replies), *(f"{each:.2f}" for each in seconds), peak])
    measure.table(["Class", "Moves", "Median, s", "p95, s", "Lag's p95, s", "Peak MB"], *rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
