"""Parser rules that keep the signs which CommonMark would take for markup.

Models write sums, globs and TeX outside of code: `3*400 + 2*150`, `COUNT(*)`, `\\(a_1\\)`.
"""

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

_TEX = r"\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!\\\[).)*?\\\]|\$\$.+?\$\$"
# A backslash escapes a sign of Markdown's own, or a lone one, as in `1\.`. Any other is meant.
_AS_WRITTEN = regex.compile(
    rf"{_TEX}|__[^\W_]\w{{0,60}}?__|\\[^*_`#|<>~$\s.+!=-]|\\[.+!=-](?=\S)", regex.DOTALL
)
_DISPLAYED = regex.compile(rf"(?>{_TEX})[ \t]*(?=\n|\Z)", regex.DOTALL)
_BREAK = regex.compile(r"<br ?/?>\n?", regex.IGNORECASE)
_RUN = regex.compile(r"\*+|_+")
# These scripts put no space around a word, or none before its ending.
_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\uff00-\uffef]"
_OPENS = regex.compile(
    r"(?<![^\s\p{Ps}\p{Pi}\p{Pd}\"'*_~>：，。、；])(?:\*++|_++)(?![\s\p{Pe},;]|\Z)"
    rf"|(?:(?<={_UNSPACED}|[:/,])\*{{2,}}+(?![\s/])|\*{{2,}}+(?={_UNSPACED}))"
)
_CLOSES = regex.compile(
    r"(?<=[^\s\p{Ps}/^])(?:(?:\*++|_++)(?![^\s\p{Pe}\p{Pf}\p{Pd}\p{Term}\"'*_~<…])(?!\.\w)"
    rf"|\*{{2,}}+(?![\d(])|(?<={_UNSPACED}|:)\*{{2,}}+)"
)


def keep_signs(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "as_written", _as_written)
    parser.inline.ruler.before("escape", "line_break", _line_break)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.block.ruler.before("fence", "displayed", _displayed, {"alt": ["paragraph"]})


def _as_written(state: StateInline, silent: bool) -> bool:
    if not (found := _AS_WRITTEN.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0].replace("\n", " ")
    state.pos = found.end()
    return True


def _line_break(state: StateInline, silent: bool) -> bool:
    """Reads `<br>`, the only way to break a line in a table's cell."""
    if not (found := _BREAK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Marks emphasis only at the edge of a word, where CommonMark also does inside one."""
    if silent or not (run := _RUN.match(state.src, state.pos, state.posMax)):
        return False
    opens, closes = (bool(edge.match(state.src, state.pos)) for edge in (_OPENS, _CLOSES))
    if len(run[0]) > 3 or not (opens or closes):
        state.pending += run[0]
    else:
        for sign in run[0]:
            state.push("text", "", 0).content = sign
            place = len(state.tokens) - 1
            state.delimiters.append(Delimiter(ord(sign), len(run[0]), place, -1, opens, closes))
    state.pos = run.end()
    return True


def _displayed(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Sets TeX of several lines as code, since a line of it may start with `+` or `-`."""
    found = _DISPLAYED.match(state.src, state.bMarks[first] + state.tShift[first])
    end = first + 1 + (found[0].count("\n") if found else 0)
    if not first + 1 < end <= limit:
        return False
    if not silent:
        code = state.push("code_block", "code", 0)
        code.content, state.line = state.getLines(first, end, state.blkIndent, True), end
    return True
