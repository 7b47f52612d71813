"""Whether MiniLM can read a text. It knows English, and finds all else much alike."""

import regex

from unswayed.text.overlap import words

_ENGLISH = regex.compile(
    r"the|of|and|to|is|are|be|it|that|this|for|with|not|will|would|should|can|has|have|by|from|too"
)
_OTHER = regex.compile(
    r"""(?x) \w*[^\x00-\x7f]\w* | [ldn]'\w+
    | de|la|el|los|las|que|es|en|un|una|por|para|del|se|y|muy|hay|puede
    | le|les|des|du|et|est|une|pas|pour|ne|qui|dans|il|sont|trop
    | der|das|und|ist|nicht|ein|eine|zu|von|den|keine?n?|sind|wird|auf|sich|bei
    | di|che|della|sono|da|em|um|uma|het|een|niet|geen|voor|zijn
    | och|att|inte|og|ikke|det|nie|jest|na|ve|bir|bu|yang|tidak|untuk|ini"""
)


def is_english(text: str) -> bool:
    """False if it has no word, or more signs of another language than of English."""
    found = [word for word in words(text) if not word.isdigit()]
    other = sum(1 for word in found if _OTHER.fullmatch(word))
    english = sum(1 for word in found if _ENGLISH.fullmatch(word))
    return bool(found) and (other <= english or other < len(found) / 8)
