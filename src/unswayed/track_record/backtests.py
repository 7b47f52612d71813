"""A panel's blind vote on a past case. It is a proposal that no list, queue or seat hears of."""

import sqlalchemy as sa

from unswayed.orgs import allowance
from unswayed.orgs.callers import Caller
from unswayed.proposals import cases, moves, opening, projects, reading, record, service, skipping
from unswayed.proposals.bodies import NewOutcome, NewProposal
from unswayed.proposals.resources import Outcome, Proposal
from unswayed.proposals.state import RoundState, State
from unswayed.proposals.tables import proposals
from unswayed.runs import service as runs
from unswayed.runs.resources import Retry
from unswayed.runs.tables import runs as runs_table
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx
from unswayed.text.kinds import kind_of
from unswayed.text.titles import title_of
from unswayed.track_record.bodies import NewBacktest


def start(caller: Caller, project: str, new: NewBacktest) -> Proposal:
    """The same text for the same panel gives the same backtest, which goes on if it had stopped."""
    with caller.tenant.read() as tx:
        state = _state(tx, caller, project, new)
        id = _earlier(tx, state)
    if id is None:
        models = [seat.model for seat in state.seats if seat.model]
        allowance.check_models(caller, models, max_cost=new.max_cost)
        with caller.tenant.write() as tx:
            if (id := _earlier(tx, state)) is None:
                id = state.id = new_id()
                record.begin(tx, state, new.max_cost)
                return reading.views(tx, caller, [state], ())[0]
    with caller.tenant.read() as tx:
        has_work, spent = runs.find(tx, id).has_work_left, runs.charged(tx, id)
    if has_work:
        runs.retry(
            caller, id, Retry(max_cost=None if new.max_cost is None else spent + new.max_cost)
        )
    found, case = reading.get(caller, id), new.case
    if found.outcome and found.outcome.stance != state.outcomes[0].stance and not has_work:
        corrected = NewOutcome(resolution=case.outcome, choice=case.choice)
        return service.report_outcome(caller, id, corrected)
    return found


def _state(tx: Tx, caller: Caller, name: str, new: NewBacktest) -> State:
    project, case, kind = projects.find(tx, caller, name), new.case, kind_of(new.case.text)
    caller.must_be_admin("run a backtest, which can change what the project's policy lets pass")
    title = case.title or title_of(case.text)
    asked = NewProposal(
        title=title, seats=True, pack=new.pack, personas=new.personas, models=new.models
    )
    voters = opening.voters(tx, caller, asked, kind, project.policy, only_seats=True)
    known = {"resolution": case.outcome, "choice": case.choice, "source": "backtest"}
    skipped = skipping.skipped(case.text, kind, [], by_seats=True)
    state = State(
        id="",
        project_id=project.id,
        title=title,
        created_by=caller.agent.id,
        created_at=tx.now,
        deadline=tx.now + moves.LONGEST_DEADLINE,
        policy=project.policy.model_copy(update={"quorum": None, "max_rounds": 1, "crux": False}),
        voters=voters,
        options=case.options,
        outcomes=[Outcome.model_validate(known | {"by": caller.agent.id, "at": tx.now})],
        rounds=[
            RoundState(
                number=1, description=case.text, text_kind=kind, skipped=skipped, started_at=tx.now
            )
        ],
    )
    state.backtest = f"{cases.panel_of(state)}/{cases.text_of(state)}"
    return state


def _earlier(tx: Tx, state: State) -> str | None:
    same = (
        sa.select(proposals.c.id)
        .join(runs_table)
        .where(
            proposals.c.backtest == state.backtest,
            runs_table.c.project_id == state.project_id,
            proposals.c.resolution.is_distinct_from("withdrawn"),
        )
    )
    return tx.execute(same).scalar()
