import json
import os
import subprocess
import sys
from pathlib import Path

TINY = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def processes_with(variable):
    def has_it(process):
        try:
            return variable.encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if has_it(process)]


def test_a_review_runs_on_a_real_model_which_then_stops(client, home):
    client.add_project("Quick", policy={"max_rounds": 1})
    command = [sys.executable, "-m", "unswayed", "review", "-", "--project", "Quick", "--json"]
    run = subprocess.run(
        [*command, "--model", TINY, "--model", TINY],
        input="Add nightly backups of the billing database.",
        env=os.environ | {"REVIEW": str(home)},
        capture_output=True,
        text=True,
    )
    assert run.returncode in (0, 1, 3, 4), run.stderr
    [round] = json.loads(run.stdout)["rounds"]
    assert len(round["submitted"]) + len(round["failed"]) == 2
    # A model this small may ramble or repeat a concern, but the path to it must work.
    for failure in round["failed"]:
        assert "could not be used" in failure["error"] or "cut off" in failure["error"]
    assert processes_with(f"REVIEW={home}") == []
