from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def records(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Such as docs/decisions.")],
    project: Annotated[str, typer.Option(metavar="NAME", help="Whose decisions.")] = "default",
) -> None:
    """Write a short page for each decision, in the MADR layout, and an index.

    It prints the files that changed, and touches none that it did not write.
    """
    from unswayed.cli import connecting
    from unswayed.cli.terminal import count, tell, visible

    with connecting.connect() as client:
        written = client.write_records(folder, project)
    for path in written.changed:
        print(visible(str(path)))
    for path in written.edited:
        tell(f"{path} is out of date, but was edited. Remove it to get a new one.", "yellow")
    changed = count(len(written.changed), "file")
    tell(f"The project {project}: {changed} written, {len(written.unchanged):,} unchanged.")
