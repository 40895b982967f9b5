"""A proxy on loopback that holds back everything it passes on, as a distant server would."""

import asyncio
import contextlib
import threading
import time
from urllib.parse import urlsplit


@contextlib.contextmanager
def delayed(url, round_trip):
    """Gives the address of `url` with this many seconds added to each round trip."""

    async def relay(reader, writer):
        queue = asyncio.Queue()

        async def deliver():
            while (item := await queue.get())[1]:
                await asyncio.sleep(item[0] - time.monotonic())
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
            await asyncio.gather(relay(reader, questions), relay(answers, writer))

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
