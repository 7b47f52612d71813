from collections.abc import Mapping, Sequence
from typing import Any

from unswayed.catalog.resources import InlinePersona, NewPersona, PersonaChoice
from unswayed.client.calls import PATIENT, given, route
from unswayed.client.proposals import AsyncProposals
from unswayed.client.results import Debate, Proposal
from unswayed.client.runs import Folder
from unswayed.debates.resources import Challenge, DebateCard, Message, Turns


class AsyncDebates(AsyncProposals):
    async def start_debate(
        self,
        topic: str,
        *,
        pack: str | None = None,
        personas: Sequence[PersonaChoice | Mapping[str, Any]] | None = None,
        cast: int | None = None,
        models: Sequence[str] | None = None,
        files: Sequence[str] = (),
        own_files: Mapping[str, Sequence[str]] | None = None,
        repo: Folder | None = None,
        max_messages: int | None = None,
        max_rooms: int | None = None,
        turns: Turns | None = None,
        seed: int | None = None,
        threshold: float | None = None,
        max_cost: float | None = None,
        project: str | None = None,
    ) -> Debate:
        """Returns at once: `follow` it or `wait` for it, then get it again.

        `project`, a name or an id, shares it. With none, it is yours alone. `files` are ids
        that `upload` gave, and `own_files` has those that one persona alone reads, by its name.
        With `cast` it returns once so many personas are written for the topic.
        """
        body = given(
            topic=topic,
            pack=pack,
            personas=personas,
            cast=cast,
            models=models,
            files=files or None,
            own_files=own_files or None,
            snapshot=None if repo is None else (await self.upload_snapshot(repo)).id,
            max_messages=max_messages,
            max_rooms=max_rooms,
            turns=turns,
            seed=seed,
            threshold=threshold,
            max_cost=max_cost,
            project=project,
        )
        return await self._one(Debate, "POST", "/api/debates", body, **PATIENT)

    async def write_cast(
        self, topic: str, count: int = 3, *, files: Sequence[str] = (), model: str | None = None
    ) -> list[InlinePersona]:
        """Personas for a topic, to edit and to give to `start_debate` or `create_pack`."""
        body = given(topic=topic, count=count, files=files, models=model and [model])
        written = await self._send("POST", "/api/casts", body, **PATIENT)
        return [InlinePersona(**one) for one in written.json()]

    async def draft_imitation(
        self, name: str, writings: str, *, model: str | None = None
    ) -> NewPersona:
        """A persona drafted from someone's writings, to edit and to give to `create_persona`."""
        body = given(name=name, writings=writings, model=model)
        return await self._one(NewPersona, "POST", "/api/imitations", body, **PATIENT)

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

    async def get_card(self, id: str) -> DebateCard:
        return await self._one(DebateCard, "GET", route("/api/cards/{}", id))

    async def propose_from(self, /, card: str, title: str | None = None, **terms: Any) -> Proposal:
        """Open a proposal for a card's next test. It takes the terms of `propose`."""
        from unswayed.reports.cards import as_proposal

        own_title, text = as_proposal(await self.get_card(card))
        return await self.propose(title or own_title, text, **terms)

    async def challenge(self, card: str, content: str) -> Challenge:
        """Open a new room on a card. Returns at once: `wait` for its `debate_id`."""
        path = route("/api/cards/{}/challenges", card)
        return await self._one(Challenge, "POST", path, {"content": content})
