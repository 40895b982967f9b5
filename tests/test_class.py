"""Many visitors in one process."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from descent_lab.page.exchange import answer
from tests.asking import piece, request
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


def in_a_session(server, link, act):
    async def student():
        async with joined(server) as session:
            await session.open(link)
            return await act(session)

    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, student()).result()


def test_a_file_that_is_larger_than_any_message_arrives(server):
    rows = "".join(f'"{n}","{2 * n + 1}","{"é" * 40}"\n' for n in range(110_000))
    assert len(json.dumps(rows)) > 25e6  # Streamlit's limit on a message
    reply = in_a_session(server, "surface=line-fit", lambda s: s.ask(("file.data", rows)))
    assert reply["errors"] == [] and "110000 rows" in json.dumps(reply)


def test_what_is_too_large_either_way_gets_a_message(server):
    async def act(session):
        sent = await session.send(piece("{", 0, 10**9))
        return sent["reason"], await session.ask(download="csv"), await session.ask(("steps", "5"))

    refusal, download, after = in_a_session(server, "surface=snake&steps=2500", act)
    assert "too large" in refusal and "over 15 MB" in download["errors"][0]
    assert after["errors"] == [] and "steps=5&" in after["link"]


@pytest.mark.parametrize(
    "link",
    ["share=1", "surface=rastrigin&noise=2&anneal=cosine&curve=step",
     "surface=logistic&param=batch=4", "surface=kl-reverse&mode=3d", "formula=log(x)+y^2"],
)  # fmt: skip
def test_what_is_sent_ahead_is_exactly_what_the_edit_gives(link):
    texts = ["0.0003", "0.05", "2"]
    ahead = json.loads(answer(request(link, ahead=["knob.1.alpha", *texts])).body)["ahead"]
    assert list(ahead) == texts
    for text, runs in ahead.items():
        parts = answer(request(link, [("knob.1.alpha", text)])).parts
        assert runs == {index: json.loads(parts[f"run.{index}"].text) for index in runs}
        assert len(runs) == (3 if link == "share=1" else 1)


@pytest.mark.parametrize(
    "link", ["steps=10000", "steps=10000&share=1", "surface=kl-forward", "steps=20"]
)
def test_the_bytes_sent_ahead_are_bounded(link):
    texts = [str(n / 1e5) for n in range(1, 150)]
    ahead = json.loads(answer(request(link, ahead=["knob.0.alpha", *texts])).body)["ahead"]
    assert 10_000 < len(json.dumps(ahead)) < 820_000
