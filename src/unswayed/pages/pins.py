"""Marks the passages of a document that findings quote."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from html import unescape
from itertools import accumulate, pairwise

from markupsafe import Markup

from unswayed.proposals.resources import Finding

# The HTML is our own, so each `<` in it opens a tag. A plain text's passages end in a blank line.
_TAG_OR_GAP = re.compile(r"<(/?\w+)[^>]*>|\n\n")
_OPENS_PASSAGE = {None, "div", "p", "li", "pre", "th", "td", "h3", "h4", "h5", "h6"}
_LEFT_OUT = re.compile(r"\.{3}|…|\]\(")
_SIGNS = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Pinned:
    # The document's HTML in order, each piece with the findings that go just before it.
    pieces: list[tuple[list[Finding], Markup]]

    @property
    def findings(self) -> list[Finding]:
        return [one for findings, _ in self.pieces for one in findings]


def pinned(document: Markup, findings: Iterable[Finding]) -> Pinned:
    """A finding goes to the passage in which its quote begins, if the document shows that."""
    html = str(document)
    quoting = [one for one in findings if one.quoted and not one.path]
    marks = _TAG_OR_GAP.finditer(html) if quoting else ()
    cuts = [0, *(mark.end() for mark in marks if mark[1] in _OPENS_PASSAGE), len(html)]
    passages = [html[start:end] for start, end in pairwise(cuts)]
    texts = [_letters(unescape(_TAG_OR_GAP.sub("", passage))) for passage in passages]
    ends, whole = list(accumulate(map(len, texts))), "".join(texts)
    found: dict[int, list[Finding]] = {0: []}
    for finding in quoting:
        opening = next(filter(None, map(_letters, _LEFT_OUT.split(finding.quote or ""))), "")
        if opening and (at := whole.find(opening)) >= 0:
            found.setdefault(bisect_right(ends, at), []).append(finding)
    spans = pairwise([*sorted(found), len(passages)])
    return Pinned([(found[start], Markup("".join(passages[start:end]))) for start, end in spans])


def _letters(text: str) -> str:
    return _SIGNS.sub("", text).casefold()
