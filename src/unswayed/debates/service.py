"""Starting and reading debates, and what people do in them."""

import sqlalchemy as sa

from unswayed.catalog import panels
from unswayed.debates import channel, rooms, tables, terms, views
from unswayed.debates.resources import (
    Challenge,
    Debate,
    DebateSeat,
    Message,
    NewChallenge,
    NewDebate,
    NewMessage,
)
from unswayed.debates.state import Post, Progress, State, load
from unswayed.debates.tables import debates, messages
from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.models import profiles
from unswayed.orgs.allowance import check_models
from unswayed.orgs.callers import Caller
from unswayed.runs import headers
from unswayed.runs import search as search_index
from unswayed.runs import service as runs
from unswayed.settings import Settings, is_program
from unswayed.store.paging import Page, Paging
from unswayed.store.stamps import new_id
from unswayed.store.tenant import Tx


def start(caller: Caller, new: NewDebate) -> Debate:
    caller.must_be_member("start a debate")
    panel, agreed = seat(caller, new)
    personas = [DebateSeat(**one.model_dump()) for one in panel.seats]
    models = [persona.model for persona in personas]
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
            project_id=headers.project_id(tx, new.project),
        )
        row = {
            "id": id,
            "topic": new.topic.strip(),
            "terms": agreed.model_dump(),
            "seats": [persona.model_dump() for persona in personas],
            "progress": Progress().model_dump(),
        }
        tx.execute(debates.insert(), row)
        search_index.begin(tx, id, "debate", new.topic)
        tx.emit("debate.started", id, topic=row["topic"], by=by)
    return get(caller, id)


def seat(caller: Caller, new: NewDebate) -> tuple[panels.Panel, terms.Terms]:
    """Who would sit, and on what terms. It starts nothing."""
    settings = caller.settings.without_programs()
    panel = _panel(caller, settings, new)
    limits = [profiles.of(one.model, settings).limits for one in panel.seats]
    return panel, terms.settle(new, limits, panel.model_for_role(settings.judge, settings.model))


def get(caller: Caller, id: str) -> Debate:
    with caller.tenant.read() as tx:
        runs.find(tx, id, "debate", caller.agent)
        rows = tx.execute(sa.select(debates).where(debates.c.id == id)).mappings().all()
        return views.of(tx, rows)[0]


def listing(caller: Caller, paging: Paging, search: str | None = None) -> Page[Debate]:
    page = paging.of(headers.seen(caller, sa.select(debates)), debates.c.id)
    with caller.tenant.read() as tx:
        rows = tx.execute(headers.found(tx, page, "debate", search)).mappings().all()
        return paging.page(views.of(tx, rows))


def post(caller: Caller, id: str, new: NewMessage) -> Message:
    with caller.tenant.write() as tx:
        run, state = runs.find(tx, id, "debate", caller.agent), load(tx, id)
        caller.must_be_member("post in a debate")
        known = sa.select(messages.c.id).where(messages.c.debate_id == id)
        parent = known.where(messages.c.id == new.reply_to)
        if new.reply_to is not None and not tx.execute(parent).first():
            raise Invalid(f"This debate has no message {new.reply_to!r}.", field="reply_to")
        if run.status != "running":
            raise Conflict("This debate has ended. Challenge one of its cards to reopen it.")
        said = _say(tx, state, caller, new.content, reply_to=new.reply_to)
        runs.wake(tx, id, more_calls=2 * len(state.personas))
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


def _say(tx: Tx, state: State, caller: Caller, content: str, **links: str | None) -> Post:
    agent = caller.agent
    return channel.post(tx, state, "say", content, author=agent.name, agent_id=agent.id, **links)


def _panel(caller: Caller, settings: Settings, new: NewDebate) -> panels.Panel:
    if new.personas is not None:
        _check_count(len(new.personas))
    with caller.tenant.read() as tx:
        panel = panels.assemble(
            tx,
            settings,
            default_pack="debate",
            pack=new.pack,
            personas=new.personas,
            models=new.models,
        ).without_programs()
    if len(panel.seats) < terms.MIN_PERSONAS and new.models:
        raise Invalid(
            "A debate takes two to eight personas; got 1, since each model seats one. "
            "Name a model for each seat. One may be named more than once.",
            field="models",
        )
    _check_count(len(panel.seats))
    if any(is_program(one.model) for one in panel.seats):
        raise Invalid(
            "This panel has only coding agents, and a debate's many short turns would use up their "
            "quota. Add a model behind an API or on Ollama, or hold a council instead.",
            field="models",
        )
    return panel


def _check_count(count: int) -> None:
    if not terms.MIN_PERSONAS <= count <= terms.MAX_PERSONAS:
        raise Invalid(f"A debate takes two to eight personas; got {count}.", field="personas")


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
