"""A proposal's state to and from its rows."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from unswayed.errors import NotFound
from unswayed.orgs import agents
from unswayed.orgs.resources import Agent
from unswayed.proposals.state import State
from unswayed.proposals.tables import flags, inbox, opinions, proposals, rounds
from unswayed.runs import visibility
from unswayed.runs.resources import Ownership
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx

Rows = dict[tuple[Any, ...], dict[str, Any]]

_IN_HEADER = ("project_id", "created_by", "created_at")
_HEADS = sa.select(proposals, *runs.c[_IN_HEADER]).join(runs)


def load(tx: Tx, id: str) -> State:
    if found := load_all(tx, [id]):
        return found[0]
    raise NotFound(f"There is no proposal {id!r}.")


def load_seen(tx: Tx, reader: Agent, id: str) -> State | None:
    found = load_all(tx, [id])
    ownership = found and Ownership(created_by=found[0].created_by, project_id=found[0].project_id)
    return found[0] if ownership and visibility.may_see(tx, reader, ownership) else None


def load_all(tx: Tx, ids: Sequence[str]) -> list[State]:
    """In the order of `ids`, with the same few queries for any number."""
    found = tx.execute(_HEADS.where(proposals.c.id.in_(ids))).mappings()
    heads = {row["id"]: row for row in found}
    their_rounds, their_opinions, their_flags = (
        tx.grouped(sa.select(table).where(table.c.proposal_id.in_(ids)).order_by(by), "proposal_id")
        for table, by in ((rounds, "number"), (opinions, "round"), (flags, "position"))
    )
    roster = agents.by_id(tx, {voter["id"] for row in heads.values() for voter in row["voters"]})

    def state(id: str) -> State:
        places = {voter["id"]: place for place, voter in enumerate(heads[id]["voters"])}
        said = sorted(their_opinions[id], key=lambda opinion: places[opinion["agent_id"]])
        full_rounds = [
            round | {"opinions": [o for o in said if o["round"] == round["number"]]}
            for round in their_rounds[id]
        ]
        state = State.model_validate({**heads[id], "rounds": full_rounds, "flags": their_flags[id]})
        for voter in state.voters:
            if agent := roster.get(voter.id):
                voter.can_vote = agent.active and agent.role != "viewer"
        return state

    return [state(id) for id in ids if id in heads]


def save(tx: Tx, before: State | None, after: State) -> None:
    """Writes only the rows that differ."""
    old = _rows(before) if before else {}
    for table, rows in _rows(after).items():
        known = old.get(table, {})
        for key, row in rows.items():
            if key not in known:
                tx.execute(table.insert(), row)
            elif changed := {name: row[name] for name in row if row[name] != known[key][name]}:
                tx.execute(table.update().where(_is(table, key)).values(changed))
        for key in known.keys() - rows.keys():
            tx.execute(table.delete().where(_is(table, key)))


def _rows(state: State) -> dict[sa.Table, Rows]:
    of = {"proposal_id": state.id}
    head = _columns(state, "rounds", "flags", *_IN_HEADER)
    head["has_open_flags"] = any(not flag.reviewed for flag in state.flags)
    listed = {
        proposals: [head],
        rounds: [_columns(round, "opinions") | of for round in state.rounds],
        opinions: [
            _columns(opinion) | of | {"round": round.number}
            for round in state.rounds
            for opinion in round.opinions
        ],
        flags: [_columns(flag) | of | {"position": n} for n, flag in enumerate(state.flags)],
        inbox: [of | {"agent_id": agent} for agent in state.awaited],
    }
    return {
        table: {tuple(row[column.name] for column in table.primary_key): row for row in rows}
        for table, rows in listed.items()
    }


def _columns(part: BaseModel, *without: str) -> dict[str, Any]:
    times = {name: at for name, at in part if isinstance(at, datetime) and name not in without}
    return part.model_dump(mode="json", exclude=set(without)) | times


def _is(table: sa.Table, key: tuple[Any, ...]) -> sa.ColumnElement[bool]:
    return sa.and_(*(column == value for column, value in zip(table.primary_key, key, strict=True)))
