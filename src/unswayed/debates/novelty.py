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
_DENIALS = stock("no not never cannot hardly neither nor")


def is_empty(message: str, earlier: Sequence[str], names: Iterable[str]) -> bool:
    """True for thanks, and for what one earlier message already said in the same words."""
    named = set(words(" ".join(names)))
    said = [word for word in words(message) if word not in named]
    if set(content(said)) <= _COURTESY | _FORM and not _denies(said):
        return True
    own = [word for word in said if word not in _COURTESY]
    return any(_echoes(own, heard) for heard in map(words, earlier))


def is_near_copy(message: str, earlier: Sequence[str]) -> bool:
    """True also when only one of its sentences is, unless that one is short."""
    long = [part for part in sentences.split(message) if len(words(part)) >= _LONG_SENTENCE]
    parts = [(set(content(said)), _denies(said)) for said in map(words, [message, *long])]
    return any(
        len(said.intersection(heard)) > NEAR_COPY * len(said) and denies == _denies(heard)
        for heard in map(words, earlier)
        for said, denies in parts
    )


def _echoes(said: Sequence[str], heard: Sequence[str]) -> bool:
    """The same words in another order, or without a "not", may say the opposite."""
    rest = iter(heard)
    return all(word in rest for word in said) and _denies(said) == _denies(heard)


def _denies(said: Sequence[str]) -> bool:
    return any(word in _DENIALS or word.endswith("n't") for word in said)
