"""From what a model wrote to what its persona says."""

import textwrap
from collections.abc import Iterable

import regex

from unswayed.text import sentences

# Only against a runaway sentence. A tight cap makes all personas sound alike.
MAX_CHARACTERS = 600

# A model may copy a message's label or a fence from its prompt.
_LABEL = regex.compile(r"\s?[\[(](?:re )?m\d+(?:,? re m\d+)?[\])]|</?(?:quoted|seat_brief)>")


def own_words(text: str, speaker: str, others: Iterable[str]) -> str:
    """Without the speaker's name in front, and without lines written for anyone else."""
    cue = regex.compile(
        r"(?:^|(?<=[.!?…。！？][\"”']?))[ \t>*_\[-]{0,8}(\L<names>)"
        r"[*_\]]{0,3}(?: \([^()\n]{0,60}\))?[*_]{0,3} ?[:：][*_]{0,3}",
        regex.IGNORECASE | regex.MULTILINE,
        names=[speaker, *others],
    )
    parts = cue.split(_LABEL.sub("", text))
    for name, said in zip([speaker, *parts[1::2]], parts[::2], strict=True):
        if name.casefold() == speaker.casefold() and said.strip():
            return _unquoted(" ".join(said.split()))
    return ""


def is_short(text: str) -> bool:
    return len(text) <= MAX_CHARACTERS and len(sentences.split(text)) <= 2


def cut(text: str, most: int = 2) -> str:
    """Its first sentences, as many as are short together."""
    kept, room = "", max(MAX_CHARACTERS, 200 * most)
    for sentence in sentences.split(text)[:most]:
        longer = text[: text.index(sentence, len(kept)) + len(sentence)]
        if len(longer) > room:
            return kept or textwrap.wrap(longer, room - 1)[0] + "…"
        kept = longer
    return kept


def _unquoted(text: str) -> str:
    if text.count("`") == 1:
        text = text.strip("` ")
    if "{" not in text:
        text = text.rstrip("} ")
    whole = regex.fullmatch(r'["“]([^"“”]+)["”]', text)
    return whole[1].strip() if whole else text
