"""The tools of a voter and of an author. Their docstrings are what an agent reads."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from unswayed.mcp.calling import Call, client_of, needs_key
from unswayed.proposals.resources import Proposal, Vote

Id = Annotated[str, Field(description="The proposal's id.")]
Project = Annotated[str | None, Field(description="The project whose policy applies, by name.")]
Ref = Annotated[
    str | None,
    Field(description="The same ref and request give the same proposal. Another withdraws it."),
]


async def inbox(call: Call, limit: Annotated[int, Field(ge=1, le=200)] = 10) -> list[Proposal]:
    """List the proposals that wait for you.

    Each one's `actions` say what is due: `vote` (use submit_opinion) or `start_round`. In a later
    round, read its `briefing`: the earlier arguments, with no names and no head count. One with
    `obstacles` is stuck, and they say why. Only a person can `decide`.
    """
    return await client_of(call).inbox(limit=limit)


async def get_proposal(call: Call, proposal_id: Id) -> Proposal:
    """Read a proposal, with its rounds, flags and result.

    Every round is sealed: until all have voted you see who has submitted, your own opinion, and
    nothing more. Only `resolution: approved` is an approval, and only of this `description`.
    """
    return await client_of(call).get_proposal(proposal_id)


async def propose(
    call: Call,
    title: str,
    description: Annotated[str, Field(description="The whole text to vote on.")],
    voters: Annotated[
        list[str], Field(min_length=1, max_length=50, description="Agents, by name or id.")
    ],
    pack: Annotated[str | None, Field(description="Seats this pack's models too.")] = None,
    project: Project = None,
    ref: Ref = None,
    deadline: Annotated[datetime | None, Field(description="By default in seven days.")] = None,
) -> Proposal:
    """Open a proposal for two or more named voters, then `wait` for it. For models, use `review`.

    All must vote. It resolves when those who did not abstain vote alike, and are at least two and
    a majority. Suspiciously quick or uniform agreement is flagged, and goes to a person.
    """
    return await client_of(call).propose(
        title, description, voters=voters, pack=pack, project=project, ref=ref, deadline=deadline
    )


async def submit_opinion(
    call: Call,
    proposal_id: Id,
    round: Annotated[int, Field(ge=1, description="The `debate_round` whose text you read.")],
    reasoning: Annotated[str, Field(description="Why you vote so, in your own words.")],
    concerns: Annotated[
        list[str],
        Field(
            max_length=20,
            description="At least two distinct, specific risks, also when you approve.",
        ),
    ],
    vote: Vote,
    changed_because: Annotated[
        str | None, Field(description="Needed if your vote changed: the argument that moved you.")
    ] = None,
) -> Proposal:
    """Cast your sealed vote. It is final for this round.

    Judge alone: nobody sees an opinion until all have voted. Give at least two real concerns even
    when you approve; "none" and "looks good" are flagged. In a later round, change your vote only
    for an argument, and name it. That others disagree is no argument. Then `wait` for the reveal.
    """
    if client_of(call).is_keyless:
        raise needs_key("vote")
    return await client_of(call).vote(
        proposal_id, vote, reasoning, concerns, changed_because=changed_because, round=round
    )


async def start_round(
    call: Call,
    proposal_id: Id,
    description: Annotated[str | None, Field(description="The whole amended text.")] = None,
    note: Annotated[str | None, Field(description="What changed, for the voters.")] = None,
) -> Proposal:
    """After a round without consensus, start the next sealed one, with amended text if need be.

    For the author, a voter or an admin. Everyone votes again. If the policy's last round (the
    third, by default) has no consensus, the proposal goes to a person.
    """
    client = client_of(call)
    if client.is_keyless and (await client.get_proposal(proposal_id)).status == "escalated":
        raise needs_key("act on an escalated proposal, and only a person's key can")
    return await client.start_round(proposal_id, description=description, note=note)


async def escalate(
    call: Call,
    proposal_id: Id,
    note: Annotated[str | None, Field(description="What the person should decide.")] = None,
) -> Proposal:
    """Hand a proposal to a person, who alone can then approve it, reject it or grant a round.

    It ends the present round. Those who may decide, and are not voters, can then read the votes
    cast so far.
    """
    return await client_of(call).escalate(proposal_id, note)
