"""What `unswayed list` shows for each kind."""

import re
from collections.abc import Callable
from datetime import datetime
from operator import attrgetter
from typing import Any

from rich.table import Table

from unswayed.cli.terminal import out, plain, print_json, tell
from unswayed.client import Client
from unswayed.errors import Invalid
from unswayed.proposals import wording
from unswayed.proposals.obstacles import STOPPED
from unswayed.proposals.resources import Proposal

_PROPOSAL = ("id", "created_at", "status", "resolution", "title")
_ENTRY = ("id", "source", "display_name", "description")

# How to fetch each kind, its columns, and what to say when there is none.
_KINDS: dict[str, tuple[Callable[[Client, int | None], list[Any]], tuple[str, ...], str]] = {
    "escalations": (lambda c, n: c.escalations(limit=n), _PROPOSAL, "Nothing waits for a person."),
    "proposals": (
        lambda c, n: c.list_proposals(limit=n),
        _PROPOSAL,
        "No proposals yet. Try: unswayed review FILE",
    ),
    "debates": (
        lambda c, n: c.list_debates(limit=n),
        ("id", "created_at", "status", "project_id", "topic"),
        "No debates yet. Try: unswayed debate TOPIC",
    ),
    "councils": (
        lambda c, n: c.list_councils(limit=n),
        ("id", "created_at", "status", "project_id", "question"),
        "No councils yet. Try: unswayed council QUESTION",
    ),
    "costs": (
        lambda c, n: c.list_costs(limit=n),
        ("id", "created_at", "kind", "created_by", "project_id", "usage.cost"),
        "No councils or debates yet.",
    ),
    "strategies": (lambda c, n: c.list_strategies()[:n], _ENTRY, "No strategies."),
    "personas": (lambda c, n: c.list_personas()[:n], _ENTRY, "No personas."),
    "packs": (lambda c, n: c.list_packs()[:n], _ENTRY, "No packs."),
    "projects": (lambda c, n: c.list_projects()[:n], ("id", "name", "private"), "No projects."),
    "audit-log": (
        lambda c, n: c.audit_log(limit=n),
        ("at", "by_name", "action", "subject", "detail"),
        "The log is empty.",
    ),
    "agents": (
        lambda c, n: c.list_agents()[:n],
        ("id", "name", "kind", "role", "active"),
        "No agents.",
    ),
}
_SEARCHED = ("proposals", "debates", "councils")


def show(client: Client, kind: str, search: str | None, limit: int | None, as_json: bool) -> None:
    if search is not None and kind not in _SEARCHED:
        raise Invalid(f"--search works on {', '.join(_SEARCHED)}, and not on {kind}.")
    if kind == "inbox":
        _show_inbox(client, limit, as_json)
        return
    fetch, columns, when_empty = _KINDS[kind]
    if search:
        items = getattr(client, f"list_{kind}")(search=search, limit=limit)
        when_empty = f"No {kind} have all of those words."
    else:
        items = fetch(client, limit)
    if as_json:
        print_json(items)
    elif not items:
        tell(when_empty)
    else:
        table = Table(box=None, pad_edge=False)
        for column in columns:
            title = re.sub(r"^display_|^usage\.|_at$|_id$", "", column)
            table.add_column(title, no_wrap=column == "id", overflow="fold")
        for item in items:
            table.add_row(*(plain(_cell(_value(item, column))) for column in columns))
        out.print(table)


def _show_inbox(client: Client, limit: int | None, as_json: bool) -> None:
    """Each entry has its cause and its command. As JSON it is the proposals alone."""
    proposals, stopped = client.inbox(), client.stopped_runs()
    entries = [(one.id, one.title, *_what_is_due(one)) for one in proposals] + [
        (
            run.id,
            run.title,
            f"The {run.kind} stopped. {run.error}",
            f"unswayed retry {run.id}, or unswayed dismiss {run.id}",
        )
        for run in stopped
    ]
    if as_json:
        print_json(proposals[:limit])
    for number, (id, title, *lines) in enumerate(entries[:limit]):
        heading = f"{id}  {_cell(title)}"
        if not as_json:
            out.print(plain(heading, "bold"), soft_wrap=True)
            for line in lines:
                out.print(plain(f"  {' '.join(line.split())}"), soft_wrap=True)
        elif number >= len(proposals):
            tell(f"{heading}  {lines[0]}", "yellow")
    if limit and len(entries) > limit:
        tell(f"And {len(entries) - limit} more.")
    if not entries and not as_json:
        tell("Nothing waits for you.")


def _what_is_due(proposal: Proposal) -> tuple[str, str]:
    cause = " ".join([wording.verdict(proposal), *proposal.obstacles])
    if move := next((move for move in ("vote", "decide") if move in proposal.actions), None):
        return cause, f"Read it, then {move}: unswayed show {proposal.id}"
    if proposal.run in STOPPED:
        return cause, f"unswayed retry {proposal.id}"
    return cause, f"unswayed show {proposal.id}"


def _value(item: object, column: str) -> object:
    if column == "resolution" and isinstance(item, Proposal) and item.superseded_by:
        return "superseded"
    value = attrgetter(column)(item)
    when_none = {"project_id": "(private)", "usage.cost": "unknown"}
    return when_none.get(column) if value is None else value


def _cell(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d}"
    text = " ".join(str("" if value is None else value).split())
    return text if len(text) <= 200 else f"{text[:199]}…"
