"""What `unswayed list` shows for each kind."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from rich.table import Table

from unswayed.cli.terminal import out, plain, print_json, tell
from unswayed.client import Client

_PROPOSAL = ("id", "created_at", "status", "resolution", "title")
_ENTRY = ("id", "source", "display_name", "description")

# How to fetch each kind, its columns, and what to say when there is none.
_KINDS: dict[str, tuple[Callable[[Client, int | None], list[Any]], tuple[str, ...], str]] = {
    "inbox": (lambda c, n: c.inbox(limit=n), _PROPOSAL, "Nothing waits for you."),
    "escalations": (lambda c, n: c.escalations(limit=n), _PROPOSAL, "Nothing waits for a person."),
    "proposals": (
        lambda c, n: c.list_proposals(limit=n),
        _PROPOSAL,
        "No proposals yet. Try: unswayed review FILE",
    ),
    "debates": (
        lambda c, n: c.list_debates(limit=n),
        ("id", "created_at", "status", "topic"),
        "No debates yet. Try: unswayed debate TOPIC",
    ),
    "councils": (
        lambda c, n: c.list_councils(limit=n),
        ("id", "created_at", "status", "question"),
        "No councils yet. Try: unswayed council QUESTION",
    ),
    "strategies": (lambda c, n: c.list_strategies()[:n], _ENTRY, "No strategies."),
    "personas": (lambda c, n: c.list_personas()[:n], _ENTRY, "No personas."),
    "packs": (lambda c, n: c.list_packs()[:n], _ENTRY, "No packs."),
    "projects": (lambda c, n: c.list_projects()[:n], ("id", "name"), "No projects."),
    "agents": (
        lambda c, n: c.list_agents()[:n],
        ("id", "name", "kind", "role", "active"),
        "No agents.",
    ),
}


def show(client: Client, kind: str, limit: int | None, as_json: bool) -> None:
    fetch, columns, when_empty = _KINDS[kind]
    items = fetch(client, limit)
    if as_json:
        print_json(items)
    elif not items:
        tell(when_empty)
    else:
        table = Table(box=None, pad_edge=False)
        for column in columns:
            title = column.removeprefix("display_").removesuffix("_at")
            table.add_column(title, no_wrap=column == "id", overflow="fold")
        for item in items:
            table.add_row(*(plain(_cell(getattr(item, column))) for column in columns))
        out.print(table)


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d}"
    text = " ".join(str("" if value is None else value).split())
    return text if len(text) <= 200 else f"{text[:199]}…"
