from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from unswayed.client.calls import given, route
from unswayed.client.results import Proposal
from unswayed.client.runs import AsyncRuns
from unswayed.errors import Invalid, NotFound
from unswayed.proposals.resources import Closed, Finding, Flag, Project, Ruling, Status, Vote
from unswayed.text.kinds import TextKind


class AsyncProposals(AsyncRuns):
    async def list_projects(self) -> list[Project]:
        return await self._many(Project, "/api/projects")

    async def add_project(
        self,
        name: str,
        *,
        policy: Mapping[str, Any] | None = None,
        notify: Sequence[Mapping[str, Any]] | None = None,
        private: bool | None = None,
        members: Sequence[str] | None = None,
    ) -> Project:
        body = given(name=name, policy=policy, notify=notify, private=private, members=members)
        return await self._one(Project, "POST", "/api/projects", body)

    async def change_project(
        self,
        project: str,
        *,
        name: str | None = None,
        policy: Mapping[str, Any] | None = None,
        notify: Sequence[Mapping[str, Any]] | None = None,
        private: bool | None = None,
        members: Sequence[str] | None = None,
    ) -> Project:
        """For admins. What is left out, of the policy too, stays as it is."""
        body = given(name=name, policy=policy, notify=notify, private=private, members=members)
        return await self._one(Project, "PATCH", route("/api/projects/{}", project), body)

    async def join_project(self, project: str) -> Project:
        """For admins. The private project's members will see it."""
        return await self._one(Project, "POST", route("/api/projects/{}/join", project))

    async def delete_project(self, project: str) -> None:
        await self._send("DELETE", route("/api/projects/{}", project))

    async def propose(
        self,
        title: str,
        description: str = "",
        *,
        options: Sequence[str] = (),
        supersedes: str | None = None,
        cites: Sequence[str] = (),
        voters: Sequence[str] = (),
        pack: str | None = None,
        personas: Sequence[str | Mapping[str, Any]] | None = None,
        models: Sequence[str] | None = None,
        files: Sequence[str] = (),
        snapshot: str | None = None,
        rules: Sequence[str] = (),
        skipped: Sequence[Mapping[str, str]] = (),
        project: str | None = None,
        ref: str | None = None,
        crux: bool = False,
        complex: bool = False,
        max_rounds: int | None = None,
        quorum: int | None = None,
        deadline: datetime | None = None,
        max_cost: float | None = None,
        advisory: bool = False,
        text_kind: TextKind | None = None,
    ) -> Proposal:
        """Open a proposal. `voters` and `project` are names or ids, and `files` are from `upload`.

        With no voters and no seats named, the default panel of model seats votes.
        """
        body = given(
            title=title,
            description=description,
            text_kind=text_kind,
            options=options or None,
            supersedes=supersedes,
            cites=cites or None,
            required=voters,
            seats=not voters,
            pack=pack,
            personas=personas,
            models=models,
            files=files,
            snapshot=snapshot,
            rules=rules or None,
            skipped=skipped or None,
            ref=ref,
            crux=crux,
            complex=complex,
            max_rounds=max_rounds,
            quorum=quorum,
            deadline=deadline,
            max_cost=max_cost,
            advisory=advisory or None,
        )
        path = route("/api/projects/{}/proposals", project or "default")
        try:
            return await self._one(Proposal, "POST", path, body)
        except Invalid as error:
            # Over HTTP a voter is part of the body. Here it is a name, as a project is.
            if error.detail.startswith("There is no agent"):
                raise NotFound(error.detail, field=error.field) from None
            raise

    async def get_proposal(self, id: str) -> Proposal:
        return await self._one(Proposal, "GET", route("/api/proposals/{}", id))

    async def list_proposals(
        self,
        *,
        status: Status | None = None,
        project: str | None = None,
        search: str | None = None,
        limit: int | None = None,
    ) -> list[Proposal]:
        """The newest first."""
        path = route("/api/projects/{}/proposals", project) if project else "/api/proposals"
        return await self._many(Proposal, path, limit, status=status, search=search)

    async def inbox(self, *, limit: int | None = None, wait: float = 0) -> list[Proposal]:
        """What waits for me. See each one's `actions`, and its `obstacles` if it is stuck.

        While it is empty, this waits for up to `wait` seconds, and 50 at most.
        """
        return await self._many(Proposal, "/api/inbox", limit, wait=wait or None)

    async def escalations(self, *, limit: int | None = None) -> list[Proposal]:
        return await self._many(Proposal, "/api/escalations", limit)

    async def vote(
        self,
        proposal: Proposal | str,
        vote: Vote,
        reasoning: str,
        concerns: Sequence[str | Mapping[str, Any]],
        *,
        choice: str | None = None,
        conditions: Sequence[str] = (),
        changed_because: str | None = None,
        round: int | None = None,
    ) -> Proposal:
        """Give the proposal that you read, or its id with the `round` that you read."""
        id, round = _as_read(proposal, round)
        body = given(
            vote=vote,
            reasoning=reasoning,
            concerns=concerns,
            choice=choice,
            conditions=conditions or None,
            changed_because=changed_because,
            round=round,
        )
        return await self._move(id, "opinions", body)

    async def start_round(
        self,
        id: str,
        *,
        description: str | None = None,
        note: str | None = None,
        deadline: datetime | None = None,
        text_kind: TextKind | None = None,
    ) -> Proposal:
        """Start the next round or, while the proposal is escalated, grant one."""
        body = given(description=description, text_kind=text_kind, note=note, deadline=deadline)
        return await self._move(id, "rounds", body)

    async def extend(self, id: str, deadline: datetime, note: str | None = None) -> Proposal:
        return await self._move(id, "deadline", given(deadline=deadline, note=note))

    async def remind(self, id: str) -> Proposal:
        return await self._move(id, "reminders", {})

    async def escalate(self, id: str, note: str | None = None) -> Proposal:
        return await self._move(id, "escalate", given(note=note))

    async def withdraw(self, id: str, note: str | None = None) -> Proposal:
        return await self._move(id, "withdraw", given(note=note))

    async def decide(
        self,
        id: Proposal | str,
        resolution: Ruling,
        note: str,
        *,
        choice: str | None = None,
        round: int | None = None,
    ) -> Proposal:
        """Give the proposal that you read, or its id with the `round` that you read."""
        id, round = _as_read(id, round)
        body = given(resolution=resolution, note=note, choice=choice, round=round)
        return await self._move(id, "decision", body)

    async def review_flag(self, id: str, note: str, *, false_alarm: bool = False) -> Flag:
        body = given(note=note, false_alarm=false_alarm)
        return await self._one(Flag, "POST", route("/api/flags/{}/review", id), body)

    async def answer_finding(self, id: str, state: Closed, note: str) -> Finding:
        body = given(state=state, note=note)
        return await self._one(Finding, "POST", route("/api/findings/{}/answer", id), body)

    async def delete_proposal(self, id: str) -> None:
        await self._send("DELETE", route("/api/proposals/{}", id))

    async def _move(self, id: str, move: str, body: dict[str, Any]) -> Proposal:
        return await self._one(Proposal, "POST", route("/api/proposals/{}/{}", id, move), body)


def _as_read(proposal: Proposal | str, round: int | None) -> tuple[str, int | None]:
    """The id and the round that was read. Looking a round up would vouch for an unread text."""
    if isinstance(proposal, str):
        return proposal, round
    return proposal.id, round or proposal.debate_round
