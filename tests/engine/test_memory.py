"""One budget, which a visitor's data leaves with them."""

import gc
import json
import tracemalloc

import numpy as np
import pytest

from descent_lab import engine
from descent_lab.engine import memory
from descent_lab.engine.sizes import size_of
from descent_lab.hosts.streamlit.session import Session
from descent_lab.page.exchange import answer
from descent_lab.readers.table import Table, read_table
from landscapes import SURFACES, Dataset, Formula
from optim import run
from tests.asking import as_sent, piece, request

DATA = "secret,y\n" + "".join(f"{n},{n % 7}\n" for n in range(2000))


def ask(session, link, *edits, **more):
    return received(session, as_sent(link, edits, **more))


def received(session, message):
    return json.loads(session.receive(message, lambda _browser: lambda _words: None)[0])


def alive(kind, wanted=lambda thing: True):
    gc.collect()
    return sum(isinstance(thing, kind) and wanted(thing) for thing in gc.get_objects())


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_results_stay_within_the_budget_and_the_latest_are_kept(monkeypatch):
    monkeypatch.setattr(memory, "RESULTS", 1_000_000)
    zeros = engine.remembered()(lambda number: np.zeros(10_000))
    for number in range(100):
        zeros(number)
    assert 10 <= sum(map(zeros.knows, range(100))) <= 12
    assert zeros.knows(99)


def test_formulas_do_not_pile_up(monkeypatch):
    monkeypatch.setattr(memory, "RESULTS", 1_000_000)
    answer(request("steps=3"))
    before = alive(Formula)
    for number in range(25):
        assert not answer(request(f"formula=x^2+{number}.5y^2&steps=3")).errors
    assert alive(Formula) - before < 8


def test_an_upload_is_gone_when_its_visitor_is():
    def secrets():
        return alive(Table, lambda t: t.columns[0].name == "secret") + alive(
            Dataset, lambda data: "secret" in data.names
        )

    session = Session()
    link = ask(session, "surface=line-fit", ("file.data", DATA))["link"]
    for edit in [("mode", "step"), ("mode", "race"), ("mode", "3d"), ("columns.0", "1")]:
        assert not ask(session, link, edit)["errors"]
    assert secrets()
    session.close()
    assert not secrets()
    assert not any("secret" in str(e.value) for e in engine.MEMORY._results.values())


def test_an_idle_visitors_file_makes_room_and_is_asked_for_again(monkeypatch):
    monkeypatch.setattr(memory, "FILES", 60_000)
    idle, busy = Session(), Session()
    link = ask(idle, "surface=line-fit", ("file.data", DATA))["link"]
    ask(busy, "surface=line-fit", ("file.data", DATA))
    assert ask(idle, link, ("steps", "7")) == {"number": 0, "kind": "files-wanted"}
    reply = ask(idle, link, ("steps", "7"), restore={"data": DATA})
    assert reply["errors"] == [] and "2000 rows" in json.dumps(reply)
    for session in (idle, busy):
        session.close()


def test_large_requests_come_a_few_at_a_time():
    first, second = Session(), Session()

    def offer(session):
        return received(session, piece("{", 0, 25_000_000))["at"]

    assert (offer(first), offer(second)) == (1, 0)
    first.close()
    assert offer(second) == 1
    second.close()


def test_reading_a_table_takes_little_more_than_its_numbers():
    contents = ("12,34," * 15 + "56,78\n").encode() * 20_000
    assert peak_megabytes(lambda: read_table(contents)) < 3 * 20_000 * 32 * 8 / 1e6


def test_bfgs_needs_room_for_matrices_and_not_for_cubes():
    network = SURFACES["tiny-network"]
    start = network.initial((0, 0), 0)
    assert peak_megabytes(lambda: run("bfgs", network, start, 2, alpha=1)) < 20 * 501**2 * 8 / 1e6


@pytest.mark.parametrize("filler", [" ", "\t", ".", "1,", "(", '"', "- ", "x="])
def test_a_long_run_of_one_sign_is_answered(filler):
    """With a quadratic pattern this would take hours."""
    text = "1,2\n3,4\n" + filler * (400_000 // len(filler)) + "x\n5,7\n"
    for link, name in [("surface=line-fit", "file.data"), ("mode=check&steps=5", "file.path")]:
        reply = answer(request(link, [(name, text)]))
        assert reply.parts and "went wrong" not in str(reply.errors)


@pytest.mark.parametrize("waits_in_a_lane", [True, False])
def test_a_silent_upload_keeps_its_room_only_while_it_waits_in_a_lane(monkeypatch, waits_in_a_lane):
    monkeypatch.setattr(memory, "_ARRIVAL_PATIENCE", 0)
    budget, (first, second) = memory.Memory(), (engine.Visitor() for _ in range(2))
    assert budget.reserve_arrival(first, memory.ARRIVING)
    first.jobs = int(waits_in_a_lane)
    assert budget.reserve_arrival(second, 1) != waits_in_a_lane


def test_every_column_of_a_table_is_counted():
    rows, columns = 2000, 20
    text = "\n".join(",".join(str(r * c % 97) for c in range(1, columns + 1)) for r in range(rows))
    assert size_of(read_table(text.encode())) >= 8 * rows * columns
