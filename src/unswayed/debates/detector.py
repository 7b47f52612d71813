"""The fast model judges who disagrees, and code applies the thresholds."""

from collections import Counter

from unswayed.crux import speech
from unswayed.debates import channel, judging, rooms
from unswayed.debates.resources import Candidate
from unswayed.debates.state import Post, State, change
from unswayed.debates.tables import candidates
from unswayed.runs.run import Failed, Run
from unswayed.store.tenant import Tx

MIN_PERSONAS, MIN_MESSAGES = 2, 3
# It looks after this many new messages, and once more when the channel falls silent.
EVERY = 3

_TOO_FEW = "It spans fewer than three messages."


def unsourced(state: State) -> list[Post]:
    """The recent messages of personas outside the rooms that no room was opened for."""
    used = {id for room in state.rooms for id in room.source_messages}
    outside = {persona.id for persona in state.outside}
    posts = channel.window(state, state.last_number)
    return [post for post in posts if post.persona_id in outside and post.id not in used]


def is_due(state: State, *, silent: bool) -> bool:
    """Only once everyone has been offered the floor, and two of them could fill a room."""
    progress, posts = state.progress, unsourced(state)
    unseen, said = progress.said - progress.judged, Counter(post.persona_id for post in posts)
    if not unseen or state.unheard or not rooms.may_detect(state):
        return False
    if len(posts) < MIN_MESSAGES or len(said) < MIN_PERSONAS:
        return False
    if silent or sum(said[id] for id in progress.nearly_opposed) >= MIN_MESSAGES:
        return True
    return unseen >= EVERY and sum(count for _, count in said.most_common(2)) >= MIN_MESSAGES


def shortfall(candidate: Candidate, threshold: float) -> str | None:
    """Why the candidate is not enough for a room, or None if it is."""
    if len(candidate.personas) < MIN_PERSONAS:
        return "Fewer than two personas are opposed."
    if candidate.confidence <= threshold:
        return f"The confidence is not above {threshold:g}."
    if len(candidate.messages) < MIN_MESSAGES:
        return _TOO_FEW
    return None


async def look(run: Run, state: State) -> None:
    posts, number = unsourced(state), state.progress.said
    asked = judging.question(await run.models.profile(state.terms.judge), state, posts)
    path = f"channel/detector/after/{number}"
    answer = await run.ask(path, state.terms.judge, asked.prompt, asked.shape)
    if answer.capped:
        raise Failed(answer.full_error)

    def record(tx: Tx, state: State) -> None:
        state.progress.judged, state.progress.nearly_opposed = number, []
        if answer.value is None:
            state.progress.detector_error = answer.full_error
            channel.warn(tx, state, f"The detector failed to judge the chat. {answer.full_error}")
            return
        seen = asked.read(answer.value)
        theirs = [post for post in posts if post.author in seen.names]
        candidate = Candidate(
            messages=[post.id for post in theirs],
            personas=list(dict.fromkeys(post.persona_id or "" for post in theirs)),
            topic=speech.cut(" ".join(seen.topic.split()), 1) or state.topic,
            confidence=round(seen.confidence, 6),
            room_id=None,
            passed_over=None,
        )
        _keep(tx, state, candidate, number)

    await change(run, record)


def _keep(tx: Tx, state: State, candidate: Candidate, number: int) -> None:
    candidate.passed_over = shortfall(candidate, state.terms.threshold)
    if candidate.passed_over == _TOO_FEW:
        state.progress.nearly_opposed = candidate.personas
    if not candidate.passed_over and rooms.is_open_for(state, candidate.personas):
        candidate.passed_over = "They already share an open room."
    if not candidate.passed_over:
        candidate.room_id = rooms.open_for(tx, state, candidate)
    row = candidate.model_dump()
    tx.execute(candidates.insert(), row | {"debate_id": state.id, "number": number})
    tx.emit("candidate.found", state.id, **row)
