"""A piece of the page that is known by its contents, so that it travels only when it changes."""

import hashlib
import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from descent_lab import engine


@dataclass(frozen=True)
class Part:
    key: str
    text: str

    @classmethod
    def of(cls, value: object) -> Part:
        text = json.dumps(value, allow_nan=False, separators=(",", ":"))
        return cls(hashlib.blake2b(text.encode(), digest_size=9).hexdigest(), text)


@engine.remembered(has_words=True)
def shared_part(make: Callable[..., object], *arguments: Hashable) -> Part:
    """Made once for all visitors, who often ask for the same thing at the same moment."""
    return Part.of(make(*arguments))
