"""One browser's connection: its files, its place with the engine, and any request in pieces."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from descent_lab.engine import MEMORY, Visitor, is_crowded
from descent_lab.engine.jobs import tidy_soon
from descent_lab.errors import InputError
from descent_lab.hosts.streamlit.pieces import Pieces
from descent_lab.language import _, speaking
from descent_lab.page.exchange import answer
from descent_lab.page.messages import (
    Ahead,
    Browser,
    Commit,
    FilesWanted,
    Message,
    NextPiece,
    Piece,
    Refusal,
    Reply,
    Request,
    read_message,
)
from descent_lab.visit.files import Files

Reporter = Callable[[Browser], Callable[[str], None]]  # hears of a request that takes long


class Session:
    def __init__(self) -> None:
        self._files = Files()
        self._visitor = Visitor(self._drop_files)
        self._pieces = Pieces(self._visitor)

    def receive(self, fields: Any, reporter: Reporter) -> tuple[bytes, str]:
        """The reply, and the link for the address bar, if the request commits one."""
        try:
            message = read_message(fields)
            with speaking(message.browser.languages):
                whole = self._whole(message)
        except ValueError as error:
            self._pieces.done()
            return _brief(Refusal(_number_of(fields), _reason(error)))
        if isinstance(whole, NextPiece):
            return _brief(whole)
        try:
            if self._visitor.files_dropped:
                self._visitor.files_dropped = False
                return _brief(FilesWanted(whole.number))
            if is_crowded():  # while others wait, nothing is computed that may never be wanted
                whole = replace(whole, asks=[a for a in whole.asks if not isinstance(a, Ahead)])
            result = answer(whole, self._files, self._visitor, reporter(whole.browser))
            return result.body, result.link if whole.asked(Commit) else ""
        finally:
            if isinstance(message, Piece):
                self._pieces.done()

    def _whole(self, message: Message) -> Request | NextPiece:
        if isinstance(message, Request):
            return message
        fields = self._pieces.add(message.text, message.at, message.of)
        if isinstance(fields, int):
            return NextPiece(message.number, at=fields)
        if not isinstance(request := read_message(fields), Request):
            raise ValueError("pieces have to make up a request")
        return replace(request, number=message.number)

    def _drop_files(self) -> None:
        self._files.uploads, self._files.path = [], None

    def close(self) -> None:
        """Nothing of the visitor's stays behind. Their browser has its own copies."""
        self._visitor.gone = True
        self._pieces.done()
        MEMORY.forget(self._visitor)
        if self._visitor.has_files:
            tidy_soon()


def _brief(reply: Reply) -> tuple[bytes, str]:
    return json.dumps(vars(reply)).encode(), ""


def _number_of(fields: Any) -> int:
    number = fields.get("number") if isinstance(fields, dict) else None
    return number if isinstance(number, int) else 0


def _reason(error: ValueError) -> str:
    if isinstance(error, InputError):
        return str(error)
    return _("The server has been updated. Reload the page; your scene is in its address.")
