"""Who goes first, and what is dropped. Threads wait for each other's events, never for a time."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from descent_lab import engine
from descent_lab.engine import jobs
from descent_lab.engine.lanes import Lane
from descent_lab.experiments import paths
from descent_lab.page.exchange import answer
from descent_lab.scene import read_link
from tests.asking import request

MEDIUM, LONG = 0.5, 5  # expected seconds


class Unwanted(BaseException):
    pass


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("it never happened")


def waiting(lane):
    return len(jobs._LANES[lane]._waiting)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(20) as threads:
        yield threads


def job(seconds, work, visitor=None, report=lambda status: None, background=False):
    with engine.serving(visitor or engine.Visitor(), "", report, background=background):
        engine.admit(seconds)
        return work()


@contextlib.contextmanager
def occupied(pool, seconds):
    began, release = threading.Event(), threading.Event()
    pool.submit(job, seconds, lambda: (began.set(), release.wait(60)))
    assert began.wait(60)
    try:
        yield
    finally:
        release.set()


def test_heavy_jobs_finish_in_turn_and_hold_up_no_lighter_one(pool):
    order, places = [], {}
    with occupied(pool, LONG):
        for n in range(4):
            report = lambda status, n=n: places.update({n: status.ahead})  # noqa: E731
            last = pool.submit(job, LONG, lambda n=n: order.append(n), report=report)
            until(lambda n=n: waiting(jobs.LONG) == n + 1)
        pool.submit(job, MEDIUM, lambda: order.append("medium")).result()
        pool.submit(job, 0, lambda: order.append("quick")).result()
        until(lambda: len(places) == 4)
    last.result()
    assert order == ["medium", "quick", 0, 1, 2, 3]
    assert places == {0: 1, 1: 2, 2: 3, 3: 4}


def test_a_map_is_finished_before_a_later_one_is_refined(pool):
    early, late, order = engine.Visitor(), engine.Visitor(), []
    with occupied(pool, LONG):
        for count, visitor in enumerate((late, early), 1):
            refine = lambda visitor=visitor: order.append(visitor)  # noqa: E731
            pool.submit(job, MEDIUM, refine, visitor, background=True)
            until(lambda count=count: waiting(jobs.LONG) == count)
        pool.submit(job, MEDIUM, lambda: order.append("coarse")).result()
    until(lambda: len(order) == 3)
    assert order == ["coarse", early, late]


def unwanted(_status):
    raise Unwanted


def test_a_waiting_job_that_nobody_wants_never_runs(pool):
    with occupied(pool, LONG):
        dropped = pool.submit(job, LONG, lambda: pytest.fail("it ran"), report=unwanted)
        assert isinstance(dropped.exception(), Unwanted)
        assert waiting(jobs.LONG) == 0


def test_a_running_job_that_nobody_wants_stops_and_frees_its_lane(monkeypatch):
    monkeypatch.setattr(jobs, "_REPORT_EVERY", 0)
    link = "surface=tiny-network&steps=2000&seed=77&opt=gd"
    with pytest.raises(Unwanted):
        answer(request(link), report=unwanted)
    scene = read_link(link)
    assert not paths.trace.knows(scene.setup, scene.runs[0])
    assert all(lane.idle.is_set() for lane in jobs._LANES)


def test_a_job_that_never_looks_up_does_not_stop_the_others(pool):
    with occupied(pool, 0):
        assert pool.submit(job, 0, lambda: "served").result(60) == "served"


def test_only_a_class_that_has_to_queue_is_asked_to_pause(pool, monkeypatch):
    monkeypatch.setattr(jobs, "_recent", {})
    monkeypatch.setattr(jobs, "_LANES", (Lane(), Lane(), Lane()))

    def pause_after_a_queue_of(count):
        visitors = [engine.Visitor() for _ in range(count)]
        with occupied(pool, 0):
            queued = [pool.submit(job, 0, lambda: None, visitor) for visitor in visitors]
            until(lambda: waiting(jobs.QUICK) == count)
        for each in queued:
            each.result()
        return engine.pause_between_moves()

    assert pause_after_a_queue_of(3) == 0
    assert (pause := pause_after_a_queue_of(15)) > 0
    for _ in range(200):
        job(0, lambda: None)
    assert engine.pause_between_moves() < pause / 10


def test_even_a_short_piece_of_background_work_leaves_the_quick_lane():
    assert job(0.05, lambda: jobs.current.get().is_quick)
    assert not job(0.05, lambda: jobs.current.get().is_quick, background=True)
