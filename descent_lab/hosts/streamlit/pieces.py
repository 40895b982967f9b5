"""A large request arrives in pieces, so that no message passes a limit of the socket, and so that
only a few are held at a time."""

import json
from dataclasses import dataclass, field
from typing import Any

from descent_lab.engine import MEMORY, Visitor
from descent_lab.errors import InputError
from descent_lab.language import _

LONGEST = 60_000_000  # characters: two data files and a path, in Base64


@dataclass
class Pieces:
    visitor: Visitor
    _texts: list[str] = field(default_factory=list)

    def add(self, text: str, at: int, of: int) -> dict[str, Any] | int:
        """The whole request once it is here. Until then, the place from which to go on.

        That is the same place again if there is no room yet, and 0 if earlier pieces were lost.
        """
        if of > LONGEST:
            raise InputError(_("That is too large to send. Nothing was changed."))
        has_room = MEMORY.reserve_arrival(self.visitor, of)
        if at == 0 or not has_room:
            self._texts.clear()
        if not has_room:
            return 0
        held = sum(map(len, self._texts))
        if at != held or held + len(text) > of:
            return held
        self._texts.append(text)
        if held + len(text) < of:
            return held + len(text)
        whole, self._texts = "".join(self._texts), []
        request: dict[str, Any] = json.loads(whole)
        return request

    def done(self) -> None:
        """Frees the room, once the request has been answered or given up."""
        self._texts.clear()
        MEMORY.reserve_arrival(self.visitor, 0)
