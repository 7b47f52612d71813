"""Whether a message brings anything new."""

from collections.abc import Iterable, Sequence

from unswayed.text.overlap import stock, words
from unswayed.text.subject import content

NEAR_COPY = 0.7

_COURTESY = stock("""
    thank thanks thankful grateful appreciate appreciated welcome pleasure cheers likewise you your
    you're me my i'm it's that's too very much really again both everyone great good excellent fair
    wonderful kind nice well said put point points insight insights insightful thoughtful sharing
    words discussion agree agreed indeed exactly absolutely yes right true glad nothing add further
    skip pass
""")


def is_empty(message: str, earlier: Sequence[str], names: Iterable[str]) -> bool:
    """True for thanks, and for what one earlier message already said in the same words."""
    said = set(words(message)) - set(words(" ".join(names)))
    if set(content(said)) <= _COURTESY and not said & {"no", "not"}:
        return True
    return any(said - _COURTESY <= set(words(text)) for text in earlier)


def is_near_copy(message: str, earlier: Sequence[str]) -> bool:
    said = set(content(words(message)))
    return any(len(said.intersection(words(text))) > NEAR_COPY * len(said) for text in earlier)
