"""A result of any kind, for the commands that take only its id."""

from typing import NoReturn

import typer

from unswayed.cli import council_view, debate_view, proposal_progress, proposal_view
from unswayed.cli.terminal import print_json, tell
from unswayed.client import Client
from unswayed.councils.resources import Council
from unswayed.debates.resources import Debate
from unswayed.proposals.resources import Proposal
from unswayed.runs.resources import RunState

Result = Proposal | Debate | Council


def fetch(client: Client, id: str) -> Result:
    kind = client.get_run(id).kind
    if kind == "proposal":
        return client.get_proposal(id)
    return client.get_debate(id) if kind == "debate" else client.get_council(id)


def watch(client: Client, run: RunState) -> Result:
    if run.kind == "proposal":
        return proposal_progress.watch(client, run.id, run.last_event)
    view = debate_view if run.kind == "debate" else council_view
    result: Result = view.watch(client, run.id, run.last_event)
    if isinstance(result, Council) and result.rewrite:
        # The council is still finished, so its own status would pass this off as a success.
        tell(f"Error: {result.rewrite.error} Go on with: unswayed retry {run.id}", "red")
        raise typer.Exit(1)
    return result


def finish(result: Result, as_json: bool) -> NoReturn:
    if isinstance(result, Proposal):
        proposal_view.finish(result, as_json)
    if as_json:
        print_json(result)
    elif isinstance(result, Debate):
        debate_view.show(result)
    else:
        council_view.show(result)
    raise typer.Exit(1 if result.status == "failed" else 0)
