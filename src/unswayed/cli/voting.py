import re
from typing import Annotated, Any, Literal

import typer

from unswayed.cli.running import AsJson, ProposalId

app = typer.Typer()

Choice = Annotated[str | None, typer.Option(metavar="TEXT", help="The option that you approve.")]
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
def vote(
    id: ProposalId,
    vote: Vote,
    reasoning: Annotated[str, typer.Option(help="Why you vote so.")],
    choice: Choice = None,
    condition: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="You approve only if this is met.")
    ] = None,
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
            choice=choice,
            conditions=condition or (),
            changed_because=changed_because,
            round=round,
        )
        proposal = proposal_progress.await_result(client, proposal, 0)
    outcomes.finish(proposal, as_json)


@app.command()
def decide(
    id: ProposalId,
    ruling: Ruling,
    note: Annotated[str, typer.Option(help="Why. It stands in the record beside the tally.")],
    choice: Choice = None,
    round: RoundRead = None,
    as_json: AsJson = False,
) -> None:
    """End an escalation, as a person."""
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        proposal = client.decide(id, ruling, note, choice=choice, round=round)
    outcomes.finish(proposal, as_json, brief=True)


@app.command()
def finding(
    id: Annotated[str, typer.Argument(help="The finding's or condition's id.")],
    state: Closed,
    note: Annotated[str, typer.Option(help="What mended it, or why it is no fault.")],
    as_json: AsJson = False,
) -> None:
    """Answer a finding or a condition: your own, or one on a proposal that you may decide.

    A condition is met with `fixed`, and waived with `dismissed`.
    """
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
