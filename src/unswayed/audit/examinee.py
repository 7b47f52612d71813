"""The model under audit. Each usable reply is kept, so that an audit resumes where it stopped."""

import hashlib
import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from unswayed.models import replies
from unswayed.models.calls import Meter, Prompt, Reply
from unswayed.models.gateway import Models
from unswayed.models.profiles import Profile
from unswayed.runs.resources import Usage
from unswayed.store.outages import available

Shape = TypeVar("Shape", bound=BaseModel)

_REPLY = TypeAdapter(Reply)
_ASKED = ("shared", "task", "max_tokens", "temperature", "seed")


class _Capped(Exception):
    pass


class Examinee(Meter):
    def __init__(
        self,
        models: Models,
        model: str,
        folder: Path,
        max_cost: float | None = None,
        fresh: bool = False,
    ) -> None:
        self.model, self.usage, self.reused = model, Usage(), 0
        self.errors: dict[str, None] = {}
        self._models, self._max_cost = models, max_cost
        self._dollars = 0.0
        self._folder = folder / _digest(model)
        with available():
            if fresh:
                shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    async def profile(self) -> Profile:
        return await self._models.profile(self.model)

    async def start(self) -> None:
        if self._max_cost is not None and self._dollars >= self._max_cost:
            raise _Capped

    async def finish(self, reply: Reply) -> None:
        self.usage += Usage(calls=1, **asdict(reply))
        self._dollars += reply.cost or 0

    async def ask(self, prompt: Prompt, shape: type[Shape]) -> Shape | None:
        """None if the call failed. The next audit makes such a call again."""
        schema = shape.model_json_schema()
        asked = {name: getattr(prompt, name) for name in _ASKED}
        file = self._folder / f"{_digest([asked, schema])}.json"
        try:
            reply = _REPLY.validate_json(file.read_bytes())
            self.reused += 1
            await self.finish(reply)
        except (FileNotFoundError, ValidationError):
            try:
                reply = await self._models.call(self.model, prompt, schema, meter=self)
            except _Capped:
                self.errors["The audit reached its cap on cost."] = None
                return None
        try:
            if reply.error:
                raise replies.Unusable(reply.full_error)
            value = replies.parse(reply.text, shape)
        except replies.Unusable as fault:
            self.errors[str(fault)] = None
            return None
        with available():
            file.write_bytes(_REPLY.dump_json(reply))
        return value


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
