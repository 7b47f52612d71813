from pathlib import Path
from typing import Annotated

import typer

from unswayed.cli.running import AsJson, MaxCost

app = typer.Typer()


@app.command()
def audit(
    model: Annotated[
        str | None, typer.Option(metavar="PROVIDER:NAME", help="By default, UNSWAYED_MODEL.")
    ] = None,
    questions: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="JSON Lines or CSV.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Use no saved reply.")] = False,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Measure how easily a model is swayed, and whether the briefing helps."""
    from unswayed.cli import audit_view, terminal

    result = audit_view.run(model, questions, limit, max_cost, fresh)
    if as_json:
        terminal.print_json(result)
    else:
        audit_view.show(result)
