"""Tags such as `<proposal>` set users' and models' text apart. Only a template can close one."""

from collections.abc import Iterable, Iterator

import regex

# Stands for the `</` of a template's own closing tag, until all values are in.
_OWN = "\0"
_CLOSING = regex.compile(r"</([a-z_]+)>")
_INSIDE = regex.compile(r"<([a-z_]+)(?: [^<>\n]*+)?>\n?((?:[^<]++|<(?!/\1>))*+)")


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
    done = 0
    for fence in _INSIDE.finditer(prompt):
        if len(text := fence[2].removesuffix("\n")) >= shortest:
            yield from (prompt[done : fence.start(2)], text)
            done = fence.start(2) + len(text)
    yield prompt[done:]
