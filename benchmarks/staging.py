"""A real instance on a model whose replies are kept in a file, and a debate from a fixed chat."""

import hashlib
import json
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from unswayed.debates import channel, service, state
from unswayed.debates.resources import NewDebate
from unswayed.instance.instance import Instance
from unswayed.models.calls import Prompt, Reply
from unswayed.models.gateway import Models
from unswayed.orgs.callers import Caller
from unswayed.runs.holder import Holder
from unswayed.settings import Settings

# Nothing else works on a benchmark's runs.
ALONE = Holder("benchmark", lambda _: True)


class Remembering(Models):
    """A stopped benchmark goes on, and after an edit asks only the prompts that changed."""

    def __init__(self, settings: Settings, file: Path) -> None:
        super().__init__(settings)
        file.touch()
        self._file = file
        self._known = dict(map(json.loads, file.read_text().splitlines()))

    async def call(self, model: str, prompt: Prompt, schema: Any = None, **options: Any) -> Reply:
        key = hashlib.sha256(json.dumps([model, asdict(prompt), schema]).encode()).hexdigest()
        if key not in self._known:
            reply = await super().call(model, prompt, schema, **options)
            if reply.error and not reply.ask_again:
                raise SystemExit(reply.error)
            self._known[key] = asdict(reply)
            with self._file.open("a") as file:
                print(json.dumps([key, self._known[key]]), file=file)
        return Reply(**self._known[key])


class _NoJobs:
    """The benchmark drives each run itself."""

    def enqueue(self, *_: object) -> None: ...

    def committed(self, *_: object) -> None: ...


@asynccontextmanager
async def stage(model: str, replies: Path | None = None) -> AsyncIterator[Instance]:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(
            home=Path(home), UNSWAYED_MODEL=model, fast_model=model, database_url=None
        )
        instance = Instance(settings, _NoJobs())
        if replies:
            instance.models = Remembering(settings, replies)
        try:
            yield instance
        finally:
            await instance.aclose()


def staged(owner: Caller, topic: str, briefs: dict[str, str], chat: list[str]) -> state.State:
    """The personas have said `chat` in turn, and the channel is at its cap."""
    personas = [{"name": name, "brief": brief} for name, brief in briefs.items()]
    new = NewDebate(topic=topic, personas=personas, max_messages=len(chat), max_rooms=8, seed=1)
    id = service.start(owner, new).id
    with owner.tenant.write() as tx:
        debate = state.load(tx, id)
        for number, content in enumerate(chat):
            persona = debate.personas[number % len(briefs)]
            channel.post(tx, debate, "say", content, author=persona.name, persona_id=persona.id)
        for persona in debate.personas:
            persona.opening = "Not asked."
        debate.progress.said, debate.progress.opened = len(chat), True
        state.save(tx, debate)
    return debate
