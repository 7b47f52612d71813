"""Many open models think aloud, in tags, before they answer. That is for no one else to read."""

import re

_TAGS = ("think", "thinking", "thought", "reasoning")
_NAME = "|".join(_TAGS)
_LEADING = re.compile(rf"\A(?:\s*<({_NAME})>.*?(?:</\1>|\Z))*\s*", re.DOTALL | re.IGNORECASE)
# Some chat templates write the opening tag themselves, so the reply holds only the closing one.
_UNOPENED = re.compile(r"</think>[ \t\r]*(?:\n|\Z)|</think>(?=[ \t]*(?:\{|```))|^</think>", re.M)
_IN_JSON_STRING = re.compile(r'(?:^\s*|[:,\[]\s*)"(?:[^"\\]|\\.)*$')
_BLOCK = re.compile(r"^[ \t]*<think>.*?(?:</think>\s*|\Z)|(```.*?```)", re.DOTALL | re.MULTILINE)


def without_thinking(text: str) -> str:
    """A tag in the middle of a sentence, or in a code fence, is being talked about, and stays."""
    text = _LEADING.sub("", text)
    if close := _UNOPENED.search(text):
        before = text[: close.start()]
        if "<think>" not in before and not _IN_JSON_STRING.search(before.rpartition("\n")[2]):
            text = text[close.end() :]
    return _BLOCK.sub(lambda found: found[1] or "", text).strip()


class Aloud:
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
