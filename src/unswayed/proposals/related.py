"""Finding the decisions of a project that are closest to a new proposal."""

from collections import Counter
from collections.abc import Sequence

from unswayed.errors import Invalid
from unswayed.orgs.resources import Agent
from unswayed.proposals import indexing, storage, superseding
from unswayed.proposals.state import State
from unswayed.runs import search, visibility
from unswayed.store.tenant import Tx
from unswayed.text import search_terms
from unswayed.text.embeddings import Embed
from unswayed.text.language import is_english

MOST = 3
# The cosine of two texts' vectors, or with no vectors the share of the shorter's terms.
CLOSE, CLOSE_IN_WORDS = 0.5, 0.6

_KEY_TERMS, _HITS_FOR_A_TERM, _CANDIDATES = 16, 50, 8
_OPENING = 1200


def check_cited(tx: Tx, author: Agent, ids: Sequence[str], project_id: str) -> None:
    for id in ids:
        if not (old := storage.load_seen(tx, author, id)):
            cause = f"There is no proposal {id!r} to cite."
        elif not old.is_decided:
            cause = f"“{old.title}” is neither approved nor rejected, so it is no decision to cite."
        elif not may_cite(tx, old, project_id):
            cause = f"“{old.title}” is in a private project, and only its own can cite it."
        else:
            continue
        raise Invalid(cause, field="cites")


def may_cite(tx: Tx, old: State, project_id: str) -> bool:
    return old.project_id == project_id or not visibility.is_private(tx, old.project_id)


def candidates(tx: Tx, new: State) -> list[State]:
    """The last decision on the same text, and those that share most of its rarer words.

    Two changes to code often read alike and have no bearing on each other, so a diff is related
    only to itself.
    """
    decided = indexing.decided_tag(new.project_id)
    if not search.newest(tx, [decided], 1):
        return []
    same = search.newest(tx, [decided, indexing.text_tag(new)], 1)
    scores: Counter[str] = Counter()
    for term in _key_terms(new) if new.round.text_kind != "diff" else ():
        hits = search.newest(tx, [decided, term], _HITS_FOR_A_TERM)
        scores.update(dict.fromkeys(hits, _HITS_FOR_A_TERM // max(1, len(hits))))
    ids = [id for id, _ in scores.most_common(3 * _CANDIDATES) if id not in same]
    replaced = superseding.successors(tx, ids)
    in_force = storage.load_all(tx, [id for id in ids if id not in replaced])
    documents = [one for one in in_force if one.round.text_kind != "diff"]
    return [*storage.load_all(tx, same), *documents[:_CANDIDATES]]


def closest(new: State, found: Sequence[State], embed: Embed) -> list[str]:
    same = [one.id for one in found if indexing.text_tag(one) == indexing.text_tag(new)]
    others = [one for one in found if one.id not in (*same, *new.cites, new.supersedes)]
    margins = _margins(_opening(new), [_opening(one) for one in others], embed) if others else []
    ranked = sorted(zip(margins, (one.id for one in others), strict=True), reverse=True)
    return [*same[:1], *(id for margin, id in ranked if margin >= 0)][:MOST]


def _margins(text: str, others: Sequence[str], embed: Embed) -> list[float]:
    """By how much each is closer than it must be."""
    if is_english(text) and (vectors := embed([text, *others])) is not None:
        return [float(cosine) - CLOSE for cosine in vectors[1:] @ vectors[0]]
    own, *theirs = (set(search_terms.of_search(one)) for one in (text, *others))
    return [len(own & one) / max(1, min(len(own), len(one))) - CLOSE_IN_WORDS for one in theirs]


def _opening(state: State) -> str:
    return "\n".join([state.title, *state.options, state.round.description[:_OPENING]])[:_OPENING]


def _key_terms(state: State) -> list[str]:
    frequent = Counter(search_terms.of_search(_opening(state))).most_common()
    terms = [*search_terms.of_search(state.title), *(term for term, _ in frequent)]
    return list(dict.fromkeys(terms))[:_KEY_TERMS]
