from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def setup(
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="PROVIDER:NAME", help="Seat this, the first as chair. Repeatable."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Write the file without asking.")
    ] = False,
) -> None:
    """Find your models, try each, and save them as the default panel.

    It stores no key. Exits 1 if nothing was saved.
    """
    from unswayed.cli import setup_steps

    setup_steps.run(model or [], yes=yes)
