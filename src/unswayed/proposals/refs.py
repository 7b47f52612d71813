"""A ref stands for one request at a time: a text, what goes with it, and who is asked."""

from collections import Counter
from collections.abc import Sequence

import sqlalchemy as sa

from unswayed.attachments import service as attachments
from unswayed.attachments.tables import files
from unswayed.orgs.resources import Agent
from unswayed.proposals import memory, moves, record, storage
from unswayed.proposals.resources import OtherAttempt
from unswayed.proposals.state import State
from unswayed.proposals.tables import proposals
from unswayed.runs.service import states
from unswayed.runs.tables import runs
from unswayed.store.tenant import Tx


def settle(
    tx: Tx, author: Agent, asked: State, file_ids: Sequence[str], snapshot: str | None
) -> State:
    """Gives the proposal that stands for this request, or else `asked`, and withdraws the rest.

    A ref is its author's own, or anyone could get a gate's text approved by voters of their choice.
    """
    earlier = storage.load_all(tx, ids_under(tx, asked))
    text, request = asked.round.description, _request(tx, asked, file_ids, snapshot)
    alike = [state for state in earlier if _has_put(state, asked)]
    attached = attachments.of(tx, [state.id for state in alike])
    headers = states(tx, [state.id for state in alike])
    differences = {}
    for state in alike:
        theirs = _request(
            tx, state, [file.id for file in attached[state.id]], headers[state.id].snapshot_id
        )
        differences[state.id] = [part for part in request if request[part] != theirs[part]]
    standing = (s for s in alike if s.resolution != "withdrawn" and s.round.description == text)
    same = next((state for state in standing if not differences[state.id]), None)

    others = []
    for state in (state for state in earlier if state is not same):
        differs_in = differences.get(state.id)
        if state.status != "resolved":
            state = _withdraw(tx, author, state.id, differs_in)
        if differs_in is None:
            continue
        opposed = _was_opposed(state, text)
        if opposed or differs_in:
            others.append(
                OtherAttempt(
                    id=state.id, resolution=state.resolution, opposed=opposed, differs_in=differs_in
                )
            )
    update = {"other_attempts": others, "advisory": asked.advisory}
    if same:
        return record.change(tx, same.id, lambda state: state.model_copy(update=update))
    if earlier:
        asked.round.carried = memory.inherited(earlier[-1], asked)
    return asked.model_copy(update=update)


def ids_under(tx: Tx, state: State) -> Sequence[str]:
    """Of its author's proposals under its ref, the oldest first."""
    query = (
        sa.select(proposals.c.id)
        .join(runs)
        .where(
            proposals.c.ref == state.ref,
            runs.c.project_id == state.project_id,
            runs.c.created_by == state.created_by,
        )
    )
    return tx.execute(query.order_by(proposals.c.id)).scalars().all() if state.ref else []


def _has_put(state: State, asked: State) -> bool:
    """Whether any of its rounds voted on the text. With no text, the title is the text."""
    text = asked.round.description
    has_text = any(round.description == text for round in state.rounds)
    return has_text and (bool(text.strip()) or state.title == asked.title)


def _request(
    tx: Tx, state: State, file_ids: Sequence[str], snapshot: str | None
) -> dict[str, object]:
    """What a result depends on besides the text, under the names that a reader is told."""
    query = sa.select(files.c.id, files.c.name, files.c.text).where(files.c.id.in_(file_ids))
    context = {id: (name, text) for id, name, text in tx.execute(query)}
    # A seat from a pack gets a new id each time, so it is known by its name and brief.
    seats = Counter((seat.name, seat.brief) for seat in state.seats)
    return {
        "title": state.title,
        "voters": ({voter.id for voter in state.voters if voter.kind != "model"}, seats),
        "models": {(seat.name, seat.model) for seat in state.seats},
        "context": Counter(context.get(id) for id in set(file_ids)),
        "repository": snapshot,
        "rules": Counter(context.get(id) for id in set(state.rules)),
        "crux setting": state.policy.crux,
        "complexity": state.complex,
        "options": set(state.options),
        "superseded decision": state.supersedes,
        "cited decisions": set(state.cites),
        "rounds": state.policy.max_rounds,
        "quorum": state.policy.quorum,
    }


def _was_opposed(state: State, text: str) -> bool:
    if state.round.description == text and state.resolution in ("approved", "rejected"):
        return state.resolution == "rejected"
    # A voter's last word on the text counts, also from a round that was cut short.
    last_votes = {
        opinion.agent_id: opinion.vote
        for round in state.rounds
        if round.description == text
        for opinion in round.opinions
    }
    return "reject" in last_votes.values()


def _withdraw(tx: Tx, author: Agent, id: str, differs_in: list[str] | None) -> State:
    note = "New text was proposed under the same ref."
    if differs_in:
        note = (
            f"It was proposed again under the same ref, with a change of {', '.join(differs_in)}."
        )
    return record.change(tx, id, lambda state: moves.withdraw(state, tx.now, author, note))
