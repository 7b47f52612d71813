"""One call writes the conclusion, once the talk is over. Its writer never speaks in the channel."""

from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field, JsonValue, create_model

from unswayed.crux.evidence import with_quote
from unswayed.debates import channel, conclusion, views
from unswayed.debates.conclusion import Draft
from unswayed.debates.resources import Debate
from unswayed.debates.state import Post, State
from unswayed.debates.tables import debates, messages
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts import fitting
from unswayed.prompts.builder import build
from unswayed.runs import search
from unswayed.runs.run import Incomplete, Run
from unswayed.store.tenant import Tx

# So that the call's size does not grow with a long debate. Every card is read all the same.
MOST_MESSAGES = 120


async def write(run: Run, state: State) -> None:
    debate, posts = await run.read(lambda tx: _load(tx, run.id))
    is_current = debate.conclusion and posts and debate.conclusion.last_message == posts[-1].id
    if is_current or not any(post.persona_id for post in posts):
        return
    profiles = [await run.models.profile(one.model) for one in state.working or state.personas]
    profile = max(profiles, key=lambda one: one.limits.writes_diagnosis)
    prompt, read = _prompt(profile, debate, posts)
    shape = _shape(profile, [post.label for post in read])
    answer = await run.ask(f"conclusion/{posts[-1].number}", profile.model, prompt, shape)
    if answer.value is None:
        raise Incomplete(f"No conclusion was written. {answer.full_error}")
    draft, by_label = Draft(**answer.value.model_dump()), {post.label: post for post in read}
    written = conclusion.checked(draft, debate, by_label, profile.model)

    def save(tx: Tx) -> None:
        this = debates.update().where(debates.c.id == run.id)
        tx.execute(this.values(conclusion=written.model_dump()))
        points = (*written.agreed, *written.open, *written.moved, *written.next_tests)
        search.add(tx, run.id, [point.text for point in points])
        tx.emit("debate.concluded", run.id)

    await run.write(save)


def _load(tx: Tx, id: str) -> tuple[Debate, list[Post]]:
    said = sa.select(messages).where(messages.c.debate_id == id, messages.c.kind != "notice")
    rows = tx.execute(said.order_by(messages.c.number)).mappings()
    return views.one(tx, id), [Post(**row) for row in rows]


def _prompt(profile: Profile, debate: Debate, posts: list[Post]) -> tuple[Prompt, list[Post]]:
    """What does not fit goes in this order: the rooms' lines, then the oldest messages."""
    names = {persona.id: persona.name for persona in debate.personas}
    labels = {post.card_id: post.label for post in posts if post.kind == "card"}
    rooms = {
        labels[card.id]: [
            f"{names[line.persona_id]}: {with_quote(line.content, line.citation)}"
            for line in card.transcript
            if line.phase != "steelman"
        ]
        for card in debate.cards
    }
    overtaken = [(labels[c.id], labels[c.superseded_by]) for c in debate.cards if c.superseded_by]

    def newest(count: int) -> list[Post]:
        return [
            post for post in posts if post.kind == "card" or post.number >= posts[-count].number
        ]

    def prompt_with(count: int, rooms: dict[str, list[str]]) -> Prompt:
        said = channel.transcript(newest(count))
        values: dict[str, Any] = {
            "messages": said,
            "rooms": list(rooms.items()),
            "overtaken": overtaken,
        }
        return build(profile, "debates/conclusion", seed=debate.seed, debate=debate, **values)

    most = min(len(posts), MOST_MESSAGES)
    whole = prompt_with(most, rooms)
    if not profile.window or fitting.needs(whole, whole.max_tokens) <= profile.window:
        return whole, newest(most)
    count = fitting.most_that_fits(profile, range(1, most + 1), lambda n: prompt_with(n, {}))
    return prompt_with(count, {}), newest(count)


def _shape(profile: Profile, labels: list[str]) -> type[BaseModel]:
    """The labels steer a model. Code drops any other, so a stray one costs no second call."""
    label: dict[str, JsonValue] = {"items": {"type": "string", "enum": list(labels)}}
    lists: dict[str, Any]
    if profile.limits.writes_diagnosis:
        lists = dict.fromkeys(Draft.model_fields, (_points({}, label), ...))
        lists["objections"] = (list[str], Field(json_schema_extra=label))
    else:
        # A small model would make up an agreement or a move, and repeat itself until cut off.
        short = _points({"maxLength": 300}, label | {"maxItems": 3})
        lists = {"open": (short, Field(json_schema_extra={"maxItems": 2}))}
    return create_model("Conclusion", **lists)


def _points(text: dict[str, JsonValue], sources: dict[str, JsonValue]) -> Any:
    point: Any = create_model(
        "Point",
        text=(str, Field(json_schema_extra=text)),
        sources=(list[str], Field(json_schema_extra=sources)),
    )
    return list[point]
