"""A queue in front of the processor."""

import threading
import time
from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field

_LOOK_UP = 0.5  # seconds between a waiting job's looks at its place
_JOBS_AVERAGED = 40  # about so many of the latest count towards a queue's usual length


@dataclass(eq=False)
class Ticket:
    rank: tuple[float, ...]  # the lowest goes first
    wishes: tuple[object, ...] = ()  # what its job is about to compute
    called: threading.Event = field(default_factory=threading.Event)
    began: float | None = None


class Lane:
    """Runs one job at a time, to its end. Python has one core to give, so sharing it gains nothing.

    A job that stays past `overstay` seconds no longer holds up the next, up to `most_at_once`.
    """

    def __init__(self, overstay: float = float("inf"), most_at_once: int = 1) -> None:
        self._overstay, self._most_at_once = overstay, most_at_once
        self._lock = threading.Lock()
        self._waiting: list[Ticket] = []
        self._running: list[Ticket] = []
        self.usual_length = 0.0
        self.idle = threading.Event()
        self.idle.set()

    @property
    def waiting(self) -> list[Ticket]:
        with self._lock:
            return list(self._waiting)

    def enter(self, ticket: Ticket, waiting: Callable[[int], None]) -> None:
        """Returns when it is this ticket's turn. Call `leave` afterwards, even after an error.

        Meanwhile `waiting` hears how many are ahead, and may raise to give up.
        """
        with self._lock:
            self.usual_length += (len(self._waiting) - self.usual_length) / _JOBS_AVERAGED
            insort(self._waiting, ticket, key=lambda other: other.rank)
            self.idle.clear()
            self._call_next()
            is_next = self._waiting[:1] == [ticket]
        while not ticket.called.wait(min(self._overstay, _LOOK_UP) if is_next else _LOOK_UP):
            with self._lock:
                self._call_next()
                if ticket.called.is_set():
                    return
                place = self._waiting.index(ticket)
                is_next, ahead = place == 0, place + len(self._running)
            waiting(ahead)

    def leave(self, ticket: Ticket) -> None:
        with self._lock:
            (self._running if ticket.called.is_set() else self._waiting).remove(ticket)
            self._call_next()
            if not self._running:
                self.idle.set()

    def _call_next(self) -> None:
        now = time.monotonic()
        blocked = any(now - (ticket.began or now) < self._overstay for ticket in self._running)
        if self._waiting and not blocked and len(self._running) < self._most_at_once:
            ticket = self._waiting.pop(0)
            ticket.began = now
            self._running.append(ticket)
            ticket.called.set()
