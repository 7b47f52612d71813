from typing import Annotated

import typer

from unswayed.cli.running import AsJson, ProposalId

app = typer.Typer()

Note = Annotated[str | None, typer.Option(help="Why. It stands in the record.")]


@app.command("round")
def round_(
    id: ProposalId,
    file: Annotated[str | None, typer.Argument(help="The amended text, or - to pipe it.")] = None,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Start the next round after a split or, as a person who may decide, grant one more."""
    from unswayed.cli import connecting, documents, outcomes, proposal_progress

    found = None if file is None else documents.read(file)
    with connecting.connect() as client:
        proposal = client.start_round(
            id,
            description=found.text if found else None,
            text_kind=found.kind if found else None,
            note=note,
        )
        proposal = proposal_progress.await_result(client, proposal, 0)
    outcomes.finish(proposal, as_json)


@app.command()
def extend(
    id: ProposalId,
    days: Annotated[float, typer.Option(min=0, max=3650, help="By how much.")] = 7,
    note: Note = None,
    as_json: AsJson = False,
) -> None:
    """Put off the deadline of your proposal."""
    from datetime import timedelta

    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        proposal = client.extend(id, client.get_proposal(id).deadline + timedelta(days), note)
    outcomes.finish(proposal, as_json, brief=True)


@app.command()
def escalate(id: ProposalId, note: Note = None, as_json: AsJson = False) -> None:
    """Hand a proposal to a person.

    It ends the round. Those who may decide, and are not voters, can read the votes cast so far.
    """
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        proposal = client.escalate(id, note)
    outcomes.finish(proposal, as_json, brief=True)


@app.command()
def withdraw(id: ProposalId, note: Note = None, as_json: AsJson = False) -> None:
    """End your proposal with no decision. Its opinions become readable."""
    from unswayed.cli import connecting, outcomes

    with connecting.connect() as client:
        proposal = client.withdraw(id, note)
    outcomes.finish(proposal, as_json, brief=True)


@app.command()
def remind(id: ProposalId) -> None:
    """Remind those that a proposal waits for, by mail and in the project's chat."""
    from unswayed.cli import connecting
    from unswayed.cli.terminal import tell

    with connecting.connect() as client:
        client.remind(id)
    tell("The reminder is on its way.")
