"""Other people's servers, which a test starts on a free loopback port."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


def program(name):
    """Its path. Without it the test is skipped, and in CI it fails."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"Install `{name}`.")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            while not _accepts(port):
                assert process.poll() is None, f"{command[0]} did not start."
                time.sleep(0.03)
            yield
        finally:
            process.terminate()


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
