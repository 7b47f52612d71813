import subprocess
import sys
from pathlib import Path


def test_no_generated_request_gets_a_500(server, team, tmp_path):
    team.propose()
    team.vote("approve")
    # With no model allowed and no webhook host that it could guess, no request reaches further.
    server.root.ok("PATCH", f"/api/orgs/{team.org.id}", allowed_models=[])
    run = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {team.admin.key}"),
            *("--checks", "not_a_server_error", "--phases", "fuzzing"),
            *("--seed", "1", "--max-examples", "12", "--generation-database", "none"),
            # The first never ends, and the others would lock the fuzzer out.
            *("--exclude-operation-id", "follow_events"),
            *("--exclude-path-regex", r"/agents/\{id\}/key"),
            *("--suppress-health-check", "all"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout[-6000:]
    assert team.admin.ok("GET", "/api/me")["role"] == "admin"
