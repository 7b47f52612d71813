"""The earlier decisions that a proposal's voters read: what was decided, why, and the dissent."""

from collections.abc import Sequence

from unswayed.models.calls import recipient
from unswayed.proposals import dissent, findings, indexing, related, storage, superseding
from unswayed.proposals.concerns import without_repeats
from unswayed.proposals.resources import Precedent
from unswayed.proposals.state import State
from unswayed.store.tenant import Tx
from unswayed.text.showing import one_line

# In words. The three that are found then take under 400 in a prompt.
_TITLE, _WHY, _DISSENT = 12, 66, 22
_MOST_REASONS = 3


def of(tx: Tx, states: Sequence[State]) -> dict[str, list[Precedent]]:
    """By each proposal's id. They are read afresh, so one deleted or made private is gone."""
    wanted = {state.id: list(dict.fromkeys([*_cited(state), *state.related])) for state in states}
    ids = list({id for ids in wanted.values() for id in ids})
    earlier = {one.id: one for one in storage.load_all(tx, ids)} if ids else {}
    successors = superseding.successors(tx, ids) if ids else {}
    return {
        state.id: [
            precedent(earlier[id], state, successors.get(id))
            for id in wanted[state.id]
            if id in earlier and related.may_cite(tx, earlier[id], state.project_id)
        ]
        for state in states
    }


def precedent(old: State, new: State, superseded_by: str | None) -> Precedent:
    assert old.resolution in ("approved", "rejected") and old.resolved_at
    side = dissent.decided(old.resolution, old.choice)
    opposed = dissent.against(side, [round.opinions for round in old.rounds])
    is_cited = old.id in _cited(new)
    return Precedent(
        id=old.id,
        title=_cut([old.title], _TITLE),
        resolution=old.resolution,
        choice=old.choice and _cut([old.choice], _TITLE),
        resolved_at=old.resolved_at,
        why=_cut(_reasons(old)[:_MOST_REASONS], _WHY),
        dissent=_cut([opinion.reasoning for _, opinion in opposed[:1]], _DISSENT) or None,
        superseded_by=superseded_by,
        cited=is_cited,
        same_text=indexing.text_tag(old) == indexing.text_tag(new),
        withheld_from=[] if is_cited else _strangers(old, new),
    )


def _cited(state: State) -> list[str]:
    return [*filter(None, [state.supersedes]), *state.cites]


def _strangers(old: State, new: State) -> list[str]:
    """The models of `new` whose provider gave no opinion on the text that was decided."""
    rounds = [one for one in old.rounds if one.description == old.round.description]
    readers = {
        recipient(seat.model)
        for seat in old.seats
        if seat.model and any(round.opinion_of(seat.id) for round in rounds)
    }
    models = dict.fromkeys(seat.model for seat in new.seats if seat.model)
    return [model for model in models if recipient(model) not in readers]


def _reasons(old: State) -> list[str]:
    """The decider's note, a reason of the side that won, the gravest fault, then the rest."""
    side = dissent.decided(old.resolution, old.choice)
    notes = [step.note for step in old.history if step.move == old.resolution and step.note]
    latest = next((round for round in reversed(old.rounds) if round.opinions), old.round)
    won = [opinion.reasoning for opinion in latest.opinions if opinion.stance == side]
    known = findings.ranked(old.round.all_findings)
    if old.resolution == "rejected":
        points = [one.text for one in known if one.stands and one.severity != "minor"]
    else:
        met = (one for one in known if one.is_condition and one.state == "fixed")
        points = [f"A condition was met: {one.text}" for one in met]
    return without_repeats([*notes, *won[:1], *points[:1], *won[1:], *points[1:]])


def _cut(texts: Sequence[str], words: int) -> str:
    """In so many words. What one text leaves of its share goes to the longer ones."""
    kept = dict.fromkeys(texts, "")
    for left, text in zip(range(len(kept), 0, -1), sorted(kept, key=len), strict=True):
        share = words // left
        start = text.split()[:share]
        # The bound on characters is for scripts without spaces.
        kept[text] = one_line(text, min(len(" ".join(start)) + 1, 9 * share))
        words -= len(start)
    return " ".join(kept.values())
