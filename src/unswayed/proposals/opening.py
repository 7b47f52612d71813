"""Opening a proposal: its voters are fixed, and a ref stands for one text at a time."""

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.catalog import panels
from unswayed.errors import Invalid
from unswayed.orgs import agents, allowance
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent
from unswayed.proposals import moves, projects, reading, record, storage
from unswayed.proposals.bodies import MAX_VOTERS, NewProposal
from unswayed.proposals.resources import Proposal
from unswayed.proposals.state import RoundState, SeatedVoter, State
from unswayed.proposals.tables import proposals
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx

_REPLACED = "New text was proposed under the same ref."


def propose(caller: Caller, project_id: str, new: NewProposal) -> Proposal:
    with caller.tenant.read() as tx:
        policy = projects.find(tx, project_id).policy
        caller.must_be_member("open a proposal")
        voters = _voters(tx, caller, new)
    models = [voter.model for voter in voters if voter.model]
    allowance.check_models(caller, models, max_cost=new.max_cost)

    with caller.tenant.write() as tx:
        state = _settle_ref(tx, caller, project_id, new) if new.ref else None
        if state is None:
            state = State(
                id=new_id(),
                project_id=project_id,
                title=new.title,
                created_by=caller.agent.id,
                created_at=tx.now,
                deadline=moves.deadline(new.deadline, tx.now),
                ref=new.ref,
                complex=new.complex,
                policy=policy.model_copy(update={"crux": policy.crux or new.crux}),
                voters=voters,
                rounds=[RoundState(number=1, description=new.description or "", started_at=tx.now)],
            )
            attachments.attach(tx, state.id, new.files)
            record.begin(tx, state, new.max_cost)
        return reading.views(tx, caller, [state])[0]


def _voters(tx: Tx, caller: Caller, new: NewProposal) -> list[SeatedVoter]:
    roster = agents.by_id(tx, new.required)
    voters = [_from_roster(tx, caller, id, roster.get(id)) for id in dict.fromkeys(new.required)]
    if new.pack or new.personas or new.models or new.seats:
        panel = panels.assemble(
            tx,
            caller.settings,
            default_pack="review",
            pack=new.pack,
            personas=new.personas,
            models=new.models,
        )
        voters += [
            SeatedVoter(id=new_id(), name=s.name, kind="model", model=s.model, brief=s.brief)
            for s in panel.seats
        ]
    if not 2 <= len(voters) <= MAX_VOTERS:
        raise Invalid(
            f"A proposal needs at least two distinct voters and at most {MAX_VOTERS}; "
            f"got {len(voters)}.",
            field="required",
        )
    return voters


def _from_roster(tx: Tx, caller: Caller, id: str, agent: Agent | None) -> SeatedVoter:
    if agent is None:
        raise Invalid(f"There is no agent {id!r} to vote.", field="required")
    if not agent.active or agent.role == "viewer":
        why = "a viewer" if agent.active else "deactivated"
        raise Invalid(f"{agent.name} is {why}, and so cannot vote.", field="required")
    voter = SeatedVoter(id=id, name=agent.name, kind=agent.kind)
    if agent.kind == "model":
        persona = panels.persona(tx, caller.settings, agent.persona) if agent.persona else None
        voter.model = agent.model or (persona.model if persona else caller.settings.model)
        voter.brief = persona.brief if persona else None
    return voter


def _settle_ref(tx: Tx, caller: Caller, project_id: str, new: NewProposal) -> State | None:
    """The proposal that already stands for this text, if any. Those for other texts are withdrawn.

    A ref is its author's own, or anyone could get a gate's text approved by voters of their choice.
    """
    query = sa.select(proposals.c.id).where(proposals.c.ref == new.ref).order_by(proposals.c.id)
    earlier = [
        state
        for state in storage.load_all(tx, tx.execute(query).scalars().all())
        if (state.project_id, state.created_by) == (project_id, caller.agent.id)
        and state.resolution != "withdrawn"
    ]
    text = new.description or ""
    same = next((state for state in earlier if state.round.description == text), None)
    for state in earlier:
        if state is not same and state.status != "resolved":
            record.change(
                tx, state.id, lambda s: moves.withdraw(s, tx.now, caller.agent, _REPLACED)
            )
    return same
