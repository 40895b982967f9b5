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

LIGHT = 0.08  # seconds of work that a request does without waiting for anyone
_CROWD = 8  # visitors who have asked for something in the last three seconds
_SILENT = 0.25  # one not heard from for this long is itself waiting, and must hold nobody up


@dataclass(eq=False)
class _Turn:
    used: float = 0.0
    arrived: float = field(default_factory=time.monotonic)
    heard: float = field(default_factory=time.monotonic)

    @property
    def rank(self) -> tuple[int, float]:
        """In doublings, so that two heavy requests do not swap at every step."""
        return int(self.used / LIGHT).bit_length(), self.arrived


_turns: set[_Turn] = set()
_lock = threading.Lock()


@contextmanager
def taking_turns(background: bool = False) -> Iterator[None]:
    """Work in the `background`, such as refining a map, counts as heavy from its first step."""
    began = time.thread_time() - LIGHT * background
    mine = _Turn(LIGHT * background)

    def pause() -> None:
        mine.used = time.thread_time() - began
        while True:
            mine.heard = now = time.monotonic()
            if mine.used < LIGHT:
                return
            with _lock:
                if not any(t.rank < mine.rank and now - t.heard < _SILENT for t in _turns):
                    return
            time.sleep(0.01)

    with _lock:
        _turns.add(mine)
    token = between_steps.set(pause)
    try:
        yield
    finally:
        between_steps.reset(token)
        with _lock:
            _turns.discard(mine)


_recent: TTLCache[int, None] = TTLCache(10_000, ttl=3)


def crowded(visitor: int) -> bool:
    """Notes this visitor, and says whether so many are active that work on spec should stop."""
    with _lock:
        _recent[visitor] = None
        return len(_recent) > _CROWD
