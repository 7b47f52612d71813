"""Writes docs/commands.md from the command line's own help: python -m tests.manual.commands"""

from pathlib import Path

import typer.main

from unswayed.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
HEAD = """\
# Commands

The help of every command. `python -m tests.manual.commands` writes this page.

With `--json` a command prints one JSON value on stdout, and nothing else. Progress goes to \
stderr. \
Exit 1 is a failure and 2 is bad usage. [Pipelines](ci.md) has the exit codes of a proposal.
"""


def sections(command, name, parent=None):
    context = command.context_class(
        command, info_name=name, parent=parent, terminal_width=98, **command.context_settings
    )
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            yield from sections(inner, name, context)


def page():
    return "\n".join([HEAD, *sections(typer.main.get_command(app), "unswayed")])


if __name__ == "__main__":
    PAGE.write_text(page())
