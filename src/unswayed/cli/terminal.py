"""Results go to stdout and progress to stderr. Text from files and models prints as written."""

import json
import re
from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

from unswayed.runs.resources import Usage

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """With its control codes spelt out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style, overflow="fold")


def tell(text: str, style: str = "") -> None:
    err.print(plain(text, style), soft_wrap=True)


def print_json(resource: BaseModel | Sequence[BaseModel]) -> None:
    print(json.dumps(to_jsonable_python(resource), indent=2))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def cost_line(usage: Usage) -> Text:
    cost = "cost unknown" if usage.cost is None else f"${usage.cost:.4f}" if usage.cost else "free"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return plain(f"{count(usage.calls, 'call')}, {tokens}, {cost}", "dim")
