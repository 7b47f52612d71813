"""The track record of the projects that a caller sees."""

from collections import defaultdict
from collections.abc import Collection

import sqlalchemy as sa

from unswayed.orgs.callers import Caller
from unswayed.proposals import cases, projects
from unswayed.proposals.cases import Case
from unswayed.proposals.tables import cases as cases_table
from unswayed.proposals.tables import proposals
from unswayed.runs import visibility
from unswayed.runs.tables import calls, runs
from unswayed.store.tenant import Tx
from unswayed.track_record import tallies
from unswayed.track_record.resources import AgentRecord, ModelRecord, TrackRecord


def get(caller: Caller, project: str | None = None) -> TrackRecord:
    seen = [visibility.seen_by(caller.agent)]
    with caller.tenant.read() as tx:
        if project is not None:
            seen.append(runs.c.project_id == projects.find(tx, caller, project).id)
        found, costs = cases.load(tx, *seen), _costs(tx, seen)
        of_id = projects.by_id(tx, caller, {case.project_id for case in found})
    counted = cases.once_for_each_text(found)
    closed = {origin: how for case in found for origin, how in case.closed.items()}
    raised, voters = defaultdict(set), {}
    for ballot in (ballot for case in found for ballot in case.ballots):
        raised[ballot.who].update(ballot.raised)
        voters[ballot.who] = ballot

    def record(who: str) -> dict[str, object]:
        return dict(tallies.voter(who, counted, raised[who], closed))

    def agent(who: str) -> AgentRecord:
        return AgentRecord.model_validate(record(who) | {"agent_id": who, "name": voters[who].name})

    panels: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in (case for case in counted if case.has_only_seats):
        panels[case.project_id, case.panel].append(case)
    me = caller.agent
    return TrackRecord(
        models=[
            ModelRecord.model_validate(record(who) | {"model": who})
            for who in sorted(voters)
            if voters[who].kind == "model"
        ],
        agents=[agent(who) for who in sorted(voters) if voters[who].kind == "external"],
        me=agent(me.id) if me.kind == "person" and me.id in voters else None,
        panels=[
            tallies.panel(of_id[id], own, [costs[case.id] for case in own if case.id in costs])
            for (id, _), own in sorted(panels.items(), key=lambda item: -len(item[1]))
        ],
    )


def _costs(tx: Tx, seen: Collection[sa.ColumnElement[bool]]) -> dict[str, float | None]:
    """Only of resolved proposals, since what a sealed round costs is sealed too."""
    is_known = sa.func.count() == sa.func.count(calls.c.cost)
    query = (
        sa.select(runs.c.id, sa.case((is_known, sa.func.sum(calls.c.cost))))
        .join_from(cases_table, proposals)
        .join(runs)
        .join(calls)
        .where(proposals.c.status == "resolved", *seen)
    )
    return dict(tx.execute(query.group_by(runs.c.id)).all())
