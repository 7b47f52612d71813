"""What a search finds a proposal by. An opinion counts only once everyone may read it."""

from unswayed.proposals.concerns import plain
from unswayed.proposals.state import State
from unswayed.runs import search
from unswayed.store.tenant import Tx
from unswayed.text.search_terms import tag


def index_changes(tx: Tx, before: State | None, after: State) -> None:
    if before is None:
        search.begin(tx, after.id, "proposal", after.title)
    texts = _texts(after) - (_texts(before) if before else set())
    tags = _tags(after) - (_tags(before) if before else set())
    if texts or tags:
        search.add(tx, after.id, texts, tags)


def decided_tag(project_id: str) -> str:
    return tag("decided", project_id)


def text_tag(state: State) -> str:
    """The same for each proposal of the same text. With no text, the title is the text."""
    return tag("text", plain(state.round.description) or plain(state.title))


def _texts(state: State) -> set[str | None]:
    found = {state.ref, *state.options, *(step.note for step in state.history)}
    for round in state.rounds:
        found |= {round.description, round.note}
        for opinion in round.opinions if state.is_unsealed(round) else ():
            found |= {opinion.reasoning, opinion.changed_because}
            found |= {*opinion.concerns, *opinion.conditions}
        for card in round.cards:
            found |= {card.question, card.diagnosis, card.resolution}
    return found


def _tags(state: State) -> set[str]:
    return {decided_tag(state.project_id), text_tag(state)} if state.is_decided else set()
