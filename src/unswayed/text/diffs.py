"""A diff or a patch mail, as a reviewer must see it."""

import codecs
import email
import email.policy
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

# Git ends no header with a carriage return, so one there comes from how the diff was saved.
_OWN_RETURN = re.compile(r"^(?:diff |@@ |Subject:|--- (?=.*\n\+\+\+ .*\n@@ )|\A(?!.*\n)).*\r", re.M)
_UNSEEN = re.compile("[\x00\x1b\ufeff]")
_QUOTED = re.compile(r'(?<!\\)"((?:[^"\\\n]|\\[0-3][0-7]{2}|\\["\\abtnvfr])++)"')
_NAMES_FILES = re.compile(
    r"^(?:(?:diff --git|(?:rename|copy) (?:from|to)|Binary files| (?:create|delete) mode \d+) .*"
    r"| (?:rename|copy) .* \(\d+%\)"
    r'|(?:---|\+\+\+) ".*'
    r'| (?=.*\\[0-3])(?:[^"\n]*? => )?"[^"\n]*+"(?: => [^|\n]*+| +)\| +(?:\d+ [+-]*|0|Bin.*))$',
    re.MULTILINE,
)
_NEXT_MAIL = re.compile(r"^(?=From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001$)", re.MULTILINE)
_MAIL_HEAD = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++\n")
# The mail parser takes quadratic time in the length of this header.
_LONG_TYPE = re.compile(r"^content-type:(?:.|\n[ \t]){500}", re.IGNORECASE | re.MULTILINE)
_HUNK = re.compile(
    r"^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@.*\n"
    r"((?:\n*+(?!--- .*\n\+\+\+ )[-+ \\].*\n)*+)",
    re.MULTILINE,
)


def readable(text: str) -> str:
    """With git's and mail's encodings undone, and the characters that do not print spelt out."""
    if _OWN_RETURN.search(text):
        text = text.replace("\r\n" if "\n" in text else "\r", "\n")
    with suppress(RecursionError):  # A mail of endlessly nested parts stays as it is.
        text = "".join(map(_decoded_mail, _NEXT_MAIL.split(text)))
    text = _NAMES_FILES.sub(lambda line: _QUOTED.sub(_unquoted, line[0]), text)
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text).replace("\r", "␍")


class Row(NamedTuple):
    """A line of a diff. Outside a hunk it has only its text."""

    text: str
    path: str | None = None
    # In the new file. A removed line has the number of the line that follows it there.
    line: int | None = None

    @property
    def number(self) -> int | None:
        return None if self.text.startswith("-") else self.line

    @property
    def is_change(self) -> bool:
        return bool(self.path) and self.text.startswith(("+", "-"))

    @property
    def numbered(self) -> str:
        """With its number in the new file, since a model cannot count lines."""
        return f"{self.number} {self.text}" if self.number else self.text


@lru_cache(8)
def rows(text: str) -> tuple[Row, ...]:
    found = [Row(line) for line in text.split("\n")]
    for file in _parsed(text):
        for hunk in file:
            number = hunk.target_start + (hunk.target_length == 0)
            for line in hunk:
                if line.diff_line_no and line.diff_line_no <= len(found):
                    found[line.diff_line_no - 1] = Row(
                        found[line.diff_line_no - 1].text, file.path, number
                    )
                    number += not line.is_removed
    return tuple(found)


def numbered(text: str) -> str:
    return "\n".join(row.numbered for row in rows(text))


def binary_files(text: str) -> set[str]:
    return {file.path for file in _parsed(text) if file.is_binary_file}


def changed_files(text: str) -> list[str]:
    return list(dict.fromkeys(file.path for file in _parsed(text) if file.path))


def _parsed(text: str) -> PatchSet:
    """A diff that was cut or edited by hand is counted again, as `git apply --recount` does."""
    for attempt in (text, _HUNK.sub(_recounted, text + "\n")):
        with suppress(UnidiffParseError, ValueError):
            # Its patterns are slow on a long line, and only a line's start matters here.
            return PatchSet(line[:500] + "\n" for line in attempt.split("\n"))
    return PatchSet("")


def _recounted(hunk: re.Match[str]) -> str:
    signs = [line[:1] for line in hunk[3].split("\n")[:-1]]
    old, new = (sum(sign in (own, " ", "") for sign in signs) for own in "-+")
    return f"@@ -{hunk[1]},{old} +{hunk[2]},{new} @@\n{hunk[3]}"


def _unquoted(path: re.Match[str]) -> str:
    name = codecs.escape_decode(path[1].encode())[0].decode(errors="backslashreplace")
    return re.sub("[\a-\r]", lambda control: ascii(control[0])[1:-1], name)


def _decoded_mail(text: str) -> str:
    head = _MAIL_HEAD.match(text[:20_000])
    if not head or not re.search("^Subject:", head[0], re.MULTILINE) or _LONG_TYPE.search(text):
        return text
    mail = email.message_from_bytes(text.encode(errors="backslashreplace"))
    lines = [text.partition("\n")[0]] if mail.get_unixfrom() else []
    for name, value in email.message_from_string(re.sub(r"\n(?=[ \t])", "", head[0])).items():
        if not name.lower().startswith(("content-", "mime-")):
            if "=?" in value and len(value) < 2000:
                value = email.policy.default.header_factory("Subject", value)
            lines.append(" ".join([f"{name}:", *value.split()]))
    parts = (part.get_payload(decode=True) for part in mail.walk())
    body = b"\n".join(part for part in parts if isinstance(part, bytes))
    return "\n".join([*lines, "", body.decode(errors="backslashreplace")])
