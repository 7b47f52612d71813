from pathlib import Path
from typing import Annotated, Any

import typer

from unswayed.cli.running import AsJson, MaxCost, Pack, SharedWith

app = typer.Typer()

_STRATEGY = "How the chair writes. See: unswayed list strategies."


@app.command()
def council(
    question: Annotated[str, typer.Argument(help="The question, or - to read it from stdin.")],
    pack: Pack = None,
    strategy: Annotated[str | None, typer.Option(metavar="ID", help=_STRATEGY)] = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER:NAME", help="Each seats one member.")
    ] = None,
    chair: Annotated[
        str | None, typer.Option(metavar="PROVIDER:NAME", help="The model that writes the answer.")
    ] = None,
    file: Annotated[
        list[Path] | None,
        typer.Option(readable=False, help="A PDF, DOCX, Markdown or text file to attach."),
    ] = None,
    repo: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A git repository, whose last commit members can read."),
    ] = None,
    follows: Annotated[
        str | None, typer.Option(metavar="ID", help="Follow up that council, with its thread.")
    ] = None,
    project: SharedWith = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Ask a council: members answer alone, rank each other blind, and a chair writes one answer."""
    from unswayed.catalog.pack_files import unpack
    from unswayed.cli import connecting, outcomes
    from unswayed.client.calls import given
    from unswayed.text import files

    asked: dict[str, Any] = unpack(pack) | given(strategy=strategy, chair=chair, models=model)
    asked |= given(project=project, repo=repo)
    if question == "-":
        piped = typer.get_binary_stream("stdin").read(files.MAX_BYTES + 1)
        found = files.read_document(files.STDIN, piped)
        question, asked["text_kind"] = found.text, found.kind
    with connecting.connect() as client:
        asked |= {"files": [client.upload(path).id for path in file or []], "follows": follows}
        started = connecting.starting(
            lambda: client.start_council(question, max_cost=max_cost, **asked)
        )
        outcomes.see_through(client, "council", started.id, as_json)


@app.command()
def synthesise(
    id: Annotated[str, typer.Argument(help="A finished council.")],
    strategy: Annotated[str, typer.Option(metavar="ID", help=_STRATEGY)],
    as_json: AsJson = False,
) -> None:
    """Have a council's chair write again under another strategy, for one call."""
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        started = connecting.starting(lambda: client.synthesise(id, strategy))
        outcomes.see_through(client, "council", started.id, as_json)
