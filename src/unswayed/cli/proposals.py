import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from unswayed.cli.running import AsFormat, AsJson, MaxCost, Pack

app = typer.Typer()

_FILE = "Markdown, reST, text, a diff, PDF or DOCX. - reads standard input."

File = Annotated[str, typer.Argument(help=_FILE)]
Id = Annotated[str, typer.Argument(help="The proposal's id.")]
Title = Annotated[str | None, typer.Option(help="By default the text's own, or the file's name.")]
Project = Annotated[str | None, typer.Option(metavar="NAME", help="Whose policy applies.")]
Ref = Annotated[
    str | None,
    typer.Option(help="The same ref and request give the same proposal. Another withdraws it."),
]
RoundRead = Annotated[
    int | None, typer.Option(min=1, help="The round that you read. Needed once it is amended.")
]
Vote = Literal["approve", "reject", "abstain"]
Ruling = Literal["approve", "reject"]
Closed = Literal["fixed", "dismissed"]

# As a compiler writes it. A path has a letter, so that a time of day is no place.
_PLACED = re.compile(r"(?P<path>(?=\S*[^\W\d])\S+):(?P<line>\d{1,9}):\s+(?P<text>.+)", re.DOTALL)


def _graded(help: str) -> Any:
    return typer.Option(metavar="[PATH:LINE: ]TEXT", help=help)


@app.command()
def review(
    file: Annotated[str | None, typer.Argument(help=_FILE)] = None,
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
    file: File,
    voter: Annotated[list[str], typer.Option(metavar="NAME", help="A required voter. Repeatable.")],
    title: Title = None,
    project: Project = None,
    ref: Ref = None,
    wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the result.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Open a proposal for named voters: a gate for CI.

    Exits 0 if this text is approved, 3 if rejected, 4 if escalated and 5 if pending.
    """
    from unswayed.cli import connecting, documents, outcomes, proposal_progress

    found = documents.read(file)
    with connecting.connect() as client:
        proposal = connecting.starting(
            lambda: client.propose(
                title or found.title,
                found.text,
                text_kind=found.kind,
                voters=voter,
                project=project,
                ref=ref,
            )
        )
        proposal = proposal_progress.await_result(client, proposal, wait)
    outcomes.finish(proposal, as_json, text=found.text)


@app.command()
def vote(
    id: Id,
    vote: Vote,
    reasoning: Annotated[str, typer.Option(help="Why you vote so.")],
    concern: Annotated[
        list[str] | None, typer.Option(help="Give two or more, also when you approve.")
    ] = None,
    blocker: Annotated[list[str] | None, _graded("A concern that holds an approval.")] = None,
    major: Annotated[list[str] | None, _graded("A concern that should be mended.")] = None,
    minor: Annotated[list[str] | None, _graded("A concern that can wait.")] = None,
    changed_because: Annotated[
        str | None, typer.Option(help="The argument that moved you, if your vote has changed.")
    ] = None,
    round: RoundRead = None,
    as_json: AsJson = False,
) -> None:
    """Submit your sealed opinion. It is final.

    A --concern counts as major if you reject, and else as minor.
    """
    from unswayed.cli import connecting, outcomes, proposal_progress

    graded = [
        _concern(text) | {"severity": severity}
        for severity, texts in (("blocker", blocker), ("major", major), ("minor", minor))
        for text in texts or []
    ]
    with connecting.connect() as client:
        proposal = client.vote(
            id,
            vote,
            reasoning,
            [*graded, *(concern or [])],
            changed_because=changed_because,
            round=round,
        )
        proposal = proposal_progress.await_result(client, proposal, 0)
    outcomes.finish(proposal, as_json)


@app.command()
def decide(
    id: Id,
    ruling: Ruling,
    note: Annotated[str, typer.Option(help="Why. It stands in the record beside the tally.")],
    round: RoundRead = None,
    as_json: AsJson = False,
) -> None:
    """End an escalation, as a person."""
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        proposal = client.decide(id, ruling, note, round=round)
    outcomes.finish(proposal, as_json, brief=True)


@app.command()
def finding(
    id: Annotated[str, typer.Argument(help="The finding's id.")],
    state: Closed,
    note: Annotated[str, typer.Option(help="What mended it, or why it is no fault.")],
    as_json: AsJson = False,
) -> None:
    """Answer a finding that you raised, or one on a proposal that you may decide."""
    from unswayed.cli import connecting
    from unswayed.cli.terminal import for_log, print_json, visible
    from unswayed.proposals import findings, wording

    with connecting.connect() as client:
        answered = client.answer_finding(id, state, note)
        proposal = client.get_proposal(findings.proposal_of(id))
    if as_json:
        print_json(answered)
        return
    print(for_log(visible(wording.answered(answered, proposal))))


def _concern(given: str) -> dict[str, Any]:
    if placed := _PLACED.fullmatch(given):
        return placed.groupdict() | {"line": int(placed["line"])}
    return {"text": given}
