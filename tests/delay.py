"""A proxy on loopback that holds back everything it passes on, as a distant server would."""

import asyncio
import contextlib
import math
import threading
import time
from urllib.parse import urlsplit

PACKET = 3000  # bytes
SLACK = 0.005  # s by which the proxy may wake late without slowing the line


@contextlib.contextmanager
def delayed(url, round_trip, bytes_a_second=math.inf):
    """Gives the address of `url` with this many seconds added to each round trip.

    All connections share the rate at which answers come back, a packet each in turn.
    """
    line = {"free at": 0.0}

    async def send_slowly(writer, data):
        for first in range(0, len(data), PACKET):
            packet = data[first : first + PACKET]
            begins = max(line["free at"], time.monotonic() - SLACK)
            line["free at"] = begins + len(packet) / bytes_a_second
            await asyncio.sleep(line["free at"] - time.monotonic())
            writer.write(packet)

    async def relay(reader, writer, is_slow=False):
        queue = asyncio.Queue()

        async def deliver():
            while (item := await queue.get())[1]:
                await asyncio.sleep(item[0] - time.monotonic())
                if is_slow:
                    await send_slowly(writer, item[1])
                else:
                    writer.write(item[1])
            writer.close()

        delivering = asyncio.create_task(deliver())
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 20):
                queue.put_nowait((time.monotonic() + round_trip / 2, data))
        queue.put_nowait((0, b""))
        await delivering

    async def connect(reader, writer):
        with contextlib.suppress(asyncio.CancelledError):
            answers, questions = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
            back = relay(answers, writer, is_slow=bytes_a_second < math.inf)
            await asyncio.gather(relay(reader, questions), back)

    async def serve():
        server = await asyncio.start_server(connect, "127.0.0.1", 0)
        ports.append(server.sockets[0].getsockname()[1])
        ready.set()
        await asyncio.to_thread(done.wait)
        server.close()

    ports, ready, done = [], threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    ready.wait()
    try:
        yield f"http://127.0.0.1:{ports[0]}"
    finally:
        done.set()
        thread.join(5)
