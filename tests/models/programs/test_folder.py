import pytest

from unswayed.models.programs import folder
from unswayed.snapshots.files import Snapshot


@pytest.mark.parametrize(
    "path",
    [
        ".claude/settings.json",
        "lib/CLAUDE.local.md",
        "Agents.MD",
        ".codex/config.toml",
        "deep/.gemini/system.md",
        "GEMINI.md",
        ".mcp.json",
        ".env.local",
        ".git/hooks/pre-commit",
        ".g\N{ZERO WIDTH NON-JOINER}it/config",
        "../outside",
        "/outside",
    ],
)
def test_what_would_configure_a_program_or_leave_the_folder_is_left_out(path):
    assert not folder.is_offered(path)


def test_odd_names_cost_only_their_own_files(tmp_path):
    kept = {".github/ci.yml": "on: push\r\n", "a": "迁移", "agents.py": "", "-rf x": "1"}
    odd = {"a/b": "Below a file.", "n" * 300: "", "deep/" * 900 + "x": "", "nul\0": ""}
    folder.fill(tmp_path / "files", Snapshot.of(kept | odd))
    found = (path for path in (tmp_path / "files").rglob("*") if path.is_file())
    assert {str(p.relative_to(tmp_path / "files")): p.read_bytes().decode() for p in found} == kept
