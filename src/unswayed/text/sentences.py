"""Where one sentence ends and the next begins."""

import regex

_BLOCK = regex.compile(r"\n[ \t]*\n|\n(?=[ \t]{0,16}(?:[-*+•]|\#{1,6}|\d{1,3}[.)])[ \t])")
_END = regex.compile(
    r"""(?x)
    [。！？।॥؟۔]++ [」』）”’"]*+
    | (?<![.!?…]) [.!?…]++ [)\]"'”’»*_]*+ (?=\s)
    | [!?] (?=[\p{Han}\p{Hiragana}\p{Katakana}])
    """
)
_LEADS_ON = regex.compile(
    r"(?:\b(?i:mr|mrs|ms|dr|prof|sr|sra|st|vs|cf|e\.g|i\.e|z\.b|approx|incl|esp)"
    r"|^\s*\d{1,3})\.$"
)
_MAY_END = regex.compile(
    r"(?:\b(?i:etc|inc|ltd|co|corp|jr|al|no|fig|eq|sec|vol|ch|pp|est|dept|ph\.d"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)|(?<![\w'’])\p{L})\.$|\.\.$|…$|[)\"'”’»]$"
)
_INITIAL = regex.compile(r"(?<![\w'’])\p{Lu}\.$")
_OPENER = regex.compile(r"(?:The|This|That|It|We|I|You|They|But|So|If|An?|There|In|What|Why)\b")
_NEXT = regex.compile(r"\s*+(.{0,8})")


def split(text: str) -> list[str]:
    """The sentences, as written. A blank line or a list item also ends one; a line break not."""
    found = []
    for block in _BLOCK.split(text):
        start = 0
        for mark in _END.finditer(block):
            end = mark.end()
            following = _NEXT.match(block, end)
            if following and _ends(block[max(start, end - 16) : end], following[1]):
                found.append(block[start:end])
                start = end
        found.append(block[start:])
    return [sentence.strip() for sentence in found if sentence.strip()]


def _ends(before: str, after: str) -> bool:
    if _LEADS_ON.search(before):
        return False
    if _INITIAL.search(before):
        return bool(_OPENER.match(after))
    return not (_MAY_END.search(before) and (after[:1].islower() or after[:1].isdigit()))
