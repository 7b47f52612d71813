import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import MODEL
from unswayed.settings import EMBEDDED_MODEL


def processes_with(variable):
    def has_it(process):
        try:
            return variable.encode() in (process / "environ").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if has_it(process)]


def assert_two_seats_vote(client, name, home):
    client.add_project("Quick", policy={"max_rounds": 1})
    command = [sys.executable, "-m", "unswayed", "review", "-", "--project", "Quick", "--json"]
    run = subprocess.run(
        [*command, "--model", name, "--model", name],
        input="Add nightly backups of the billing database. Keep each one for thirty days.",
        env=os.environ | {"REVIEW": str(home)},
        capture_output=True,
        text=True,
    )
    [round] = json.loads(run.stdout)["rounds"]
    assert round["failed"] == [], "A seat failed."
    assert [len(opinion["concerns"]) for opinion in round["opinions"]] == [2, 2]
    assert run.returncode in (0, 3, 4), run.stderr


def test_a_review_runs_on_a_real_model_which_then_stops(client, home):
    """On the default model, since the smaller ones seldom finish a ballot."""
    assert_two_seats_vote(client, EMBEDDED_MODEL, home)
    assert processes_with(f"REVIEW={home}") == []


def test_that_check_fails_on_a_model_that_only_rambles(client, model, home):
    model.script = lambda request: "Backups are, in many ways, a kind of backup."

    with pytest.raises(AssertionError, match="A seat failed"):
        assert_two_seats_vote(client, MODEL, home)
