import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.compatibility.sample import everyone
from tests.debates.scripts import playing, step
from tests.servers import MODEL

# With these the fuzzer can lock itself out, so they get a key of their own.
ROSTER = r"^/api/agents/"
# Its personas have nothing to say, so a debate ends after a lap, whatever caps it was given.
brief = playing(turn={"message": "Thanks!"})


@pytest.fixture
def fuzz(server, team, model, tmp_path):
    """Sends generated requests. The only model that they may name is the stand-in."""
    model.script = lambda request: brief(request) if step(request) else everyone(request)
    server.root.ok("PATCH", f"/api/orgs/{team.org.id}", allowed_models=[MODEL])

    def fuzz(*selection):
        run = subprocess.run(
            [
                Path(sys.executable).with_name("schemathesis"),
                *("run", f"{server.url}/openapi.json", *selection),
                *("--header", f"Authorization: Bearer {team.admin.key}"),
                *("--checks", "not_a_server_error", "--phases", "fuzzing"),
                *("--seed", "1", "--max-examples", "8", "--generation-database", "none"),
                *("--suppress-health-check", "all"),
                # A stream never ends.
                *("--exclude-operation-id", "follow_events"),
            ],
            cwd=tmp_path,
            env=os.environ | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("fuzz_hooks.py"))},
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stdout[-6000:]

    return fuzz


def endings(member, kind):
    return {member.settled(one["id"])["status"] for one in member.ok("GET", f"/api/{kind}")}


def test_generated_councils_and_debates_start_and_run_to_their_end(fuzz, server, team):
    logged = len(server.log)

    fuzz("--include-path-regex", r"^/api/(councils|debates)$", "--mode", "positive")

    assert "finished" in endings(team.admin, "councils") & endings(team.admin, "debates")
    assert "Traceback" not in server.log[logged:]


def test_no_generated_request_gets_a_500(fuzz, team):
    team.propose()
    team.vote("approve")

    fuzz("--exclude-path-regex", ROSTER)

    for kind in ("councils", "debates"):
        endings(team.admin, kind)  # Or their calls would reach the next test's model.


def test_no_generated_request_gets_a_500_from_the_roster(fuzz):
    fuzz("--include-path-regex", ROSTER)
