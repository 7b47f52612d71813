from collections.abc import Mapping, Sequence
from typing import Any

from unswayed.catalog.resources import PersonaChoice
from unswayed.client.calls import given, route
from unswayed.client.results import Debate
from unswayed.client.runs import AsyncRuns
from unswayed.debates.resources import Challenge, Message, Turns


class AsyncDebates(AsyncRuns):
    async def start_debate(
        self,
        topic: str,
        *,
        pack: str | None = None,
        personas: Sequence[PersonaChoice | Mapping[str, Any]] | None = None,
        models: Sequence[str] | None = None,
        max_messages: int | None = None,
        max_rooms: int | None = None,
        turns: Turns | None = None,
        seed: int | None = None,
        threshold: float | None = None,
        max_cost: float | None = None,
        project: str | None = None,
    ) -> Debate:
        """Returns at once: `follow` it or `wait` for it, then get it again.

        `project`, a name or an id, shares it. With none, it is yours alone.
        """
        body = given(
            topic=topic,
            pack=pack,
            personas=personas,
            models=models,
            max_messages=max_messages,
            max_rooms=max_rooms,
            turns=turns,
            seed=seed,
            threshold=threshold,
            max_cost=max_cost,
            project=project,
        )
        return await self._one(Debate, "POST", "/api/debates", body)

    async def get_debate(self, id: str) -> Debate:
        return await self._one(Debate, "GET", route("/api/debates/{}", id))

    async def list_debates(
        self, *, search: str | None = None, limit: int | None = None
    ) -> list[Debate]:
        """The newest first."""
        return await self._many(Debate, "/api/debates", limit, search=search)

    async def delete_debate(self, id: str) -> None:
        await self._send("DELETE", route("/api/debates/{}", id))

    async def post_message(
        self, debate: str, content: str, *, reply_to: str | None = None
    ) -> Message:
        path = route("/api/debates/{}/messages", debate)
        return await self._one(Message, "POST", path, given(content=content, reply_to=reply_to))

    async def challenge(self, card: str, content: str) -> Challenge:
        """Open a new room on a card. Returns at once: `wait` for its `debate_id`."""
        path = route("/api/cards/{}/challenges", card)
        return await self._one(Challenge, "POST", path, {"content": content})
