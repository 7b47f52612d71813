import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from unswayed.models.programs.known import PROGRAMS


class Fakes:
    """A folder for `PATH`, with a fake of each program."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        source = Path(__file__).with_name("fake_program.py").read_text()
        for program in PROGRAMS.values():
            (folder / program.command).write_text(f"#!{sys.executable} -IS\n{source}")
            (folder / program.command).chmod(0o755)
            self.plan(program.command)
        for name in ("git", "sleep"):
            (folder / name).symlink_to(shutil.which(name))
        (folder / "starts").touch()

    def plan(self, command, **how):
        (self.folder / f"{command}.json").write_text(json.dumps(how))

    @property
    def starts(self):
        """What each start for an answer was given."""
        lines = (self.folder / "starts").read_text().splitlines()
        return [SimpleNamespace(**json.loads(line)) for line in lines]


@pytest.fixture
def fakes(tmp_path, monkeypatch):
    """No program or login of this machine can be found."""
    fakes = Fakes(tmp_path / "bin")
    monkeypatch.setenv("PATH", str(fakes.folder))
    monkeypatch.delenv("CLAUDE_CODE_OAUTH_TOKEN", raising=False)
    monkeypatch.delenv("CODEX_API_KEY", raising=False)
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "logins"))
    return fakes
