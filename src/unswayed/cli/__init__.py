"""The command line. A module that declares commands imports the rest inside them, so that
`--help` stays quick."""

import atexit
import gc
from typing import Annotated

import typer

from unswayed.cli import (
    audit,
    councils,
    debates,
    doctor,
    moves,
    proposals,
    records,
    results,
    roster,
    serving,
    setup,
    track_record,
    transfer,
    voting,
)
from unswayed.cli.running import Commands

app = typer.Typer(
    cls=Commands,
    help="Decisions without groupthink: sealed proposals, debates and councils.",
    no_args_is_help=True,
    # Rich's help formatter takes longer to import than all the rest.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
_DELIBERATING = (proposals, voting, moves, debates, councils, results, records, track_record)
for module in (setup, *_DELIBERATING, serving, doctor, audit, roster, transfer):
    app.add_typer(module.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("unswayed"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Or the garbage collector would walk the imported libraries over and over, and again at exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    app(prog_name="unswayed")
