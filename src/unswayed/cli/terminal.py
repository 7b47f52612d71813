"""Results go to stdout and progress to stderr. Text from files and models prints as written."""

import json
from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

from unswayed.runs.resources import Usage
from unswayed.text.showing import count as count
from unswayed.text.showing import dollars
from unswayed.text.showing import visible as visible

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style, overflow="fold")


def tell(text: str, style: str = "") -> None:
    err.print(plain(text, style), soft_wrap=True)


def print_json(resource: BaseModel | Sequence[BaseModel]) -> None:
    print(json.dumps(to_jsonable_python(resource), indent=2))


def cost_line(usage: Usage) -> Text:
    cost = dollars(usage.cost)
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return plain(f"{count(usage.calls, 'call')}, {tokens}, {cost}", "dim")
