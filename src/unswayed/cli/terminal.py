"""Results go to stdout and progress to stderr. Text from files and models prints as written."""

import json
import os
import re
from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

from unswayed.runs.resources import Usage
from unswayed.text.showing import count as count
from unswayed.text.showing import dollars
from unswayed.text.showing import visible as visible

# GitHub's runner obeys `::name` at the start of a line, and `##[name]` anywhere in one.
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|##(?=\[)", re.MULTILINE)

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(visible(text), style, overflow="fold")


def for_log(text: str) -> str:
    """In GitHub Actions, with a backslash in whatever the runner would take for a command."""
    return _RUNNER_COMMAND.sub(r"\g<0>\\", text) if os.environ.get("GITHUB_ACTIONS") else text


def tell(text: str, style: str = "") -> None:
    err.print(plain(for_log(visible(text)), style), soft_wrap=True)


def print_json(resource: BaseModel | Sequence[BaseModel]) -> None:
    print(json.dumps(to_jsonable_python(resource), indent=2))


def cost_line(usage: Usage) -> Text:
    cost = dollars(usage.cost)
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return plain(f"{count(usage.calls, 'call')}, {tokens}, {cost}", "dim")
