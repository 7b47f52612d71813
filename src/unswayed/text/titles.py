"""The title that a reader would give a text."""

import re
import tomllib
from contextlib import suppress
from email.parser import HeaderParser

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from unswayed.text import diffs
from unswayed.text.kinds import TextKind, kind_of

LONGEST = 120

_OPENING = 5000
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_FIELD = re.compile(r"^:?(?:title|subject):[ \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
# reStructuredText underlines a title, and may overline it, with any of these signs.
_ADORNED = re.compile(r"^(?:[=#*~^-]{3,}\n)? *(\w.*\n)[=#*~^]{3,}[ \t]*$", re.MULTILINE)


def title_of(text: str, file_name: str | None = None, kind: TextKind | None = None) -> str:
    kind = kind or kind_of(text, file_name)
    if kind == "diff":
        own = _of_diff(diffs.readable(text))
    else:
        own = _of_document("\n".join(text[:_OPENING].splitlines()).lstrip("\ufeff"), kind)
    return shortened(own.strip() or file_name or text.strip().partition("\n")[0] or "Untitled")


def shortened(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= LONGEST else f"{title[: LONGEST - 1]}…"


def _of_diff(text: str) -> str:
    if subject := HeaderParser().parsestr(text[:_OPENING])["Subject"]:
        return re.sub(r"^(?:\[[^\]]*PATCH[^\]]*\]\s*)+", "", str(subject))
    preface = re.split(r"^(?:diff |--- |@@ )", text[:_OPENING], maxsplit=1, flags=re.MULTILINE)[0]
    changed = diffs.changed_files(text)
    return _of_document(preface, "plain") or (f"Changes to {', '.join(changed)}" if changed else "")


def _of_document(text: str, kind: TextKind) -> str:
    if front := _FRONT_MATTER.match(text):
        if title := _of_front_matter(front[1], front[2]):
            return title
        text = text[front.end() :]
    tokens = MarkdownIt().parse(_ADORNED.sub(r"\n\1===", text))
    blocks = [(tokens[n - 1], token) for n, token in enumerate(tokens) if token.type == "inline"]
    blocks = [(opening, inline) for opening, inline in blocks if _words(inline)]
    for position, (opening, inline) in enumerate(blocks):
        words = _words(inline) if kind == "markdown" else inline.content
        if position < 3 and (field := _FIELD.search(words)):
            return field[1]
        if opening.tag == "h1" or (opening.type == "heading_open" and not position):
            return words
    return ""


def _of_front_matter(fence: str, text: str) -> str:
    with suppress(yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        fields = yaml.load(text, yaml.BaseLoader) if fence == "---" else tomllib.loads(text)
        if isinstance(fields, dict):
            title = fields.get("title") or fields.get("Title")
            return title.encode(errors="replace").decode() if isinstance(title, str) else ""
    # An unquoted colon breaks the YAML, and a reader still sees the title.
    return field[1] if (field := _FIELD.search(text)) else ""


def _words(inline: Token) -> str:
    shown = (t for t in inline.children or () if t.type not in ("image", "html_inline"))
    return "".join("\n" if t.type.endswith("break") else t.content for t in shown).strip()
