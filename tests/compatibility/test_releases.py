"""Each file in releases/ is a data folder that was killed in mid-run, and its export."""

import json
import tarfile

import pytest
from typer.testing import CliRunner

from tests.compatibility import sample
from tests.compatibility.release import RELEASES
from tests.councils.scripts import stage
from tests.faults.forks import Server
from tests.proposals.scripts import opinion
from tests.servers import environment
from unswayed.cli import app
from unswayed.client import Client


def as_far_as(now, then):
    """A later release may add fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now


@pytest.mark.parametrize("way", ["folder", "export"])
@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)
def test_an_earlier_release_reads_the_same_and_its_work_goes_on(
    release, way, tmp_path, home, model
):
    folder = tmp_path / "release"
    with tarfile.open(release) as packed:
        packed.extractall(folder, filter="data")
    known = json.loads((folder / "known.json").read_text())
    keys, model.script = known["keys"], sample.everyone
    if way == "folder":
        env = environment(folder / "home", model, UNSWAYED_DATABASE_URL="")
    else:
        env = environment(home, model)
        assert CliRunner().invoke(app, ["import", str(folder / "export.jsonl")]).exit_code == 0

    assert as_far_as(sample.readings(env, keys), known["readings"]) == known["readings"]

    with Server(env) as server, Client(server.url, keys["Root"]) as root:
        assert root.wait(root.list_councils()[0].id).status == "finished"
        assert [stage(request) for request in model.requests] == ["synthesis"]
        [escalated] = root.escalations()
        assert root.decide(escalated.id, "approved", "Signed off.").resolution == "approved"
        with Client(server.url, keys["Platform"]) as voter:
            [waiting] = voter.inbox()
            assert voter.vote(waiting, **opinion(1, "reject")).rounds[0].revealed
