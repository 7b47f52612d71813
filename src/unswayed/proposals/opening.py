"""Opening a proposal: its voters are fixed."""

from itertools import cycle

from unswayed.attachments import service as attachments
from unswayed.catalog import panels
from unswayed.errors import Forbidden, Invalid
from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.orgs.key_holders import key_holders
from unswayed.orgs.resources import Agent
from unswayed.proposals import (
    membership,
    moves,
    projects,
    reading,
    record,
    refs,
    related,
    roster,
    skipping,
    superseding,
)
from unswayed.proposals.bodies import NewProposal
from unswayed.proposals.policy import MAX_VOTERS, Policy
from unswayed.proposals.resources import Proposal, Skipped, Voter
from unswayed.proposals.state import RoundState, State
from unswayed.runs import headers, snapshots
from unswayed.runs import service as runs
from unswayed.store.stamps import new_id, now
from unswayed.store.tenant import Tx
from unswayed.text.embeddings import embed
from unswayed.text.kinds import TextKind, kind_of
from unswayed.text.unread import notices

_AS_ASKED = {"title", "ref", "advisory", "complex", "options", "supersedes", "rules"}


def propose(caller: Caller, project_name: str, new: NewProposal) -> Proposal:
    text = new.description or ""
    kind = new.text_kind or kind_of(text)
    files = [*new.files, *new.rules]
    with caller.tenant.read() as tx:
        project = projects.find(tx, caller, project_name)
        caller.must_be_member("open a proposal")
        policy = _policy(caller, project.policy, new)
        seated = voters(tx, caller, new, kind, policy)
        membership.check_voters(project, seated)
        related.check_cited(tx, caller.agent, new.cites, project.id)
        headers.check_files(tx, caller, files)
        snapshots.check(tx, caller, new.snapshot)
        context = attachments.uploaded(tx, files)
    unread = notices([("the proposal", text), *((file.name, file.text) for file in context)])
    models = [voter.model for voter in seated if voter.model]
    named = [Skipped(**one.model_dump()) for one in new.skipped]
    skipped = skipping.skipped(text, kind, named, by_seats=bool(models))
    refusal = None
    try:
        allowance.check_models(caller, models, max_cost=new.max_cost)
    except Forbidden as error:
        refusal = error  # A spent budget bars new work, but not a result that the ref has.

    asked = State(
        id=new_id(),
        project_id=project.id,
        created_by=caller.agent.id,
        created_at=(opened := now()),
        deadline=opened,
        policy=policy,
        voters=seated,
        cites=list(dict.fromkeys(new.cites)),
        rounds=[
            RoundState(
                number=1,
                description=text,
                text_kind=kind,
                notices=unread,
                skipped=skipped,
                started_at=opened,
            )
        ],
        **new.model_dump(include=_AS_ASKED),
    )
    with caller.tenant.read() as tx:
        candidates = related.candidates(tx, asked)
    asked.related = related.closest(asked, candidates, embed)

    holders = key_holders(caller)
    with caller.tenant.write() as tx:
        # Under the lock, so that ids rise in the order of the commits.
        asked.id, asked.created_at, asked.round.started_at = new_id(), tx.now, tx.now
        state = refs.settle(tx, caller.agent, asked, files, new.snapshot) if new.ref else asked
        if state.id == asked.id:
            if refusal:
                raise refusal
            if new.supersedes:
                superseding.check(tx, caller.agent, new.supersedes, project.id)
            state.deadline = moves.deadline(new.deadline, tx.now)
            headers.attach(tx, caller, state.id, files)
            record.begin(tx, state, new.max_cost)
            snapshots.attach(tx, caller, state.id, new.snapshot)
        else:
            runs.set_cap(tx, state.id, new.max_cost)
            if runs.find(tx, state.id).status == "running":
                # The command that started it may have been killed.
                runs.wake(tx, state.id)
        return reading.views(tx, caller, [state], holders)[0]


def _policy(caller: Caller, policy: Policy, new: NewProposal) -> Policy:
    """Anyone may ask for a crux room, since it makes nothing easier to pass."""
    own = new.model_dump(include={"max_rounds", "quorum"}, exclude_none=True)
    if own:
        caller.must_be_admin("set a proposal's rounds or quorum, which are the project's policy")
    return policy.model_copy(update=own | {"crux": policy.crux or new.crux})


def seat(
    tx: Tx, caller: Caller, new: NewProposal, kind: TextKind, policy: Policy
) -> tuple[list[Voter], list[str]]:
    """The voters, and the names of the personas that get no seat. It starts nothing."""
    named = (_as_voter(tx, caller, one) for one in roster.voters(tx, policy, new.required))
    voters = list({voter.id: voter for voter in named}.values())
    vacant = [voter for voter in voters if voter.kind == "model" and not voter.model]
    for voter, model in zip(vacant, cycle(caller.settings.models)):
        voter.model = model
    if not (new.pack or new.personas or new.models or new.seats):
        return voters, []
    panel = panels.assemble(
        tx,
        caller.settings,
        default_pack="code_review" if kind == "diff" else "review",
        pack=new.pack,
        personas=new.personas,
        models=new.models,
    )
    seats = [Voter(**one.model_dump() | {"id": new_id()}, kind="model") for one in panel.seats]
    return voters + seats, panel.left_out


def voters(
    tx: Tx,
    caller: Caller,
    new: NewProposal,
    kind: TextKind,
    policy: Policy,
    *,
    only_seats: bool = False,
) -> list[Voter]:
    found = [one for one in seat(tx, caller, new, kind, policy)[0] if one.model or not only_seats]
    if not 2 <= len(found) <= MAX_VOTERS:
        raise Invalid(
            f"A proposal needs at least two distinct voters and at most {MAX_VOTERS}; "
            f"got {len(found)}.",
            field="required",
        )
    return found


def _as_voter(tx: Tx, caller: Caller, agent: Agent) -> Voter:
    voter = Voter(
        id=agent.id, name=agent.name, kind=agent.kind, persona=agent.persona, model=agent.model
    )
    if agent.persona:
        played = panels.persona(tx, caller.settings, agent.persona)
        voter.brief, voter.model = played.brief, voter.model or played.model
    return voter
