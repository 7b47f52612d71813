"""Runs `unswayed` in real processes that start at once.

Each is forked from one that has imported everything, since imports are most of a command's time.
"""

import atexit
import gc
import json
import multiprocessing
import os
import socket
import socketserver
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        __name__,
        "pytest",
        "unswayed.cli",
        "unswayed.server",
        "unswayed.mcp.http",
        "unswayed.models.client",
        "unswayed.models.providers",
        "pydantic_ai.models.openai",
        "openai.resources",
        "psycopg",
    ]
)

# It hands its streams, arguments and variables to a fork, and exits as that did.
_PROGRAM = """#!/bin/sh
exec '{python}' -IS -c '
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as fork:
    fork.connect("{address}")
    socket.send_fds(fork, [b"."], [0, 1, 2])
    fork.sendall(json.dumps([dict(os.environ), sys.argv[1:], os.getcwd()]).encode() + b"\\n")
    sys.exit(int(fork.makefile().read()))
' "$@"
"""


class Fork:
    """As much of `Popen` as the tests' servers use. `prepare` is called before the command."""

    def __init__(self, env, arguments, log, prepare=None):
        arguments = (dict(env), arguments, log, prepare)
        self._process = _forks.Process(target=_run_logged, args=arguments, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def wait(self, seconds):
        self._process.join(seconds)
        assert self.poll() is not None, "It did not stop."
        return self.poll()


@contextmanager
def program():
    """A folder for the `PATH`, whose `unswayed` runs in a fork."""
    with tempfile.TemporaryDirectory() as folder:
        address, script = Path(folder, "socket"), Path(folder, "unswayed")
        script.write_text(_PROGRAM.format(python=sys.executable, address=address))
        script.chmod(0o700)
        with socketserver.ThreadingUnixStreamServer(str(address), _Caller) as server:
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            yield folder
            server.shutdown()


class _Caller(socketserver.BaseRequestHandler):
    def handle(self):
        process = _forks.Process(target=_run_for_caller, args=[self.request], daemon=True)
        process.start()
        process.join()
        self.request.sendall(str(process.exitcode).encode())


def _run_for_caller(caller):
    for number, stream in enumerate(socket.recv_fds(caller, 1, 3)[1]):
        os.dup2(stream, number)
    sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), os.fdopen(1, "w"), os.fdopen(2, "w", 1)
    env, arguments, folder = json.loads(caller.makefile().readline())
    os.chdir(folder)
    _run(env, arguments)


def _run_logged(env, arguments, log, prepare):
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    _run(env, arguments, prepare)


def _run(env, arguments, prepare=None):
    from unswayed.cli import main

    # The collector would walk all that was imported, and so copy every page of it.
    gc.freeze()
    os.environ.clear()
    os.environ.update(env)
    # Or the product could start no process of its own through multiprocessing.
    multiprocessing.current_process().daemon = False
    if prepare:
        prepare()
    sys.argv = ["unswayed", *map(str, arguments)]
    try:
        main()
    finally:
        atexit._run_exitfuncs()  # A fork would leave them out, and lose its last traces.
