"""Whether a message brings anything new."""

from collections.abc import Iterable, Sequence

from unswayed.text import sentences
from unswayed.text.overlap import stock, words
from unswayed.text.subject import content

NEAR_COPY = 0.7
_LONG_SENTENCE = 8

_COURTESY = stock("""
    thank thanks thankful grateful appreciate appreciated welcome pleasure cheers likewise you your
    you're me my i'm it's that's too very much really again both everyone great good excellent fair
    wonderful kind nice well said put point points insight insights insightful thoughtful sharing
    words discussion agree agreed indeed exactly absolutely yes right true glad nothing add further
    skip pass
""")
# A small model may fill a field with a word from the form that it was given.
_FORM = stock("message text move comment challenge")


def is_empty(message: str, earlier: Sequence[str], names: Iterable[str]) -> bool:
    """True for thanks, and for what one earlier message already said in the same words."""
    said = set(words(message)) - set(words(" ".join(names)))
    if set(content(said)) <= _COURTESY | _FORM and not said & {"no", "not"}:
        return True
    return any(said - _COURTESY <= set(words(text)) for text in earlier)


def is_near_copy(message: str, earlier: Sequence[str]) -> bool:
    """True also when only one of its sentences is, unless that one is short."""
    long = [part for part in sentences.split(message) if len(words(part)) >= _LONG_SENTENCE]
    parts = [set(content(words(part))) for part in [message, *long]]
    return any(
        len(said.intersection(heard)) > NEAR_COPY * len(said)
        for heard in map(words, earlier)
        for said in parts
    )
