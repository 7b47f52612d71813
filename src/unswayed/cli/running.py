"""What all commands share: their common options, and how they end on an error."""

import sys
from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from unswayed.cli import signals
from unswayed.errors import UnswayedError

ProposalId = Annotated[str, typer.Argument(help="The proposal's id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the API's resource, and nothing else.")]
Format = Literal["md", "html", "comment", "github"]
AsFormat = Annotated[
    Format | None,
    typer.Option(help="The whole record, a short Markdown comment, or Actions annotations."),
]
Pack = Annotated[str | None, typer.Option(help="A pack's id, or a YAML file.", show_default=False)]
SharedWith = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Share it with this project. Default: it is yours alone."),
]
MaxCost = Annotated[
    float | None, typer.Option(min=0, metavar="DOLLARS", help="Make no more calls past this cost.")
]


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                # A pipe would get the system's code page, such as cp1252 on Windows.
                stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        try:
            with signals.as_interrupts():
                return super().invoke(ctx)
        except UnswayedError as error:
            from unswayed.cli.terminal import tell

            tell(f"Error: {error.detail}", "red")
            raise typer.Exit(1) from None
