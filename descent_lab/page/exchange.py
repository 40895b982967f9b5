"""A request from the browser, and its answer.

The server remembers no scene. A request carries the link of the one on screen and the edits made
since; the reply carries the new link and the parts of the page that the browser does not have.
"""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from descent_lab import engine, lessons
from descent_lab.engine import MEMORY, Visitor
from descent_lab.engine.sizes import size_of
from descent_lab.figures.arrays import Json
from descent_lab.figures.parts import Part
from descent_lab.language import _, speaking
from descent_lab.page import messages
from descent_lab.page.actions import act, take_file
from descent_lab.page.ahead import ahead
from descent_lab.page.downloads import attachment, stage_picture
from descent_lab.page.messages import Request
from descent_lab.page.own_data import follow_history
from descent_lab.page.parts import page_parts
from descent_lab.scene import InputError, Scene, write_link
from descent_lab.scene.link import language_of, split_link
from descent_lab.views.view import Showing
from descent_lab.visit.files import Files
from descent_lab.visit.visit import Visit

_MOST_CHANGES = 50
_MOST_ERRORS = 5


@dataclass
class Answer:
    link: str
    errors: list[InputError] = field(default_factory=list)
    parts: dict[str, Part] = field(default_factory=dict)
    keep: dict[str, str | bool] = field(default_factory=dict)
    ahead: dict[str, Json] = field(default_factory=dict)
    download: messages.Attachment | None = None
    picture: Json | None = None
    body: bytes = b""  # all of that, as the reply


def answer(
    request: Request,
    files: Files | None = None,
    visitor: Visitor | None = None,
    report: Callable[[str], None] = lambda _words: None,
) -> Answer:
    """While the request waits or works, `report` hears of it, and may raise to drop it."""
    result, visitor = Answer(request.link), visitor or Visitor()
    visit = Visit(files or Files(), request.browser.address, request.dialog)
    wanted = None if request.changes else request.asked(messages.Tile)
    tile = wanted.number if wanted else 0
    with (
        speaking([language_of(request.link), *request.browser.languages]),
        engine.serving(
            visitor, request.link, lambda status: report(_status_words(status)), background=tile > 0
        ),
    ):
        try:
            scene = _changed_scene(request, visit.files, visitor, result)
            with speaking([scene.lang, *request.browser.languages]):
                showing = Showing(scene, visit, tile)
                result.parts, result.link = page_parts(showing), write_link(scene)
                _add_extras(request, showing, result)
        except InputError as error:
            result.errors.append(error)
        except Exception:
            # A fault of ours must not cost the visitor their scene.
            logging.getLogger(__name__).exception("could not answer %.500r", request.link)
            result.errors.append(
                InputError(_("Something went wrong, so that change was not made."))
            )
        if not result.parts and request.asked(messages.Open):
            opening = Scene.opening()
            result.parts, result.link = page_parts(Showing(opening, visit)), write_link(opening)
        result.body = _encoded(request, result)
    return result


def _status_words(status: engine.Status) -> str:
    if status.ahead:
        return _("Waiting for the server. Requests ahead of yours: {count}.", count=status.ahead)
    return _("Working: about {percent}% done.", percent=int(100 * status.done))


def _changed_scene(request: Request, files: Files, visitor: Visitor, result: Answer) -> Scene:
    restore = request.asked(messages.Restore)
    uses = [ask.use for ask in request.asks if isinstance(ask, messages.File)]
    brings_files = any(map(Files.is_large, [*uses, *(restore.files if restore else ())]))
    visitor.has_files |= (
        brings_files  # before they are read, so that what is made of them is theirs
    )
    try:
        _restore(files, restore.files if restore else {}, result)
        return _with_changes(request, files, result)
    finally:
        if brings_files:
            MEMORY.hold_files(
                visitor, sum(map(size_of, filter(None, [*files.uploads, files.path])))
            )


def _restore(files: Files, copies: dict[str, str], result: Answer) -> None:
    for use, sent in copies.items():
        try:
            files.take(use, sent)
        except InputError as error:
            result.errors.append(error)
    files.copies.clear()  # the browser has those already


def _with_changes(request: Request, files: Files, result: Answer) -> Scene:
    # A link's faults were reported when it was opened, and must not come up with every change.
    faults: list[InputError] = []
    upload = files.upload_for(request.link)
    scene = lessons.open_fields(split_link(request.link), files.lesson, faults.append, upload)
    if request.asked(messages.Open):
        follow_history(scene, files)
    result.errors += [] if request.changes else faults
    for change in request.changes[:_MOST_CHANGES]:
        try:
            if isinstance(change, messages.File):
                scene = take_file(scene, change.use, change.contents, files)
            else:
                scene = act(scene, change.name, change.text, files)
        except InputError as error:
            result.errors.append(error)
    result.keep = dict(files.copies)
    return scene


def _add_extras(request: Request, showing: Showing, result: Answer) -> None:
    for ask in request.asks:
        match ask:
            case messages.Ahead(name, texts):
                result.ahead = ahead(showing.scene, name, texts)
            case messages.Download() | messages.Animation():
                result.download = attachment(ask, showing)
            case messages.Picture():
                result.picture = stage_picture(ask, showing)


def _encoded(request: Request, result: Answer) -> bytes:
    errors = list(dict.fromkeys(map(str, result.errors)))[:_MOST_ERRORS]
    if errors and request.asked(messages.Open):
        errors.insert(0, _("Part of this link was left out."))
    reply = messages.Parts(
        number=request.number,
        link=result.link,
        errors=errors,
        place=next((error.place for error in result.errors if error.place), None),
        keys={name: part.key for name, part in result.parts.items()},
        keep=result.keep,
        ahead=result.ahead,
        download=result.download,
        picture=result.picture,
        pause=int(1000 * engine.pause_between_moves()),
    )
    # The parts are JSON already, and go in as they are.
    have = set(request.have)
    new = {part.key: part.text for part in result.parts.values() if part.key not in have}
    bodies = ",".join(f'"{key}":{text}' for key, text in new.items())
    head = {name: value for name, value in vars(reply).items() if name != "bodies"}
    return f'{json.dumps(head, default=vars)[:-1]},"bodies":{{{bodies}}}}}'.encode()
