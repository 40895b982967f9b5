"""A request as a job, which waits in the lane for its size, reports on itself, and can be dropped.

Every job begins in the quick lane. Before it starts on something expensive it asks to be admitted,
which moves it to a slower lane. So at most a few jobs hold working memory at a time, and they
finish one after the other. The slower lanes rest whenever a quicker one has work.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import hypot

from cachetools import TTLCache

from descent_lab.engine.lanes import Lane, Ticket
from descent_lab.engine.memory import MEMORY, Entry, give_back
from descent_lab.engine.visitor import Visitor

QUICK, MEDIUM, LONG = range(3)
LONGEST_QUICK, LONGEST_MEDIUM = 0.08, 1.0  # expected seconds
_OVERSTAY = 0.3  # seconds, after which a job is not quick, whatever was expected
_WORK, _REST = 0.01, 0.04  # seconds, in turn, while a quicker lane is busy
# Seconds between reports. Each costs the server a little, so the back of a queue hears less often.
_REPORT_EVERY, _PER_PLACE = 0.5, 0.1
_QUIET_WAIT = 3.0  # seconds in the quick lane without a report, which would only make it longer
_TIDY_AFTER = 2.0  # seconds from a heavy job's end, so that one tidying serves many
_CROWD, _LATELY = 8, 3  # visitors, and seconds
_PAUSE_PER_JOB_WAITING, _LONGEST_PAUSE = 0.08, 2.0  # seconds

_LANES = (Lane(_OVERSTAY, most_at_once=3), Lane(), Lane())
_recent: TTLCache[int, None] = TTLCache(10_000, _LATELY)
_lock = threading.Lock()
_tidying: threading.Timer | None = None


@dataclass(frozen=True)
class Status:
    ahead: int = 0  # jobs before this one; 0 once it runs
    done: float = 0.0  # about what share of it


def _share_done(worked: float, expected: float) -> float:
    """It keeps rising, ever more slowly, when the estimate turns out too low."""
    return worked / hypot(worked, 0.75 * expected)  # 80% at the expected time


@dataclass(eq=False)
class Job:
    visitor: Visitor
    report: Callable[[Status], None]  # raises when nobody wants the answer any more
    background: bool  # it only refines what is on screen
    arrived: float = field(default_factory=time.monotonic)
    # What it has used stays at hand until it ends, whatever the budget drops meanwhile.
    results: dict[Hashable, Entry] = field(default_factory=dict)
    _lane: int = QUICK
    _ticket: Ticket | None = None
    _expected: float = 0.0
    _worked: float = 0.0
    _resumed: float = 0.0
    _next_report: float = 0.0

    def queue(self, lane: int, ticket: Ticket) -> None:
        self.leave()
        self._lane, self._ticket = lane, ticket
        began = time.monotonic()
        self._next_report = began + (_QUIET_WAIT if self.is_quick else _REPORT_EVERY)
        _LANES[lane].enter(ticket, lambda ahead: self._tell(Status(ahead)))
        self._resumed = time.monotonic()
        if not self.is_quick:  # after a long wait, the first thing to learn is whether to go on
            self._next_report = began + _REPORT_EVERY

    def leave(self) -> None:
        if self._ticket:
            _LANES[self._lane].leave(self._ticket)
        self._ticket = None

    @property
    def is_quick(self) -> bool:
        return self._lane == QUICK

    def admit(self, seconds: float) -> None:
        self._expected = max(self._expected, self._worked + seconds)
        lane = QUICK if seconds <= LONGEST_QUICK else MEDIUM if seconds <= LONGEST_MEDIUM else LONG
        lane = LONG if self.background and seconds > _WORK else lane
        if lane > self._lane:
            self.results.clear()  # a long queue must not hold what the budget has let go
            # By when the visitor came to this scene, so that one map is finished before the next.
            self.queue(lane, Ticket((self.visitor.since, self.arrived)))

    def checkpoint(self) -> None:
        now = time.monotonic()
        if now - self._resumed < _WORK:
            return
        self._worked += now - self._resumed
        if self.is_quick and self._worked > _OVERSTAY:
            self.admit(LONGEST_MEDIUM)
        for quicker in _LANES[: self._lane]:
            quicker.idle.wait(_REST)
        self._tell(Status(done=_share_done(self._worked, self._expected)))
        self._resumed = time.monotonic()

    def _tell(self, status: Status) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_EVERY + _PER_PLACE * status.ahead
            self.report(status)


current: ContextVar[Job | None] = ContextVar("job", default=None)  # each request has its thread


@contextmanager
def serving(
    visitor: Visitor, link: str, report: Callable[[Status], None], *, background: bool = False
) -> Iterator[None]:
    job = Job(visitor, report, background)
    with _lock:
        _recent[id(visitor)] = None
        visitor.jobs += 1
    if link != visitor.link or not background:
        visitor.link, visitor.since = link, job.arrived
    MEMORY.hold_files(visitor)
    token = current.set(job)
    try:
        job.queue(QUICK, Ticket((job.arrived,)))
        yield
    finally:
        current.reset(token)
        job.leave()
        with _lock:
            visitor.jobs -= 1
        if not job.is_quick:
            tidy_soon()


def admit(seconds: float) -> None:
    """Call before work that is expected to take this long. It may have to wait its turn."""
    if job := current.get():
        job.admit(seconds)


def checkpoint() -> None:
    """Call often within long work. Here it gives way, reports, or is dropped."""
    if job := current.get():
        job.checkpoint()


def is_crowded() -> bool:
    """Whether nothing should be computed that nobody has asked for yet."""
    with _lock:
        return len(_recent) > _CROWD or not _LANES[MEDIUM].idle.is_set()


def pause_between_moves() -> float:
    """Seconds for which a browser is to hold back the next move of a drag.

    A move that waits in a queue grows stale. While it waits in the browser, a newer one replaces
    it, so a crowd sees about as many pictures, and fresher ones.
    """
    with _lock:
        is_a_class = len(_recent) > _CROWD
    waiting = _LANES[QUICK].usual_length if is_a_class else 0.0
    return min(_PAUSE_PER_JOB_WAITING * waiting, _LONGEST_PAUSE)


def tidy_soon() -> None:
    global _tidying
    with _lock:
        if not (_tidying and _tidying.is_alive()):
            _tidying = threading.Timer(_TIDY_AFTER, give_back)
            _tidying.daemon = True
            _tidying.start()
