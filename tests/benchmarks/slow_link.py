"""A loopback proxy that delays the kernel's websocket, as the way to Binder does."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress


async def _forward(reader, writer, delay):
    due = asyncio.Queue()

    async def deliver():
        while (item := await due.get())[1]:
            await asyncio.sleep(item[0] - time.monotonic())
            writer.write(item[1])
        writer.close()

    delivery = asyncio.create_task(deliver())
    with suppress(OSError):
        while data := await reader.read(65536):
            due.put_nowait((time.monotonic() + delay, data))
    due.put_nowait((0, b""))
    await delivery


@contextmanager
def slow_link(port, round_trip_ms):
    """Yields a port on 127.0.0.1 that leads to `port` there."""

    async def connect(from_browser, to_browser):
        request = await from_browser.readline()
        delay = round_trip_ms / 2000 * (b"/channels" in request)
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        to_server.write(request)
        await asyncio.gather(
            _forward(from_browser, to_server, delay), _forward(from_server, to_browser, delay)
        )

    loop, started = asyncio.new_event_loop(), asyncio.start_server(connect, "127.0.0.1", 0)
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(started, loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
