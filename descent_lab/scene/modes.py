"""What a scene needs to know of the views. They lie above it, and enter themselves here."""

from collections.abc import Callable
from typing import Protocol

from landscapes import Surface


class Mode(Protocol):
    @property
    def applies(self) -> Callable[[Surface], bool]: ...


MODES: dict[str, Mode] = {}


def modes_for(surface: Surface) -> tuple[str, ...]:
    """The views that have a meaning there. The first is what a link without a mode shows."""
    return tuple(key for key, mode in MODES.items() if mode.applies(surface))
