"""Visitors are threads in one process, so heavy work has to make way for light.

Whoever has used the least processor time goes first. Nobody has to say beforehand what is heavy.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cachetools import TTLCache

from optim.loop import between_steps

LIGHT = 0.08  # seconds of work up to which requests are served in the order they came
_CROWD = 8  # visitors who have asked for something in the last three seconds
# A request not heard from for this long is itself waiting for something, and holds nobody up.
_SILENT = (0.25, 1.0)  # seconds, for a light one and for a heavy one


@dataclass(eq=False)
class _Turn:
    used: float = 0.0
    arrived: float = field(default_factory=time.monotonic)
    heard: float = field(default_factory=time.monotonic)

    @property
    def rank(self) -> tuple[int, float]:
        """In doublings, so that two heavy requests do not swap at every step."""
        return int(self.used / LIGHT).bit_length(), self.arrived

    def holds_up(self, other: "_Turn") -> bool:
        return self.rank < other.rank and other.heard - self.heard < _SILENT[self.used >= LIGHT]


_turns: set[_Turn] = set()
_recent: TTLCache[int, float] = TTLCache(10_000, ttl=3)  # what each visitor's last request used
_changed = threading.Condition()


@contextmanager
def taking_turns(visitor: int, background: bool = False) -> Iterator[None]:
    """A request counts as heavy from the outset if it is `background` work, such as refining a
    map, or if it comes right after a very heavy one of the same visitor."""
    began = time.thread_time()
    with _changed:
        handicap = LIGHT * (background or _recent.get(visitor, 0) > 4 * LIGHT)
        _turns.add(mine := _Turn(handicap))

    def pause() -> None:
        with _changed:
            before = mine.rank
            mine.used, mine.heard = handicap + time.thread_time() - began, time.monotonic()
            if mine.rank != before:
                _changed.notify_all()
            while any(turn.holds_up(mine) for turn in _turns):
                _changed.wait(0.1)
                mine.heard = time.monotonic()

    token = between_steps.set(pause)
    try:
        pause()
        yield
    finally:
        between_steps.reset(token)
        with _changed:
            _turns.discard(mine)
            _recent[visitor] = time.thread_time() - began
            _changed.notify_all()


def crowded() -> bool:
    """Whether so many visitors are active that nothing should be computed on spec."""
    with _changed:
        return len(_recent) > _CROWD
