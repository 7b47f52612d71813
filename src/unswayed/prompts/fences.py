"""Tags such as `<proposal>` set users' and models' text apart. Only a template can close one."""

from collections.abc import Iterable, Iterator

import regex

# Stands for the `</` of a template's own closing tag, until all values are in.
_OWN = "\0"
_CLOSING = regex.compile(r"</([a-z_]+)>")
_OPENING = regex.compile(r"<([a-z_]+)(?: [^<>\n]*+)?>\n?")


class Fenced(str):
    """A template's output. Its tags are ours, so they stay when it goes into another template."""


class Fences:
    def __init__(self, templates: Iterable[str]) -> None:
        names = sorted({name for source in templates for name in _CLOSING.findall(source)})
        gap = r"[\s\p{Cf}]*+"
        self._closing = regex.compile(
            rf"<({gap})/(?={gap}\L<names>(?![\w-]))", regex.IGNORECASE, names=names
        )

    def mark(self, source: str) -> str:
        return self._closing.sub(_OWN, source)

    def value(self, value: object) -> str:
        return self.mark(value) if isinstance(value, Fenced) else str(value).replace(_OWN, "")

    def close(self, output: str) -> Fenced:
        """On the whole output, since two values side by side could spell a tag between them."""
        return Fenced(self._closing.sub(r"<\1\\/", output).replace(_OWN, "</").strip())


def split(prompt: str, shortest: int) -> Iterator[str]:
    """Each fenced text of that length or more, and what stands between. They join to the prompt."""
    done = end = 0
    while fence := _OPENING.search(prompt, end):
        if (end := prompt.find(f"</{fence[1]}>", fence.end())) < 0:
            break
        if len(text := prompt[fence.end() : end].removesuffix("\n")) >= shortest:
            yield from (prompt[done : fence.end()], text)
            done = fence.end() + len(text)
    yield prompt[done:]
