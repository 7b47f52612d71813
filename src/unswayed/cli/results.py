from typing import Annotated, Literal

import typer

from unswayed.cli.running import AsFormat, AsJson, MaxCost

app = typer.Typer()

Id = Annotated[str, typer.Argument(help="A proposal's, debate's or council's id.")]
Kind = Literal[
    "inbox",
    "escalations",
    "proposals",
    "debates",
    "councils",
    "strategies",
    "personas",
    "packs",
    "projects",
    "audit-log",
    "agents",
    "costs",
]


@app.command("list")
def list_(
    kind: Kind,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Only the results that have them all.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what waits for you, past results, or the catalog."""
    from unswayed.cli import connecting, lists

    with connecting.connect() as client:
        lists.show(client, kind, search, limit, as_json)


@app.command()
def show(
    id: Id,
    format: AsFormat = None,
    file: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print the text of one of its files.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print one proposal, debate, council or crux card."""
    from unswayed.cli import connecting, documents, outcomes
    from unswayed.debates.resources import DebateCard

    if format and (as_json or file):
        raise typer.BadParameter(f"Give --format or {'--json' if as_json else '--file'}, not both.")
    with connecting.connect() as client:
        result = outcomes.find(client, id)
        if file:
            attached = [] if isinstance(result, DebateCard) else result.files
            documents.show(client, attached, file, as_json)
            return
    outcomes.finish(result, as_json, format=format, has_run=False)


@app.command()
def retry(
    id: Id,
    replace: Annotated[
        list[str] | None,
        typer.Option(metavar="SEAT=MODEL", help="Another model for a proposal's failed seat."),
    ] = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Resume a run that failed or was interrupted. No saved call is made again."""
    from unswayed.cli import connecting, outcomes
    from unswayed.client.runs import replacements
    from unswayed.proposals.resources import Proposal

    with connecting.connect() as client:
        before = client.get_run(id)
        client.retry(id, max_cost=max_cost, replace=replacements(replace or []))
        result = outcomes.watch(client, before)
    outcomes.finish(result, as_json, advisory=isinstance(result, Proposal) and result.advisory)


@app.command()
def dismiss(id: Annotated[str, typer.Argument(help="A debate's or council's id.")]) -> None:
    """Take a stopped debate or council out of your inbox."""
    from unswayed.cli import connecting

    with connecting.connect() as client:
        client.dismiss(id)


@app.command()
def move(
    id: Annotated[str, typer.Argument(help="The id of a debate or council of yours.")],
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Share it, with its thread and files.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Make it yours alone.")] = False,
) -> None:
    """Move your debate or council to a project, or take it back."""
    from unswayed.cli import connecting
    from unswayed.cli.terminal import tell

    if private == (project is not None):
        raise typer.BadParameter("Give either --project NAME or --private.")
    with connecting.connect() as client:
        kind = client.move(id, project).kind
    tell(f"The {kind} is yours alone." if private else f"The {kind} is shared in {project}.")


@app.command()
def delete(id: Id) -> None:
    """Delete a result for good, with its files and saved calls."""
    from unswayed.cli import connecting

    with connecting.connect() as client:
        client.delete(id)
