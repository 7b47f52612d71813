"""The fast model judges who disagrees, and code applies the thresholds."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from unswayed.crux import speech
from unswayed.debates import channel, rooms
from unswayed.debates.resources import Candidate
from unswayed.debates.state import Post, State, change
from unswayed.debates.tables import candidates
from unswayed.models.calls import Prompt
from unswayed.models.names import is_embedded
from unswayed.runs.run import Failed, Run
from unswayed.store.tenant import Tx
from unswayed.text.templates import render

MIN_PERSONAS, MIN_MESSAGES = 2, 3
# It looks after this many new messages, and once more when the channel falls silent.
EVERY = 3


def unsourced(state: State) -> list[Post]:
    """What those in the channel said of late, and has not been to a room."""
    used = {id for room in state.rooms for id in room.source_messages}
    outside = {persona.id for persona in state.outside}
    posts = channel.window(state, state.last_number)
    return [post for post in posts if post.persona_id in outside and post.id not in used]


def is_due(state: State, *, silent: bool) -> bool:
    unseen = state.progress.said - state.progress.judged
    if unseen < (1 if silent else EVERY) or not rooms.may_detect(state):
        return False
    posts = unsourced(state)
    return len(posts) >= MIN_MESSAGES and len({post.persona_id for post in posts}) >= MIN_PERSONAS


def shortfall(candidate: Candidate, threshold: float) -> str | None:
    """Why it is not enough for a room."""
    if len(candidate.personas) < MIN_PERSONAS:
        return "Fewer than two personas are opposed."
    if candidate.confidence <= threshold:
        return f"The confidence is not above {threshold:g}."
    if len(candidate.messages) < MIN_MESSAGES:
        return "It spans fewer than three messages."
    return None


def question(state: State, posts: Sequence[Post]) -> tuple[Prompt, type[Any]]:
    only = posts if len(posts) < len(channel.window(state, state.last_number)) else []
    # The embedded model gives 0.8 or 0.9 whatever it thinks, so it must also choose a verdict.
    with_verdict = is_embedded(state.terms.judge)
    task = render("unswayed.debates", "detector", only=only, with_verdict=with_verdict)
    prompt = Prompt(channel.transcript(state, state.last_number), task, 300, temperature=0)
    return prompt, _shape(with_verdict, *dict.fromkeys(post.author for post in posts))


def confidence(seen: Any) -> float:
    """That they disagree. A model that says they agree is confident of that instead."""
    given: float = seen.confidence
    return round(min(given, 1 - given), 6) if getattr(seen, "verdict", "") == "agree" else given


async def look(run: Run, state: State) -> None:
    posts, number = unsourced(state), state.progress.said
    prompt, shape = question(state, posts)
    answer = await run.ask(f"channel/detector/{number}", state.terms.judge, prompt, shape)
    if answer.capped:
        raise Failed(answer.full_error)

    def record(tx: Tx, state: State) -> None:
        state.progress.judged = number
        channel.warn(tx, state, answer.notice)
        if (seen := answer.value) is None:
            channel.warn(tx, state, f"The detector failed to judge the chat. {answer.full_error}")
            return
        theirs = [post for post in posts if post.author in seen.personas]
        candidate = Candidate(
            messages=[post.id for post in theirs],
            personas=list(dict.fromkeys(post.persona_id or "" for post in theirs)),
            topic=speech.cut(" ".join(seen.topic.split()), 1) or state.topic,
            confidence=confidence(seen),
            room_id=None,
            passed_over=None,
        )
        _keep(tx, state, candidate, number)

    await change(run, record)


def _keep(tx: Tx, state: State, candidate: Candidate, number: int) -> None:
    candidate.passed_over = shortfall(candidate, state.terms.threshold)
    if not candidate.passed_over and rooms.is_open_for(state, candidate.personas):
        candidate.passed_over = "They already share an open room."
    if not candidate.passed_over:
        candidate.room_id = rooms.open_for(tx, state, candidate)
    row = candidate.model_dump()
    tx.execute(candidates.insert(), row | {"debate_id": state.id, "number": number})
    tx.emit("candidate.found", state.id, **row)


@lru_cache(maxsize=256)
def _shape(with_verdict: bool, *names: str) -> type[Any]:
    name: Any = Literal[names]
    # The bound steers a constrained model. `shortfall` is what holds a reply to it.
    pair = Field(json_schema_extra={"minItems": MIN_PERSONAS})
    verdict: dict[str, Any] = {"verdict": (Literal["agree", "disagree"], ...)}
    return create_model(
        "Disagreement",
        personas=(Annotated[list[name], pair], ...),
        topic=(str, ...),
        comparison=(str, ...),
        **(verdict if with_verdict else {}),
        confidence=(Annotated[float, Field(ge=0, le=1)], ...),
    )
