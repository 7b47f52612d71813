"""A bounded wait, since clients give up on a call after about a minute."""

import asyncio
from contextlib import aclosing, suppress
from typing import Annotated

from pydantic import BaseModel, Field

from unswayed.client import AsyncClient
from unswayed.councils.resources import Council
from unswayed.debates.resources import Debate
from unswayed.mcp.calling import Call, client_of
from unswayed.proposals import wording
from unswayed.proposals.resources import Proposal
from unswayed.runs.resources import RunKind, RunState

LONGEST = 50.0
_ENDINGS = (".finished", ".failed", ".cancelled", ".deleted")


class Waited(BaseModel):
    id: str
    kind: RunKind
    done: bool = Field(description="If false, call `wait` again.")
    status: str = Field(description="That of the proposal, debate or council.")
    summary: str = Field(description="Where it stands, and what to do next.")
    proposal: Proposal | None = None
    debate: Debate | None = None
    council: Council | None = None


async def wait(
    call: Call,
    id: Annotated[str, Field(description="A proposal's, debate's or council's id.")],
    seconds: Annotated[float, Field(ge=0, description=f"More than {LONGEST:.0f} is cut.")] = 30,
) -> Waited:
    """Wait a while for a result. While `done` is false, call it again: the work goes on anyway.

    A debate or council is done when it ends. A proposal is done when it is resolved or escalated,
    or when the next move is yours. The result comes with `done`; `seconds: 0` only looks.
    """
    client = client_of(call)
    run = await client.get_run(id)
    waited = await _look(client, run)
    if waited.done or not seconds:
        return waited
    with suppress(TimeoutError):
        async with (
            asyncio.timeout(min(seconds, LONGEST)),
            aclosing(client.events(id, run.last_event)) as events,
        ):
            async for event in events:
                is_ending = event.name in (f"{run.kind}{ending}" for ending in _ENDINGS)
                if is_ending or run.kind == "proposal":
                    waited = await _read(client, run)
                    if waited.done:
                        break
    return waited


async def _look(client: AsyncClient, run: RunState) -> Waited:
    if run.status == "running" and run.kind != "proposal":
        return _still_running(run)
    return await _read(client, run)


async def _read(client: AsyncClient, run: RunState) -> Waited:
    if run.kind == "proposal":
        return _of_proposal(await client.get_proposal(run.id))
    result = await (client.get_debate if run.kind == "debate" else client.get_council)(run.id)
    if result.status == "running":
        return _still_running(run)
    summary = f"The {run.kind} has finished."
    if result.status != "finished":
        cause = result.error if isinstance(result, Council) else result.ended_because
        summary = _stopped(run.id, cause)
    head = {"id": run.id, "kind": run.kind, "done": True, "status": result.status}
    return Waited.model_validate(head | {"summary": summary, run.kind: result})


def _still_running(run: RunState) -> Waited:
    summary = f"The {run.kind} is still running. Call `wait` again."
    return Waited(id=run.id, kind=run.kind, done=False, status="running", summary=summary)


def _of_proposal(proposal: Proposal) -> Waited:
    done, advice = True, ""
    if "vote" in proposal.actions:
        advice = f"Your vote is due: call `submit_opinion` with round {proposal.debate_round}."
    elif proposal.resolution and proposal.run != "running":
        advice = "Only a person can move it on." if proposal.status == "escalated" else ""
    elif proposal.run in ("failed", "cancelled"):
        causes = dict.fromkeys(failure.error for failure in proposal.rounds[-1].failed)
        advice = _stopped(proposal.id, " ".join(causes))
    elif "start_round" in proposal.actions and proposal.run != "running":
        advice = "Read the opinions, then call `start_round` or `escalate`."
    elif proposal.obstacles:
        advice = " ".join(proposal.obstacles)
    else:
        done, advice = False, "Call `wait` again."
    return Waited(
        id=proposal.id,
        kind="proposal",
        done=done,
        status=proposal.status,
        summary=" ".join(
            filter(None, [wording.verdict(proposal), *wording.tallies(proposal), advice])
        ),
        proposal=proposal if done else None,
    )


def _stopped(id: str, cause: str | None) -> str:
    return f"The model work stopped. {cause or ''} `unswayed retry {id}` resumes it."
