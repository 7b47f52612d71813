"""How much a tool may give at once, since all of it stays in an agent's context."""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel

# In characters, escapes included. What wraps a result, or heads a page, takes the rest of 8,000.
RESULT, PAGE = 7_600, 7_300

Model = TypeVar("Model", bound=BaseModel)


def clipped(text: str, most: int, mark: str = "…") -> str:
    return text if len(text) <= most + len(mark) else text[:most].rstrip() + mark


def largest(build: Callable[[int], Model], most: int = RESULT) -> Model:
    """Build a result with the largest number, up to `most`, with which it fits."""

    def size(number: int) -> int:
        # It is sent twice: as text, and as structured content, which a client may escape.
        built = build(number)
        return _sent(built.model_dump_json(indent=2)) + len(json.dumps(built.model_dump()))

    return build(bisect_right(range(1, most + 1), RESULT, key=size))


def pages(text: str) -> list[str]:
    """Split a text into pages that join to it again, between lines or words where it can."""
    found, start = [], 0
    while start < len(text):
        found.append(_first_page(text[start : start + PAGE + 1]))
        start += len(found[-1])
    return found or [""]


def _first_page(text: str) -> str:
    end = bisect_right(range(1, len(text) + 1), PAGE, key=lambda end: _sent(text[:end]))
    if end == len(text):
        return text
    breaks = (text.rfind(gap, end // 2, end) + 1 for gap in "\n ")
    return text[: next(filter(None, breaks), end)]


def _sent(text: str) -> int:
    return len(json.dumps(text, ensure_ascii=False))
