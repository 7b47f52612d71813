"""The tools of a voter and of an author. Their docstrings are what an agent reads."""

from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator, Field

from unswayed.api.waiting import LONGEST
from unswayed.mcp import results
from unswayed.mcp.calling import Call, client_of, needs_key
from unswayed.mcp.results import Brief, Inbox, brief
from unswayed.mcp.schemas import without_empty
from unswayed.mcp.sizes import clipped
from unswayed.proposals import findings, wording
from unswayed.proposals.resources import Closed, Severity, Vote
from unswayed.text.fields import Body

Project = Annotated[str | None, Field(description="By name.")]
Ref = Annotated[
    str | None,
    Field(description="The same ref and request give the same proposal. Another withdraws it."),
]
Options = Annotated[
    list[str] | None, Field(max_length=12, description="Makes it a choice among these.")
]
Supersedes = Annotated[str | None, Field(description="The id of the decision that it replaces.")]
Cites = Annotated[
    list[str] | None, Field(max_length=10, description="Ids of decisions for voters to read.")
]


class Concern(Body):
    text: str
    severity: Severity | None = None
    path: str | None = None
    line: int | None = None
    option: str | None = None


async def inbox(
    call: Call,
    limit: Annotated[int, Field(ge=1, le=200)] = 10,
    offset: Annotated[int, Field(ge=0)] = 0,
    seconds: Annotated[float, Field(ge=0, description="To wait while it is empty.")] = 0,
) -> Inbox:
    """List the proposals that wait for you. Each one's `summary` says what is due."""
    found = await client_of(call).inbox(limit=offset + limit + 1, wait=min(seconds, LONGEST))
    return results.inbox(found, limit, offset)


async def get_proposal(call: Call, proposal_id: str) -> Brief:
    """See where a proposal stands. `read` gives its text and its other `parts`.

    Only `resolution: approved` is an approval, and only of the present text.
    """
    return await brief(await client_of(call).get_proposal(proposal_id), title=True)


async def propose(
    call: Call,
    title: str,
    description: Annotated[str, Field(description="The whole text to vote on.")],
    voters: Annotated[
        list[str], Field(min_length=1, max_length=50, description="Agents, by name or id.")
    ],
    options: Options = None,
    supersedes: Supersedes = None,
    cites: Cites = None,
    pack: Annotated[str | None, Field(description="Seats this pack's models too.")] = None,
    project: Project = None,
    ref: Ref = None,
    deadline: Annotated[datetime | None, Field(description="By default in seven days.")] = None,
) -> Brief:
    """Open a proposal for two or more named voters, then `wait` for it. For models, use `review`.

    It resolves when those who did not abstain vote alike, and are at least two and
    a majority. Suspiciously quick or uniform agreement is flagged, and goes to a person.
    """
    proposal = await client_of(call).propose(
        title,
        description,
        voters=voters,
        options=options or (),
        supersedes=supersedes,
        cites=cites or (),
        pack=pack,
        project=project,
        ref=ref,
        deadline=deadline,
    )
    return await brief(proposal, report=False)


async def submit_opinion(
    call: Call,
    proposal_id: str,
    round: Annotated[int, Field(ge=1, description="The `round` whose text you read.")],
    reasoning: Annotated[str, Field(description="Why you vote so, in your own words.")],
    concerns: Annotated[
        list[str | Annotated[Concern, BeforeValidator(without_empty)]],
        Field(max_length=20, description="Distinct, specific risks. A blocker holds an approval."),
    ],
    vote: Vote,
    choice: Annotated[str | None, Field(description="The option that you approve.")] = None,
    conditions: Annotated[
        list[str] | None,
        Field(max_length=20, description="Approve only if? One in `reasoning` holds nothing."),
    ] = None,
    changed_because: Annotated[
        str | None, Field(description="Needed if your vote changed: the argument that moved you.")
    ] = None,
) -> Brief:
    """Cast your sealed vote. It is final for this round.

    Judge alone: nobody sees an opinion until all have voted. Give at least two real concerns even
    when you approve; "none" and "looks good" are flagged. In a later round, change your vote only
    for an argument, and name it. That others disagree is no argument. Then `wait` for the reveal.
    """
    if client_of(call).is_keyless:
        raise needs_key("vote")
    given = [one if isinstance(one, str) else one.model_dump() for one in concerns]
    proposal = await client_of(call).vote(
        proposal_id,
        vote,
        reasoning,
        given,
        choice=choice,
        conditions=conditions or (),
        changed_because=changed_because,
        round=round,
    )
    return await brief(proposal, report=False)


async def answer_finding(call: Call, id: str, state: Closed, note: str) -> str:
    """Close your own finding or condition, and say why. A model's finding is closed by a person, or
    by a new `review` of the mended text under the same `ref`."""
    client = client_of(call)
    answered = await client.answer_finding(id, state, note)
    proposal = await client.get_proposal(findings.proposal_of(id))
    return clipped(wording.answered(answered, proposal), 1000)


async def start_round(
    call: Call,
    proposal_id: str,
    description: Annotated[str | None, Field(description="The whole amended text.")] = None,
    note: Annotated[str | None, Field(description="What changed, for the voters.")] = None,
) -> Brief:
    """After a round without consensus, start the next sealed one, with amended text if need be.

    For the author, a voter or an admin. Everyone votes again. If the policy's last round (the
    third, by default) has no consensus, the proposal goes to a person.
    """
    client = client_of(call)
    if client.is_keyless and (await client.get_proposal(proposal_id)).status == "escalated":
        raise needs_key("act on an escalated proposal, and only a person's key can")
    proposal = await client.start_round(proposal_id, description=description, note=note)
    return await brief(proposal, report=False)


async def escalate(
    call: Call,
    proposal_id: str,
    note: Annotated[str | None, Field(description="What the person should decide.")] = None,
) -> Brief:
    """Hand a proposal to a person, who alone can then approve it, reject it or grant a round.

    It ends the present round. Those who may decide, and are not voters, can then read the votes
    cast so far.
    """
    proposal = await client_of(call).escalate(proposal_id, note)
    return await brief(proposal, report=False)
