"""Each seat's progress while a proposal's rounds run."""

import asyncio
import math
import time
from collections import Counter
from contextlib import aclosing, suppress

from unswayed.cli.connecting import resumable
from unswayed.cli.terminal import count, err, plain, tell
from unswayed.client import Client
from unswayed.client.blocking import blocking
from unswayed.client.proposals import AsyncProposals
from unswayed.client.results import Proposal
from unswayed.models import names
from unswayed.models.embedded import speed
from unswayed.store.resources import Event


def watch(client: Client, id: str, after: int = 0) -> Proposal:
    """Prints progress until the proposal has no model work left."""
    with resumable(client, id), err.status("") as status:
        proposal, started = client.get_proposal(id), time.monotonic()
        if proposal.run == "running":
            tell(f"{proposal.title} ({id})", "bold")
            status.update(plain(_activity(proposal)))
        for event in client.follow(id, after) if proposal.run == "running" else ():
            proposal = client.get_proposal(id)
            if line := _line(event, proposal):
                minutes, seconds = divmod(int(time.monotonic() - started), 60)
                tell(f"{minutes:3}:{seconds:02}  {line}")
            status.update(plain(_activity(proposal)))
        return client.get_proposal(id)


def await_result(client: Client, proposal: Proposal, seconds: float) -> Proposal:
    # With no server, nobody else would do the model seats' work.
    if proposal.run == "running" and client.is_local:
        proposal = watch(client, proposal.id)
    if seconds and proposal.status in ("open", "debating"):
        tell(f"Waiting up to {seconds:g} s for the result of {proposal.id}.")
        with resumable(client, proposal.id):
            return blocking(_result)(client, proposal, seconds)
    return proposal


async def _result(client: AsyncProposals, proposal: Proposal, seconds: float) -> Proposal:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), aclosing(client.events(proposal.id)) as events:
            async for event in events:
                if event.name.startswith("proposal."):
                    proposal = await client.get_proposal(proposal.id)
                    if proposal.status in ("resolved", "escalated"):
                        return proposal
    return await client.get_proposal(proposal.id)


def _line(event: Event, proposal: Proposal) -> str | None:
    who = proposal.names.get(event.data.get("agent_id", ""))
    match event.name:
        case "round.started":
            voters = ", ".join(voter.name for voter in proposal.voters)
            estimate = _estimate(proposal, event.data["round"])
            return f"Round {event.data['round']}, sealed: {voters}.{estimate}"
        case "opinion.submitted":
            return f"  {who} has submitted."
        case "seat.failed":
            return f"  {who} failed."
        case "round.revealed":
            return f"Revealed. {event.data['summary']}"
        case "round.examined":
            found = proposal.rounds[event.data["round"] - 1].findings
            verdicts = Counter(one.verdict for one in found if one.examination)
            told = ", ".join(f"{number} {verdict}" for verdict, number in verdicts.items())
            return f"Cross-examined {count(verdicts.total(), 'finding')}: {told}." if told else None
    return None


def _activity(proposal: Proposal) -> str:
    if proposal.waiting_for:
        return f"Waiting for {', '.join(proposal.names[id] for id in proposal.waiting_for)}"
    if proposal.rounds[-1].examining:
        return "Cross-examining the findings"
    if proposal.status == "escalated":
        return "Writing the strongest opposing case"
    return "In the crux room" if proposal.policy.crux else "Briefing the seats"


def _estimate(proposal: Proposal, round: int) -> str:
    seats = sum(names.is_embedded(voter.model or "") for voter in proposal.voters)
    if not seats:
        return ""
    characters = len(proposal.description) + sum(file.characters for file in proposal.files)
    shared = characters // 4 if round == 1 else 150 * len(proposal.voters)
    seconds = speed.estimate(shared + 300 * seats, 130 * seats)
    return f" About {math.ceil(seconds / 60)} min."
