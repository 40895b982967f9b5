"""Many visitors in one process."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from descent_lab.ui import turns
from descent_lab.ui.exchange import Request, answer
from optim.loop import between_steps
from tests.students import joined


def test_nobody_sees_anothers_scene_language_or_upload(server):
    async def student(number):
        async with joined(server) as session:
            await session.open("surface=line-fit&steps=20&opt=gd")
            seen = [await session.ask(("file.data", f"secret{number}x,y\n0,1\n1,{number + 2}\n"))]
            for steps in (30 + number, 60 + number):
                seen.append(
                    await session.ask(("steps", str(steps)), languages=[("en", "id")[number % 2]])
                )
                assert f"steps={steps}&" in seen[-1]["link"]
                assert (
                    seen[-1]["bodies"][seen[-1]["keys"]["scene"]]["lang"]
                    == ("en", "id")[number % 2]
                )
            text = json.dumps(seen)
            assert [n for n in range(12) if f"secret{n}x" in text] == [number]

    async def everyone():
        await asyncio.gather(*map(student, range(12)))

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop
        pool.submit(asyncio.run, everyone()).result()


def test_heavy_work_waits_for_light_work_and_not_the_other_way(monkeypatch):
    monkeypatch.setattr(turns, "_SILENT", (60, 60))
    order = []

    def heavy():
        with turns.taking_turns(1, background=True):
            between_steps.get()()
            order.append("heavy")

    with turns.taking_turns(2):
        thread = threading.Thread(target=heavy)
        thread.start()
        time.sleep(0.1)
        between_steps.get()()
        order.append("light")
    thread.join()
    assert order == ["light", "heavy"]


@pytest.mark.parametrize(
    "link",
    ["share=1", "surface=rastrigin&noise=2&anneal=cosine&curve=step",
     "surface=logistic&param=batch=4", "surface=kl-reverse&mode=3d", "formula=log(x)+y^2"],
)  # fmt: skip
def test_what_is_sent_ahead_is_exactly_what_the_edit_gives(link):
    texts = ["0.0003", "0.05", "2"]
    ahead = json.loads(answer(Request(link, ahead=["knob.1.alpha", *texts])).body)["ahead"]
    assert list(ahead) == texts
    for text, runs in ahead.items():
        parts = answer(Request(link, [("knob.1.alpha", text)])).parts
        assert runs == {index: json.loads(parts[f"run.{index}"].text) for index in runs}
        assert len(runs) == (3 if link == "share=1" else 1)


@pytest.mark.parametrize(
    "link", ["steps=10000", "steps=10000&share=1", "surface=kl-forward", "steps=20"]
)
def test_the_bytes_sent_ahead_are_bounded(link):
    texts = [str(n / 1e5) for n in range(1, 150)]
    ahead = json.loads(answer(Request(link, ahead=["knob.0.alpha", *texts])).body)["ahead"]
    assert 10_000 < len(json.dumps(ahead)) < 820_000
