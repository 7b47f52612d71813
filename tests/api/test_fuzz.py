import subprocess
import sys
from pathlib import Path

import pytest

# With these the fuzzer can lock itself out, so they get a key of their own.
ROSTER = r"^/api/agents/"


@pytest.mark.parametrize("part", ["--exclude-path-regex", "--include-path-regex"])
def test_no_generated_request_gets_a_500(server, team, tmp_path, part):
    team.propose()
    team.vote("approve")
    server.root.ok("PATCH", f"/api/orgs/{team.org.id}", allowed_models=[])
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {team.admin.key}", part, ROSTER),
            *("--checks", "not_a_server_error", "--phases", "fuzzing"),
            *("--seed", "1", "--max-examples", "8", "--generation-database", "none"),
            *("--suppress-health-check", "all"),
            # A stream never ends.
            *("--exclude-operation-id", "follow_events"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:]
    assert part == "--include-path-regex" or team.admin.get("/api/me").is_success
