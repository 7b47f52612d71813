"""How a command ends on a result of any kind: what it prints, and its exit code."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NoReturn

import typer

from unswayed import reports
from unswayed.cli import council_progress, debate_progress, printing, proposal_progress
from unswayed.cli.connecting import resumable
from unswayed.cli.running import Format
from unswayed.cli.terminal import err, out, plain, print_json, tell
from unswayed.client import Client
from unswayed.debates.resources import Debate, DebateCard
from unswayed.errors import Invalid, NotFound
from unswayed.proposals import gate, wording
from unswayed.proposals.resources import Proposal
from unswayed.reports import Result, as_annotations, as_text
from unswayed.reports.outline import Depth
from unswayed.runs.resources import RunKind, RunState

_EXITS: dict[gate.Ending, int] = {
    "approved": 0,
    "failed": 1,
    "superseded": 3,
    "rejected": 3,
    "withdrawn": 3,
    "amended": 3,
    "escalated": 4,
    "pending": 5,
}
_WATCHERS: dict[RunKind, Callable[[Client, str, int], Result]] = {
    "proposal": proposal_progress.watch,
    "debate": debate_progress.watch,
    "council": council_progress.watch,
}


def find(client: Client, id: str) -> Result:
    try:
        return client.get_result(id)
    except NotFound:
        with suppress(NotFound):
            return client.get_card(id)
        raise


def watch(client: Client, run: RunState) -> Result:
    return _WATCHERS[run.kind](client, run.id, run.last_event)


def see_through(client: Client, kind: RunKind, id: str, as_json: bool, after: int = 0) -> NoReturn:
    """Shows a debate's or council's progress, and then finishes on its result."""
    with resumable(client, id):
        ended = _WATCHERS[kind](client, id, after)
    # Whoever watched a debate has read its messages already.
    finish(ended, as_json, brief=kind == "debate" and out.is_terminal and err.is_terminal)


def finish(
    result: Result,
    as_json: bool,
    *,
    format: Format | None = None,
    brief: bool = False,
    has_run: bool = True,
    advisory: bool = False,
    text: str | None = None,
) -> NoReturn:
    """Prints the result and exits. `has_run` is false for a command that only looks at it."""
    if as_json:
        print_json(result)
    elif format:
        _write(result, format)
    else:
        printing.show(reports.of(result).down_to(Depth.SHORT if brief else Depth.SUMMARY))
        for command in _commands(result):
            # Rich would break a long line, and a command could then not be copied.
            out.print(plain(command), soft_wrap=True)
    if isinstance(result, Proposal):
        outcome = gate.outcome(result, advisory=advisory, text=text)
        _explain(result, outcome, as_json)
        raise typer.Exit(_EXITS[outcome])
    if format or isinstance(result, DebateCard):
        raise typer.Exit
    if isinstance(result, Debate):
        status, cause = result.status, result.ended_because
        if as_json and result.conclusion_error:
            tell(f"{result.conclusion_error}\nTo ask again: unswayed retry {result.id}", "yellow")
    else:
        # A council stays finished when its new synthesis fails.
        work = (result.rewrite if has_run else None) or result
        status, cause = work.status, work.error
    if status == "failed" or (has_run and status != "finished"):
        tell(f"Error: {cause}\nGo on with: unswayed retry {result.id}", "red")
        raise typer.Exit(1)
    raise typer.Exit


def _write(result: Result, format: Format) -> None:
    if format != "github":
        writers = {"md": reports.markdown, "html": reports.html, "comment": reports.comment}
        written = writers[format](result)
    elif isinstance(result, Proposal):
        written = as_annotations.annotations(result)
        # The annotations hold only the findings, so the log gets the verdict and the dissent.
        tell(as_text.document(reports.of(result).short()))
    else:
        raise Invalid("Only a proposal has findings to annotate. Give --format comment or md.")
    sys.stdout.buffer.write(written.encode())


def _explain(proposal: Proposal, outcome: gate.Ending, as_json: bool) -> None:
    """Says on stderr what the exit code would leave a reader to guess."""
    if as_json:
        if proposal.superseded_by or (proposal.status == "escalated" and outcome != "escalated"):
            tell(wording.verdict(proposal), "yellow")
        for other in proposal.other_attempts:
            tell(wording.other_attempt(other), "yellow")
        for notice in wording.for_the_author(proposal):
            tell(notice, "yellow")
    if outcome == "amended":
        tell("The voters approved an amended text, which does not cover this one.", "yellow")
    elif outcome == "failed":
        for failure in proposal.rounds[-1].failed:
            tell(f"{proposal.names[failure.agent_id]} failed: {failure.error}", "red")
        tell(f"Nothing is lost. Go on with: unswayed retry {proposal.id}")
        if proposal.rounds[-1].failed:
            tell("To give a seat another model, add: --replace SEAT=MODEL")
        tell("To check your models: unswayed doctor")


def _commands(result: Result) -> Iterator[str]:
    if isinstance(result, Proposal):
        round = f"--round {result.debate_round}" + " --choice OPTION" * bool(result.options)
        if "decide" in result.actions:
            yield f'Decide it: unswayed decide {result.id} approve|reject {round} --note "why"'
        if "vote" in result.actions:
            opinion = "--reasoning T --concern T --concern T"
            yield f"Vote: unswayed vote {result.id} approve|reject|abstain {round} {opinion}"
            yield "If you approve only on a condition, add: --condition T"
        if "start_round" in result.actions and result.status == "debating":
            yield f"Start the next round: unswayed round {result.id} [AMENDED_FILE]"
    elif isinstance(result, DebateCard) or (isinstance(result, Debate) and result.cards):
        card = result.cards[-1].id if isinstance(result, Debate) else result.id
        yield f'Challenge a card: unswayed challenge {card} "…"'
        yield f"Put its test to a vote: unswayed propose --from {card} --voter NAME --voter NAME"
    yield f"The whole record: unswayed show {result.id} --format md"
