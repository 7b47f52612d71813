"""Real `unswayed` processes, and HTTP clients for those who use them."""

import os
import re
import signal
import tempfile
import time
import uuid
from pathlib import Path
from unittest.mock import patch

import httpx2

from tests import postgres
from tests.forks import Fork
from unswayed.client import Client

MODEL = "openai:scripted"


def environment(home, standin=None, **variables):
    models = {}
    if standin:
        models = {"OPENAI_BASE_URL": standin.url, "OPENAI_API_KEY": "test", "UNSWAYED_MODEL": MODEL}
        # Or the model picker would ask this machine's own Ollama for its list.
        models["OLLAMA_BASE_URL"] = standin.url
    store = {"UNSWAYED_HOME": str(home), "UNSWAYED_DATABASE_URL": postgres.url_for(home)}
    return os.environ | store | models | variables


def eventually(probe, seconds=60):
    """The first true value that `probe` gives."""
    give_up = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.03)
    return value


class Process:
    def __init__(self, env, *arguments):
        self.env, self.arguments = env, arguments
        self._log = Path(tempfile.mkdtemp(prefix="unswayed-")) / "log"
        self._log.touch()

    @property
    def log(self):
        return self._log.read_text()

    def spawn(self):
        return Fork(self.env, self.arguments, self._log)

    def start(self, ready=r"worker is ready"):
        before = len(self.log)
        self.process = self.spawn()

        def greeting():
            assert self.process.poll() is None, self.log
            return re.search(ready, self.log[before:], re.DOTALL)

        return eventually(greeting, 120)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def kill(self):
        self.stop(signal.SIGKILL)


class Server(Process):
    """`unswayed serve`. After `stop` or `kill`, `start` brings it back on the same port."""

    def __init__(self, env):
        super().__init__(env, "serve", "--port", "0")
        self._root = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        greeting = super().start(r"is at (\S+:(\d+)).*?(?:(http\S+token=\S+)|invite owner)\n")
        self.url, port, self.owner_link = greeting.groups()
        self.arguments = ("serve", "--port", port)

    @property
    def root(self):
        """An instance admin in `default`, added as the holder of the data folder would."""
        if self._root is None:
            with patch.dict(os.environ, self.env, clear=True), Client() as holder:
                agent = holder.add_agent(f"root {uuid.uuid4().hex}", "person", instance_admin=True)
            self._root = Member(self.url, agent.model_dump(mode="json"))
        return self._root

    def org(self, **limits):
        """A new organisation, so that tests can share a server."""
        return Org(self, **limits)


class Org:
    def __init__(self, server, **limits):
        self.server, self.id = server, f"org-{uuid.uuid4().hex[:12]}"
        server.root.ok("POST", "/api/orgs", id=self.id, **limits)
        self.admin = self.add("Admin", role="admin")

    def add(self, name, kind="person", **fields):
        path = f"/api/agents?org={self.id}"
        return Member(
            self.server.url, self.server.root.ok("POST", path, name=name, kind=kind, **fields)
        )


class Member(httpx2.Client):
    def __init__(self, url, agent):
        self.id, self.name, self.key = agent["id"], agent["name"], agent["key"]
        headers = {"Authorization": f"Bearer {self.key}"}
        # Loading the certificates would take longer than most tests.
        super().__init__(base_url=url, headers=headers, timeout=60, verify=False)

    def ok(self, method, path, /, **body):
        response = self.request(method, path, json=body if method != "GET" else None)
        assert response.is_success, f"{response.status_code} {response.text}"
        return response.json() if response.content else None

    def settled(self, id):
        """The run, once it has no model work left."""

        def probe():
            run = self.ok("GET", f"/api/runs/{id}")
            return run["status"] != "running" and run

        return eventually(probe)
