"""Starting and reading debates, and what people do in them."""

import sqlalchemy as sa

from unswayed.debates import (
    answering,
    channel,
    reading,
    rooms,
    seating,
    tables,
    views,
)
from unswayed.debates.resources import (
    Challenge,
    Debate,
    DebateCard,
    Message,
    NewChallenge,
    NewDebate,
    NewMessage,
)
from unswayed.debates.state import Post, Progress, State, load, save
from unswayed.debates.tables import debates
from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.runs import headers, snapshots
from unswayed.runs import search as search_index
from unswayed.runs import service as runs
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


def start(caller: Caller, new: NewDebate) -> Debate:
    """A `cast` must have been written by then: see `casting.start`."""
    caller.must_be_member("start a debate")
    panel, agreed = seating.seat(caller, new)
    personas = seating.with_files(panel, new)
    models, files = [one.model for one in personas], seating.all_files(new)
    with caller.tenant.read() as tx:
        headers.check_files(tx, caller, files)
        snapshots.check(tx, caller, new.snapshot)
        documents = reading.documents(tx, personas, files)
    unstarted = State("", new.topic, agreed, personas, Progress(), [], [])
    seating.must_fit(unstarted, documents, caller.settings)
    check_models(caller, [*models, agreed.judge], max_cost=new.max_cost)
    id, by = new_id(), caller.agent.id
    with caller.tenant.write() as tx:
        max_calls = agreed.most_calls(len(personas))
        runs.create(
            tx,
            id,
            "debate",
            by=by,
            max_calls=max_calls,
            max_cost=new.max_cost,
            models=[*models, agreed.judge],
            project_id=headers.project_id(tx, caller, new.project),
        )
        row = {
            "id": id,
            "topic": new.topic.strip(),
            "terms": agreed.model_dump(),
            "seats": [persona.model_dump() for persona in personas],
            "progress": Progress().model_dump(),
        }
        tx.execute(debates.insert(), row)
        headers.attach(tx, caller, id, files)
        snapshots.attach(tx, caller, id, new.snapshot)
        search_index.begin(tx, id, "debate", new.topic)
        tx.emit("debate.started", id, topic=row["topic"], by=by)
    return get(caller, id)


def get(caller: Caller, id: str) -> Debate:
    with caller.tenant.read() as tx:
        runs.find(tx, id, "debate", caller.agent)
        return views.one(tx, id)


def card(caller: Caller, id: str) -> DebateCard:
    with caller.tenant.read() as tx:
        debate = views.one(tx, _debate_of(tx, caller, id).id)
    return views.card_of(debate, next(one for one in debate.cards if one.id == id))


def listing(caller: Caller, paging: Paging, search: str | None = None) -> Page[Debate]:
    page = paging.of(headers.seen(caller, sa.select(debates)), debates.c.id)
    with caller.tenant.read() as tx:
        rows = tx.execute(headers.found(tx, page, "debate", search)).mappings().all()
        return paging.page(views.of(tx, rows))


def post(caller: Caller, id: str, new: NewMessage) -> Message:
    with caller.tenant.write() as tx:
        run, state = runs.find(tx, id, "debate", caller.agent), load(tx, id)
        caller.must_be_member("post in a debate")
        parent = channel.find(tx, state, new.reply_to) if new.reply_to else None
        if new.reply_to is not None and parent is None:
            raise Invalid(f"This debate has no message {new.reply_to!r}.", field="reply_to")
        if run.status != "running":
            raise Conflict("This debate has ended. Challenge one of its cards to reopen it.")
        if len(state.progress.owed_answers) >= answering.MOST_OWED:
            raise Conflict("Many messages still wait for their answers. Post again after those.")
        said = _say(tx, state, caller, new.content, reply_to=new.reply_to)
        answering.owe(tx, state, said, parent.persona_id if parent else None)
        save(tx, state)
        runs.wake(tx, id, more_calls=4 * state.terms.steps * len(state.personas))
    return Message(**said.model_dump())


def challenge(caller: Caller, card_id: str, new: NewChallenge) -> Challenge:
    with caller.tenant.read() as tx:
        state = _debate_of(tx, caller, card_id)
    caller.must_be_member("challenge a card")
    check_models(caller, [*(persona.model for persona in state.personas), state.terms.judge])
    with caller.tenant.write() as tx:
        state = _debate_of(tx, caller, card_id)
        if rooms.is_open_for(state, state.room_of(card_id).personas):
            raise Conflict(
                "This card's personas are in a room together. Wait for it to end or, "
                "if the debate was stopped, retry the debate first."
            )
        card = channel.card_post(tx, state, card_id)
        said = _say(tx, state, caller, new.content, reply_to=card.id, card_id=card_id)
        room_id = rooms.open_challenge(tx, state, card_id, said)
        _renew_allowance(tx, state)
        after = tx.last_event()
    return Challenge(**said.model_dump(), debate_id=state.id, room_id=room_id, after_event=after)


def _say(
    tx: Tx,
    state: State,
    caller: Caller,
    content: str,
    reply_to: str | None,
    card_id: str | None = None,
) -> Post:
    agent = caller.agent
    return channel.post(
        tx,
        state,
        "say",
        content,
        author=agent.name,
        agent_id=agent.id,
        reply_to=reply_to,
        card_id=card_id,
    )


def _debate_of(tx: Tx, caller: Caller, card_id: str) -> State:
    seen = headers.seen(caller, sa.select(debates.c.id))
    query = seen.join_from(debates, tables.rooms).where(tables.rooms.c.card_id == card_id)
    if id := tx.execute(query).scalar():
        return load(tx, id)
    raise NotFound(f"No debate has a card {card_id!r}.")


def _renew_allowance(tx: Tx, state: State) -> None:
    run = runs.find(tx, state.id)
    if run.status != "running":
        tx.emit("debate.reopened", state.id)
        if (allowed := state.terms.max_cost) is not None:
            renewed = round(runs.charged(tx, state.id) + allowed, 10)
            runs.set_cap(tx, state.id, max(renewed, run.max_cost or 0))
    runs.wake(tx, state.id, more_calls=state.terms.most_calls(len(state.personas)))
