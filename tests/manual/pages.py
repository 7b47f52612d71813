"""The manual's examples. One that cannot run here has a mark above it: <!-- not run: why -->"""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Where the manual's server is. The tests put their own in its place.
SERVER = re.compile(r"http://(127\.0\.0\.1|localhost):8000")

_MARK = re.compile(r"<!-- not run: .+ -->")
_LANGUAGES = {"python": "python", "py": "python", "sh": "sh", "bash": "sh", "shell": "sh"}
_BEYOND_THE_TEST = re.compile(
    r"\w://|\blocal:|(^|[\s;|&(])(make|pip|pipx|uv|uvx|git(?! diff)|docker|apt|sudo|npm|npx) "
    r"|unswayed (serve|worker|mcp|--install)|benchmarks\.|\bunset |\bpytest\b|\.ci/run",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    code: str

    @property
    def beyond_the_test(self):
        """What in it would install, download, serve or reach another host."""
        found = _BEYOND_THE_TEST.search(SERVER.sub("", re.sub(r"(?m)(^| )# .*", "", self.code)))
        return found and found[0].strip()


def fences(page):
    tokens = MarkdownIt().parse(page.read_text())
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "fence" and not (before and _MARK.match(before.content)):
            yield token


def examples(page):
    return [
        Example(f"{page.name}:{fence.map[0] + 1}", _LANGUAGES[fence.info], fence.content)
        for fence in fences(page)
        if fence.info in _LANGUAGES
    ]
