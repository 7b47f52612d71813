"""The long-running processes: a server with its worker, or a worker alone."""

import asyncio
import signal
import socket
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import uvicorn

from unswayed import logs, mcp, pages, settings, traces
from unswayed.api.app import create_app
from unswayed.errors import Unavailable
from unswayed.instance.worker import Worker
from unswayed.orgs import first_sign_in

# Longer than a proxy keeps an idle connection. If we closed first, it could send a request
# into the closing connection and answer 502.
KEEP_ALIVE_SECONDS = 620


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        # Uvicorn would raise the signal again before the worker had stopped.
        yield


def serve(host: str, port: int) -> None:
    chosen = settings.load()
    logs.set_up(chosen)
    traces.set_up()
    with _listen(host, port) as listener:
        asyncio.run(_serve(Worker(chosen), host, listener))


def work() -> None:
    chosen = settings.load()
    logs.set_up(chosen)
    traces.set_up()
    asyncio.run(_work(Worker(chosen)))


async def _serve(worker: Worker, host: str, listener: socket.socket) -> None:
    app = create_app(worker.instance)
    stopping = _on_signal(app.state.stopping)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(worker.working())
        await stack.enter_async_context(mcp.serving(app, worker.instance))
        pages.install(app)
        server = _Server(
            # An access log would hold sign-in links and what people search for.
            uvicorn.Config(
                app,
                lifespan="off",
                log_config=None,
                access_log=False,
                timeout_keep_alive=KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=5,
            )
        )
        await asyncio.to_thread(_greet, worker, host, listener.getsockname()[1])
        serving = asyncio.create_task(server.serve([listener]))
        serving.add_done_callback(lambda _: stopping.set())
        await stopping.wait()
        server.should_exit = True
        await serving


async def _work(worker: Worker) -> None:
    stopping = _on_signal(asyncio.Event())
    async with worker.working():
        print("The worker is ready.", flush=True)
        await stopping.wait()


def _on_signal(stopping: asyncio.Event) -> asyncio.Event:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
    return stopping


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    # Connections inherit this. Without it each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greet(worker: Worker, host: str, port: int) -> None:
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{port}"
    worker.instance.address = worker.instance.settings.public_url or address
    if link := first_sign_in.invitation(worker.instance, address):
        way_in = f"Sign in as the owner with this link, which works once:\n  {link.url}"
    else:
        # A command on the data folder cannot know where this server listens.
        where = "" if worker.instance.settings.public_url else f"UNSWAYED_PUBLIC_URL={address} "
        way_in = f"For a new sign-in link, run here:\n  {where}unswayed agent invite owner"
    print(f"Unswayed is at {address}\n{way_in}", flush=True)
