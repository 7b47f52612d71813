"""Servers and workers that start at once and notice a death soon, so that kills are cheap.

They are real processes, forked from one that has imported everything, and they run the command
line. Only their waits are shorter than the product's.
"""

import multiprocessing
import os
import signal
from contextlib import contextmanager
from datetime import timedelta

from tests import servers

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        __name__,
        "unswayed.cli",
        "unswayed.server",
        "unswayed.mcp.http",
        "unswayed.models.line",
        "unswayed.models.providers",
        "pydantic_ai.models.openai",
        "openai.resources",
        "psycopg",
    ]
)


def _run(env, arguments, log, prepare):
    from unswayed.cli import app
    from unswayed.instance import heartbeat, worker
    from unswayed.store import postgres

    os.environ.clear()
    os.environ.update(env)
    with log.open("a") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    heartbeat.BEAT, heartbeat.SILENCE = timedelta(seconds=0.3), timedelta(seconds=2.5)
    postgres.FROZEN_SECONDS, worker.SWEEP_SECONDS = 3, 1
    if prepare:
        prepare()
    app(list(arguments))


class _Child:
    """As much of `Popen` as the tests' processes use."""

    def __init__(self, *arguments):
        self._process = _forks.Process(target=_run, args=arguments, daemon=True)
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


class _Forked:
    def __init__(self, env, prepare=None):
        """`prepare` is called in the new process, before the command."""
        super().__init__(env)
        self.prepare = prepare

    def spawn(self):
        return _Child(dict(self.env), self.arguments, self._log, self.prepare)

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


class Server(_Forked, servers.Server):
    pass


class Worker(_Forked, servers.Process):
    def __init__(self, env, prepare=None):
        super().__init__(env, prepare)
        self.arguments = ("worker",)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


def _soon_busy():
    """Or the servers would keep so light a load to themselves."""
    from unswayed.instance import worker

    worker.BUSY = 1


def deployment(stack, env):
    """Two servers and two workers. Each has a key of its own, which tells whose a call is."""
    return [
        stack.enter_context(kind(env | {"OPENAI_API_KEY": f"process-{number}"}, _soon_busy))
        for number, kind in enumerate((Server, Server, Worker, Worker))
    ]
