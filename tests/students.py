"""Visitors without a browser, speaking Streamlit's own websocket protocol on loopback."""

import contextlib
import json
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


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
        self.link, self.have, self.count = link, [], 0
        return await self.ask(opening=True)

    async def ask(self, *edits, **more):
        self.count += 1
        request = {
            "link": self.link,
            "edits": edits,
            "have": self.have,
            "number": self.count,
        } | more
        (element,) = await self.rerun(id=self.widget, json_value=json.dumps({"request": request}))
        reply = json.loads(element.bidi_component.bytes)
        assert reply["number"] == self.count
        self.link, self.have = reply["link"], list(reply["keys"].values())
        return reply


@contextlib.asynccontextmanager
async def joined(url, kind=Student):
    assert urlsplit(url).hostname == "127.0.0.1"
    address = url.replace("http", "ws", 1) + "/_stcore/stream"
    options = {"max_size": None, "ping_interval": None, "open_timeout": 120, "proxy": None}
    async with connect(address, subprotocols=["streamlit"], **options) as socket:
        yield kind(socket)
