"""A request from the browser, and its reply.

The server remembers nothing. A request carries the link of the scene on screen and the edits made
since; the reply carries the new link and the parts of the page that the browser does not have.
"""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass

from descent_lab.experiments.race import tune
from descent_lab.language import _
from descent_lab.scene import InputError, edit, read_link, write_link
from descent_lab.ui.parts import Part, page_parts

_MOST_EDITS = 50


@dataclass(frozen=True)
class Request:
    link: str
    edits: Sequence[tuple[str, str]] = ()
    have: Sequence[str] = ()
    number: int = 0
    tile: int = 0
    opening: bool = False  # the link comes from the address bar, so its faults are news
    commit: bool = False  # the gesture is over, so the scene goes into the history


@dataclass(frozen=True)
class Reply:
    link: str
    body: bytes


def answer(request: Request) -> Reply:
    errors: list[InputError] = []
    parts: dict[str, Part] = {}
    link = request.link
    try:
        scene = read_link(link, errors.append)
        for name, text in request.edits[:_MOST_EDITS]:
            try:
                scene = tune(scene) if name == "tune" else edit(scene, name, text)
            except InputError as error:
                errors.append(error)
        parts = page_parts(scene, request.tile if not request.edits else 0)
        link = write_link(scene)
    except Exception:
        # A fault of ours must not cost the visitor their scene.
        logging.getLogger(__name__).exception("could not answer %r", request)
        errors.append(InputError(_("Something went wrong, so that change was not made.")))

    messages = list(dict.fromkeys(map(str, errors)))[:5]
    if messages and request.opening:
        messages.insert(0, _("Part of this link was left out."))
    head = {
        "number": request.number,
        "link": link,
        "errors": messages,
        "place": next((error.place for error in errors if error.place), None),
        "keys": {name: part.key for name, part in parts.items()},
    }
    have = set(request.have)
    new = {part.key: part.text for part in parts.values() if part.key not in have}
    bodies = ",".join(f'"{key}":{text}' for key, text in new.items())
    return Reply(link, f'{json.dumps(head)[:-1]},"bodies":{{{bodies}}}}}'.encode())
