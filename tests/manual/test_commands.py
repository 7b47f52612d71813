from typer.testing import CliRunner

from tests.manual import commands
from unswayed.cli import app


def test_page_of_commands_is_their_help():
    assert commands.PAGE.read_text() == commands.page(), "Run: python -m tests.manual.commands"


def test_shell_completes_commands_and_choices():
    def offered(line):
        asked = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env = asked | {"_UNSWAYED_COMPLETE": "complete_bash"}
        return CliRunner().invoke(app, env=env, prog_name="unswayed").stdout.split()

    assert offered("unswayed cou") == ["council"]
    assert offered("unswayed list esc") == ["escalations"]
