"""Servers and workers that notice a death soon, so that kills are cheap.

They are real processes that run the command line. Only their waits are shorter than the product's.
"""

import signal
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from tests import servers
from tests.forks import Fork


def _shorten_waits(prepare):
    from unswayed.instance import heartbeat, worker
    from unswayed.store import postgres

    heartbeat.BEAT, heartbeat.SILENCE = timedelta(seconds=0.3), timedelta(seconds=2.5)
    postgres.FROZEN_SECONDS, worker.SWEEP_SECONDS = 3, 1
    if prepare:
        prepare()


class _Forked:
    def __init__(self, env, prepare=None):
        """`prepare` is called in the new process, before the command."""
        super().__init__(env)
        self.prepare = prepare

    def spawn(self):
        return Fork(self.env, self.arguments, self._log, partial(_shorten_waits, self.prepare))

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


def deployment(stack, env):
    """Two servers and two workers. Each has a key of its own, which tells whose a call is."""
    return [
        stack.enter_context(kind(env | {"OPENAI_API_KEY": f"process-{number}"}))
        for number, kind in enumerate((Server, Server, Worker, Worker))
    ]
