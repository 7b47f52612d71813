"""Two servers and two workers under steady work, while a seed decides what goes wrong."""

import asyncio
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx2

from tests.compatibility.sample import everyone
from tests.faults import ledger
from tests.faults.forks import deployment
from tests.proposals.scripts import opinion
from tests.servers import eventually
from tests.standins.openai import Refusal

FREEZE_SECONDS = 4.5


class Storm(ExitStack):
    def __init__(self, seed, env, model, hook):
        super().__init__()
        self.chance, self.hook = random.Random(seed), hook
        self.provider_fails = True
        model.script = self.till = ledger.Till(self._flaky_model)
        self.processes = deployment(self, env)
        self.servers = self.processes[:2]
        self.org = self.servers[0].org()
        self.voters = [self.org.add(f"PM {letter}", "external") for letter in "ABC"]
        target = {"kind": "webhook", "url": hook.url, "on": ["revealed"]}
        self.org.admin.ok("PATCH", "/api/projects/default", notify=[target])
        self.started, self.votes, self.streamed, self.thaws = [], [], [], []
        self._calm, self._over = threading.Event(), threading.Event()
        self._threads = self.enter_context(ThreadPoolExecutor(8))
        self.callback(self._over.set)
        self.callback(self._calm.set)
        self._load = self._threads.submit(self._work, random.Random(seed))
        self.stream = self._threads.submit(self._follow)

    def rage(self, kills, cluster):
        eventually(lambda: len(self.till.paid) > 8)
        faults = [self._kill] * kills + [self._freeze] + [lambda: _restart(cluster)] * bool(cluster)
        self.chance.shuffle(faults)
        for fault in faults:
            time.sleep(self.chance.uniform(0.1, 0.9))
            self.hook.answer = self.chance.choice([204, 503])
            fault()
        self.hook.answer, self.provider_fails = 204, False
        self._calm.set()
        self._load.result()

    def paid(self):
        """Less the calls that a process was in the act of sending when it froze."""
        return [
            call
            for call in self.till.paid
            if not any(call.key == key and 0 <= call.at - at < 1 for key, at in self.thaws)
        ]

    def _victim(self):
        """Most often one that is in the middle of a run."""
        anyone, is_aimed = self.chance.choice(self.processes), self.chance.random() < 0.75
        calling = {call.key for call in self.till.paid if time.time() - call.at < 0.5}
        busy = [one for one in self.processes if one.env["OPENAI_API_KEY"] in calling]
        return busy[0] if busy and is_aimed and anyone not in busy else anyone

    def _kill(self):
        victim = self._victim()
        victim.kill()
        victim.start()

    def _freeze(self):
        victim = self._victim()
        with victim.frozen():
            time.sleep(FREEZE_SECONDS)
            self.thaws.append((victim.env["OPENAI_API_KEY"], time.time()))

    async def _flaky_model(self, request):
        luck = random.Random(f"{len(self.till.paid)} {request.text}").random()
        await asyncio.sleep(luck**3)
        if self.provider_fails and luck < 0.05:
            return Refusal(401 if luck < 0.02 else 503)
        return everyone(request)

    def _post(self, member, server, path, body):
        """The answer, if the write was acknowledged."""
        with suppress(httpx2.TransportError):
            response = member.post(f"{server.url}{path}", json=body, timeout=2)
            assert response.status_code in (201, 503), response.text
            return response.json() if response.is_success else None

    def _work(self, chance):
        kinds = itertools.cycle(["council", "vote", "debate", "proposal", "vote"])
        for number, kind in enumerate(kinds):
            if self._calm.wait(chance.uniform(0.1, 0.6)):
                return
            path, body = ledger.WORK.get(kind, ledger.WORK["proposal"])(f"number {number}")
            if kind == "vote":
                body |= {"pack": None, "required": [voter.id for voter in self.voters]}
            if made := self._post(self.org.admin, chance.choice(self.servers), path, body):
                self.started.append(made["id"])
                if kind == "vote":
                    list(self._threads.map(self._vote, [made["id"]] * 3, range(3)))

    def _vote(self, id, number):
        for server in (self.servers[number % 2], self.servers[1 - number % 2]):
            path, body = f"/api/proposals/{id}/opinions", opinion(number, "reject", round=1)
            if self._post(self.voters[number], server, path, body):
                self.votes.append((id, self.voters[number].id))
                return

    def _follow(self):
        """One reader, who goes to the other server whenever the stream breaks or falls quiet."""
        for server in itertools.cycle(self.servers):
            if self._over.wait(0.05):
                return
            cursor = {"Last-Event-ID": str(self.streamed[-1] if self.streamed else 0)}
            url = f"{server.url}/api/events"
            with (
                suppress(httpx2.TransportError, httpx2.SSEError),
                self.org.admin.sse(url, headers=cursor, timeout=1) as stream,
            ):
                for sent in stream:
                    self.streamed.append(int(sent.id))


def _restart(cluster):
    cluster.crash()
    time.sleep(0.5)
    cluster.start()
