"""What a scene needs to know of the views. They lie above it, and enter themselves here."""

from collections.abc import Callable
from typing import Protocol

from landscapes import Surface


class Mode(Protocol):
    @property
    def applies(self) -> Callable[[Surface], bool]: ...


MODES: dict[str, Mode] = {}


def first_mode() -> str:
    """It applies to every surface, and is what a link without a mode shows."""
    return next(iter(MODES))
