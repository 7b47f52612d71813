"""Many open models think aloud, in tags, before they answer. That is for no one else to read."""

import re

_TAGS = ("think", "thinking", "thought", "reasoning")
_NAME = "|".join(_TAGS)
_LEADING = re.compile(rf"\A(?:\s*<({_NAME})>.*?(?:</\1>|\Z))*\s*", re.DOTALL | re.IGNORECASE)
CLOSING_TAG = "</think>"
# Some chat templates write the opening tag themselves, so the reply holds only the closing one.
_UNOPENED = re.compile(
    r"^</think>|(?<=\w[.!?。])</think>|</think>(?=[ \t\r]*$|[ \t]*(?:\{|```))", re.MULTILINE
)
_IN_JSON_STRING = re.compile(r'(?:^\s*|[:,\[]\s*)"(?:[^"\\]|\\.)*$')
_BLOCK = re.compile(r"^[ \t]*<think>(?:.*?</think>\s*|(?! ).*)", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_INLINE_CODE = re.compile(r"(?<!`)(`++).+?(?<!`)\1(?!`)")


def without_thinking(text: str) -> str:
    """A tag in the middle of a sentence, or in code, is being talked about, and stays."""
    text = _after_leading(text)
    text = text[answer_start(text) :]
    if "<think>" in text:
        for block in reversed(list(_BLOCK.finditer(_with_code_masked(text)))):
            text = text[: block.start()] + text[block.end() :]
    return text.strip()


def answer_start(text: str) -> int:
    """Where the answer starts, after thinking that has no opening tag. 0 if there is none."""
    if CLOSING_TAG in text and (close := _UNOPENED.search(masked := _with_code_masked(text))):
        before = masked[: close.start()]
        if "<think>" not in before and not _IN_JSON_STRING.search(before.rpartition("\n")[2]):
            return close.end()
    return 0


def from_closing_tag(text: str) -> str:
    """Drops thinking that had no opening tag, and keeps the closing one to show that it was there.

    A reply that is JSON stays as it is, since a tag in it is one of its strings.
    """
    start = 0 if text.lstrip().startswith("{") else answer_start(text)
    return CLOSING_TAG + text[start:] if start else text


def _after_leading(text: str) -> str:
    """Thinking may quote its own closing tag in code. It may also leave a code fence open."""
    rest = _LEADING.sub("", text)
    if CLOSING_TAG in rest and (masked := _LEADING.sub("", _with_code_masked(text))):
        return text[-min(len(masked), len(rest)) :]
    return rest


def _with_code_masked(text: str) -> str:
    """The text at the same length, with no tag left in its Markdown code."""
    from markdown_it import MarkdownIt

    lines = _LINE.findall(text)
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        if token.type in ("fence", "code_block") and token.map:
            for number in range(*token.map):
                lines[number] = lines[number].replace("<", "_")
    return _INLINE_CODE.sub(lambda code: code[0].replace("<", "_"), "".join(lines))


class ThinkingFilter:
    """Passes a stream on, but for the thinking at its head, however the tags are cut up."""

    def __init__(self) -> None:
        self.has_spoken = False
        self._held = ""
        self._is_thinking = False

    def hear(self, delta: str) -> str:
        if self.has_spoken:
            return delta
        self._held += delta
        if self._is_thinking and ">" not in delta:
            return ""
        rest = _LEADING.sub("", self._held)
        self._is_thinking = not _LEADING.sub("", self._held + ".")
        if any(f"<{tag}>".startswith(rest.lower()) for tag in _TAGS):
            return ""
        self.has_spoken = True
        return rest
