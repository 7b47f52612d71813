"""Proposals for the rules' own tests, which need no database, clock or model."""

from datetime import UTC, datetime, timedelta

from tests.proposals.scripts import opinion
from unswayed.orgs.resources import Agent
from unswayed.proposals import voting
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.policy import PolicyChange
from unswayed.proposals.resources import Concern, Finding, Voter
from unswayed.proposals.state import Policy, RoundState, State

START = datetime(2030, 1, 1, tzinfo=UTC)


def at(seconds):
    return START + timedelta(seconds=seconds)


def no_embedding(texts):
    return None


def agent(id, kind="person", role="member"):
    rest = {"active": True, "instance_admin": False, "persona": None, "model": None}
    return Agent(id=id, name=id, kind=kind, role=role, created_at=START, **rest)


def opened(voters=2, text="Move billing to events.", policy=None, **fields):
    return State(
        id="p",
        project_id="default",
        title="Billing",
        created_by="author",
        created_at=START,
        deadline=at(10**6),
        policy=PolicyChange(**policy or {}).applied_to(Policy()),
        voters=[Voter(id=f"v{n}", name=f"Voter {n}", kind="person") for n in range(voters)],
        rounds=[RoundState(number=1, description=text, started_at=START)],
        **fields,
    )


def voted(state, number, vote="approve", second=0, embed=no_embedding, **fields):
    new = NewOpinion(**opinion(number, vote, **fields))
    state = voting.add_opinion(state, at(second), f"v{number}", new)
    return voting.reveal(state, at(second), embed) if voting.is_complete(state) else state


def regrouped(opinions, places):
    """Findings that put each concern in the group that `places` gives it."""
    groups = {}
    raised = [(one.agent_id, text) for one in opinions for text in one.concerns]
    for (author, text), place in zip(raised, places, strict=True):
        groups.setdefault(place, []).append(Concern(agent_id=author, text=text))
    rest = {"severity": "minor", "by_seats": False, "origin": "", "version": ""}
    return [
        Finding(id=f"p-{n}", concerns=own, raised_by={c.agent_id: c.agent_id for c in own}, **rest)
        for n, own in groups.items()
    ]
