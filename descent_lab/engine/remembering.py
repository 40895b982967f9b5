"""Functions whose results are kept within the one budget."""

from collections.abc import Callable, Hashable
from functools import update_wrapper
from typing import Any, cast

from descent_lab import language
from descent_lab.engine import jobs
from descent_lab.engine.memory import MEMORY, Entry


class Remembered[*Arguments, Result]:
    def __init__(
        self,
        compute: Callable[[*Arguments], Result],
        seconds: Callable[..., float] | None,
        has_words: bool,
    ) -> None:
        self._compute, self._seconds, self._has_words = compute, seconds, has_words
        update_wrapper(self, compute)

    def __call__(self, *arguments: *Arguments) -> Result:
        key = self._key(arguments)
        entry = _find(key)
        if not entry and self._seconds:
            jobs.admit(self._seconds(*arguments))
            entry = _find(key)  # a whole class often waits for the same thing
        return cast(Result, (entry or _keep(key, self._compute(*arguments))).value)

    def knows(self, *arguments: *Arguments) -> bool:
        return _find(self._key(arguments)) is not None

    def _key(self, arguments: tuple[Any, ...]) -> Hashable:
        return self, arguments, self._has_words and language.current.get()


def _find(key: Hashable) -> Entry | None:
    job = jobs.current.get()
    if job and (entry := job.results.get(key)):
        return entry
    if (entry := MEMORY.find(key)) and job:
        job.results[key] = entry
    return entry


def _keep(key: Hashable, value: object) -> Entry:
    if not (job := jobs.current.get()):
        return MEMORY.keep(key, value, None)
    entry = job.results[key] = MEMORY.keep(
        key, value, job.visitor if job.visitor.has_files else None
    )
    job.checkpoint()
    return entry


def remembered[*Arguments, Result](
    seconds: Callable[..., float] | None = None, *, has_words: bool = False
) -> Callable[[Callable[[*Arguments], Result]], Remembered[*Arguments, Result]]:
    """`seconds` says, from the same arguments, how long the work is expected to take."""
    return lambda compute: Remembered(compute, seconds, has_words)
