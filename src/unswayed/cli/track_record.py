from pathlib import Path
from typing import Annotated, Literal

import typer

from unswayed.cli.running import AsJson, MaxCost, Pack, ProposalId

app = typer.Typer()

Verdict = Literal["approved", "rejected"]


@app.command()
def outcome(
    id: ProposalId,
    resolution: Verdict,
    choice: Annotated[str | None, typer.Option(metavar="TEXT", help="The right option.")] = None,
    note: Annotated[str | None, typer.Option(help="How you know.")] = None,
    as_json: AsJson = False,
) -> None:
    """Record what would have been right, as a person. It changes no resolution."""
    from unswayed.cli import connecting
    from unswayed.cli.terminal import out, plain, print_json
    from unswayed.proposals import wording

    with connecting.connect() as client:
        proposal = client.report_outcome(id, resolution, choice=choice, note=note)
    if as_json:
        print_json(proposal)
    else:
        out.print(plain(wording.outcome(proposal) or ""))


@app.command()
def track_record(
    project: Annotated[str | None, typer.Option(metavar="NAME", help="By default all.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print how often each model, agent and panel was right."""
    from unswayed.cli import connecting, track_record_view

    with connecting.connect() as client:
        track_record_view.show(client.track_record(project), as_json)


@app.command()
def backtest(
    file: Annotated[
        Path,
        typer.Argument(readable=False, help="A JSON line for each case: {text, outcome, …}."),
    ],
    pack: Pack = None,
    model: Annotated[
        list[str] | None, typer.Option(metavar="PROVIDER:NAME", help="Each one seats a voter.")
    ] = None,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose record it joins.")
    ] = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Run a panel on past cases with known outcomes, and add them to the record. For admins.

    Run again, it does only what is left. Exits 1 if any case is.
    """
    from unswayed.catalog import pack_files
    from unswayed.cli import connecting, track_record_view
    from unswayed.cli.terminal import count, tell

    seats = pack_files.seats(pack)
    with connecting.connect() as client:
        try:
            done = connecting.starting(
                lambda: client.backtest(
                    file,
                    project=project,
                    models=model or None,
                    max_cost=max_cost,
                    on_case=track_record_view.progress,
                    **seats,
                )
            )
        except KeyboardInterrupt:
            tell("\nInterrupted. Every reply so far is saved. To go on, run the same command.")
            raise typer.Exit(130) from None
        track_record_view.show(client.track_record(project or "default"), as_json)
    if done.left:
        tell(
            f"Error: {count(done.left, 'case')} of {done.total} left. To go on, run it again.",
            "red",
        )
        raise typer.Exit(1)
