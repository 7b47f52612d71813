"""A SOCKS5 proxy on loopback. Whatever host is asked for, it connects to that port of 127.0.0.1."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace


@asynccontextmanager
async def socks_proxy():
    hosts = []

    async def pass_on(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        _, methods = await reader.readexactly(2)
        await reader.readexactly(methods)
        writer.write(b"\5\0")
        *_, length = await reader.readexactly(5)
        hosts.append((await reader.readexactly(length)).decode())
        port = int.from_bytes(await reader.readexactly(2))
        answers, requests = await asyncio.open_connection("127.0.0.1", port)
        writer.write(b"\5\0\0\1" + bytes(6))
        await asyncio.gather(pass_on(reader, requests), pass_on(answers, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield SimpleNamespace(port=server.sockets[0].getsockname()[1], hosts=hosts)
    finally:
        server.close()
