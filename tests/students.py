"""Visitors without a browser, speaking Streamlit's own websocket protocol on loopback."""

import asyncio
import contextlib
import json
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests.asking import as_sent, piece

PIECE = 500_000  # characters, as in pieces.js


class Session:
    def __init__(self, socket):
        self.socket, self.received = socket, 0

    async def rerun(self, **widget):
        """The elements of one run of the script, with one widget set."""
        message = BackMsg()
        message.rerun_script.query_string = ""
        if widget:
            message.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())
        elements = []
        while True:
            data = await self.socket.recv()
            self.received += len(data)
            reply = ForwardMsg.FromString(data)
            if reply.WhichOneof("type") == "script_finished":
                return elements
            if reply.delta.HasField("new_element"):
                elements.append(reply.delta.new_element)


class Student(Session):
    """Does what the page does: carries its link, and says which parts it has."""

    async def open(self, link):
        self.widget = (await self.rerun())[0].bidi_component.id
        self.link, self.have, self.count, self.files = link, [], 0, {}
        return await self.ask(opening=True)

    async def ask(self, *edits, **more):
        """Sends a large request in pieces, and its files again if the server wants them."""
        request = as_sent(self.link, edits, self.have, **more)
        text = json.dumps(request)
        reply = await self.send(request) if len(text) <= PIECE else {"kind": "next-piece", "at": 0}
        offered = False
        while reply["kind"] == "next-piece":
            at = reply["at"]
            await asyncio.sleep(0.7 if offered and not at else 0)
            sent = piece(text[at : at + PIECE if at else 1], at, len(text))
            reply, offered = await self.send(sent), True
        if reply["kind"] == "files-wanted":
            return await self.ask(*edits, **more, restore=self.files)
        for kind, kept in reply.get("keep", {}).items():
            self.files[kind] = edits[-1][1] if kept is True else kept
        self.files = {kind: text for kind, text in self.files.items() if text}
        if "keys" in reply:
            self.link, self.have = reply["link"], list(reply["keys"].values()) or self.have
        return reply

    async def send(self, message):
        self.count += 1
        state = json.dumps({"request": message | {"number": self.count}})
        *self.reports, element = await self.rerun(id=self.widget, json_value=state)
        reply = json.loads(element.bidi_component.bytes)
        assert reply["number"] == self.count
        return reply


@contextlib.asynccontextmanager
async def joined(url, kind=Student):
    assert urlsplit(url).hostname == "127.0.0.1"
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    options = {"max_size": None, "ping_interval": None, "open_timeout": 120, "proxy": None}
    async with connect(address, subprotocols=["streamlit"], **options) as socket:
        yield kind(socket)
