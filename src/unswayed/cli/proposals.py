from pathlib import Path
from typing import Annotated

import typer

from unswayed.cli.running import AsFormat, AsJson, MaxCost, Pack

app = typer.Typer()

_FILE = "Markdown, reST, text, a diff, PDF or DOCX. - reads standard input."

File = Annotated[str | None, typer.Argument(help=_FILE)]
Title = Annotated[str | None, typer.Option(help="By default the text's own, or the file's name.")]
Project = Annotated[str | None, typer.Option(metavar="NAME", help="Whose policy applies.")]
Ref = Annotated[
    str | None,
    typer.Option(help="The same ref and request give the same proposal. Another withdraws it."),
]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="TEXT", help="Offer two to twelve.")
]
Supersedes = Annotated[
    str | None, typer.Option(metavar="ID", help="The decision that it replaces, once approved.")
]
Cites = Annotated[
    list[str] | None, typer.Option(metavar="ID", help="A decision for voters to read. Repeatable.")
]
Rounds = Annotated[int | None, typer.Option(metavar="N", help="The most rounds. For admins.")]
Quorum = Annotated[
    int | None,
    typer.Option(metavar="N", help="Opinions that suffice once the rest have failed. For admins."),
]


@app.command()
def review(
    file: File = None,
    git: Annotated[
        str | None,
        typer.Option(metavar="RANGE", help="Review a change: main...HEAD, a..b or one commit."),
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Review what is staged.")] = False,
    repo: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The git repository that seats read. For a change: here."),
    ] = None,
    title: Title = None,
    options: Options = None,
    supersedes: Supersedes = None,
    cites: Cites = None,
    context: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", readable=False, help="Read, but not voted on. Repeatable."),
    ] = None,
    pack: Pack = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER:NAME", help="Each one seats a voter.")
    ] = None,
    project: Project = None,
    ref: Ref = None,
    rounds: Rounds = None,
    quorum: Quorum = None,
    crux: Annotated[bool, typer.Option("--crux", help="Hold a crux room between rounds.")] = False,
    advisory: Annotated[
        bool,
        typer.Option("--advisory", help="If held only for ready agreement, exit as voters agreed."),
    ] = False,
    max_cost: MaxCost = None,
    format: AsFormat = None,
    as_json: AsJson = False,
) -> None:
    """Have model seats vote on a file or a change in git, through all its rounds.

    Exits 0 if approved, 3 if rejected, 4 if escalated, 5 if pending and 1 on a failure.
    """
    if [file is not None, git is not None, staged].count(True) != 1:
        raise typer.BadParameter("Give exactly one of FILE, --git RANGE and --staged.")
    if format and as_json:
        raise typer.BadParameter("Give --format or --json, not both.")

    from unswayed.catalog import pack_files
    from unswayed.cli import connecting, documents, outcomes, proposal_progress

    found = None if file is None else documents.read(file)
    seats = pack_files.seats(pack)
    with connecting.connect() as client:
        files = [client.upload(path).id for path in context or []]
        started = connecting.starting(
            lambda: client.start_review(
                found.text if found else None,
                git=git,
                staged=staged,
                repo=repo,
                title=title or (found.title if found else None),
                text_kind=found.kind if found else None,
                models=model or None,
                files=files,
                project=project,
                ref=ref,
                options=options or (),
                supersedes=supersedes,
                cites=cites or (),
                max_rounds=rounds,
                quorum=quorum,
                crux=crux,
                max_cost=max_cost,
                advisory=advisory,
                **seats,
            )
        )
        proposal = proposal_progress.watch(client, started.id)
    text = found.text if found else started.description
    outcomes.finish(proposal, as_json, format=format, advisory=advisory, text=text)


@app.command()
def propose(
    voter: Annotated[list[str], typer.Option(metavar="NAME", help="A required voter. Repeatable.")],
    file: File = None,
    card: Annotated[
        str | None,
        typer.Option("--from", metavar="CARD", help="Propose this crux card's next test."),
    ] = None,
    title: Title = None,
    options: Options = None,
    supersedes: Supersedes = None,
    cites: Cites = None,
    project: Project = None,
    ref: Ref = None,
    rounds: Rounds = None,
    quorum: Quorum = None,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the result.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Open a proposal for named voters: a gate for CI.

    Exits 0 if this text is approved, 3 if rejected, 4 if escalated and 5 if pending.
    """
    if (file is None) == (card is None):
        raise typer.BadParameter("Give either FILE or --from CARD.")

    from unswayed.cli import connecting, documents, outcomes, proposal_progress

    with connecting.connect() as client:
        found = documents.of_card(client, card) if card else documents.read(file or "")
        proposal = connecting.starting(
            lambda: client.propose(
                title or found.title,
                found.text,
                text_kind=found.kind,
                voters=voter,
                project=project,
                ref=ref,
                options=options or (),
                supersedes=supersedes,
                cites=cites or (),
                max_rounds=rounds,
                quorum=quorum,
            )
        )
        proposal = proposal_progress.await_result(client, proposal, wait)
    outcomes.finish(proposal, as_json, text=found.text)
