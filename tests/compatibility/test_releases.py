"""Each file in releases/ is a data folder that was killed in mid-run, and its export.

With `--database postgresql` the export goes into PostgreSQL.
"""

import asyncio
import json
import tarfile
import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from tests.compatibility import midway, sample, stored
from tests.compatibility.release import RELEASES
from tests.councils.scripts import SYNTHESIS, stage
from tests.faults.forks import Server
from tests.proposals.scripts import opinion
from tests.proposals.teams import events
from tests.servers import Member, environment
from unswayed.client import Client

pytestmark = pytest.mark.parametrize("way", ["folder", "export"])

VERSIONS = ["0.1.0", "0.2.0"]


@dataclass
class Upgraded:
    url: str
    keys: dict
    then: dict

    def member(self, name):
        return Member(self.url, {"id": "", "name": name, "key": self.keys[name]})

    def running(self):
        runs = [run for path, run in self.then["Root"].items() if path.startswith("runs/")]
        return [run["id"] for run in runs if run["status"] == "running"]


@pytest.fixture
def upgrade(way, tmp_path, home, model, cli):
    """Serves a stored folder, checks all that it holds, and then lets its running work finish."""
    checked = threading.Event()

    async def once_checked(request):
        while not checked.is_set():
            await asyncio.sleep(0.02)
        return sample.everyone(request)

    @contextmanager
    def upgrade(name):
        with tarfile.open(RELEASES / f"{name}.tar.xz") as packed:
            packed.extractall(folder := tmp_path / "release", filter="data")
        known = json.loads((folder / "known.json").read_text())
        model.script = once_checked
        if way == "folder":
            env = environment(folder / "home", model, UNSWAYED_DATABASE_URL="")
        else:
            env = environment(home, model)
            assert cli("import", folder / "export.jsonl").exit_code == 0
        # The stored budget refuses a model that has shown no cost, unless it is said to be free.
        env["UNSWAYED_ENDPOINTS"] = json.dumps({"standin": {"url": model.url, "free": True}})
        with Server(env) as server:
            upgraded = Upgraded(server.url, known["keys"], known["readings"])
            assert_all_is_as_stored(upgraded)
            checked.set()
            assert upgraded.running()
            for id in upgraded.running():
                run = upgraded.member("Root").settled(id)
                assert run["status"] == "finished", run["error"]
            yield upgraded

    return upgrade


def assert_all_is_as_stored(upgraded):
    for kind, title in (("proposals", "title"), ("debates", "topic"), ("councils", "question")):
        for one in upgraded.then["Root"][kind]:
            found = upgraded.member("Root").get(f"/api/{kind}", params={"search": one[title]})
            assert one["id"] in [hit["id"] for hit in found.json()]
    for name in upgraded.keys:
        member = upgraded.member(name)
        for path, reading in upgraded.then[name].items():
            # An empty list may stand for one that this member was not allowed to read.
            if not (reading and (shape := stored.shape_of(path))):
                continue
            then = stored.part(reading, shape)
            if path.rpartition("/")[2] in upgraded.running():
                then.pop("usage", None)  # Its calls have begun again.
            assert stored.as_far_as(member.ok("GET", f"/api/{path}"), then) == then, (name, path)
    then = upgraded.then["events"]
    now = events(upgraded.member("Root"), lambda event: event["id"] >= then[-1]["id"])
    assert stored.as_far_as(now, then) == then


@pytest.mark.parametrize("release", VERSIONS)
def test_a_released_folder_opens_whole_and_its_work_goes_on(release, upgrade, model):
    with upgrade(release) as upgraded, Client(upgraded.url, upgraded.keys["Root"]) as root:
        [council] = upgraded.running()
        assert root.get_council(council).synthesis == SYNTHESIS
        assert [stage(request) for request in model.requests] == ["synthesis"]
        [escalated] = root.escalations()
        assert root.decide(escalated.id, "approved", "Signed off.").resolution == "approved"
        with Client(upgraded.url, upgraded.keys["Platform"]) as voter:
            [waiting] = [one for one in voter.inbox() if "vote" in one.actions]
            assert voter.vote(waiting, **opinion(1, "reject")).rounds[0].revealed


@pytest.mark.parametrize("release", VERSIONS)
def test_work_left_half_done_keeps_its_half_and_finishes(release, upgrade, model):
    with upgrade(f"{release}-midway") as upgraded:
        root, then = upgraded.member("Root"), upgraded.then["Root"]

        def before_and_after(kind, number=0):
            before = then[kind][number]
            return before, root.ok("GET", f"/api/{kind}/{before['id']}")

        before, voted = before_and_after("proposals", 1)
        [early] = before["rounds"][0]["submitted"]
        said = {one["agent_id"]: one["reasoning"] for one in voted["rounds"][0]["opinions"]}
        assert (len(said), said[early]) == (3, midway.EARLY_REASONING)
        assert voted["resolution"] == "rejected"
        ballots = [request.text for request in model.requests if "vote" in request.fields]
        assert sum(midway.HALF_VOTED in text for text in ballots) == 2

        before, argued = before_and_after("proposals", 0)
        [was], (first, second) = before["rounds"], argued["rounds"]
        assert stored.as_far_as(first["opinions"], was["opinions"]) == was["opinions"]
        assert (len(was["cards"]), len(first["cards"]), second["consensus"]) == (0, 1, "rejected")

        before, debate = before_and_after("debates")
        [room], said = before["rooms"], [message["content"] for message in before["messages"]]
        assert (room["status"], room["phase"]) == ("running", "diagnosis")
        assert [message["content"] for message in debate["messages"]][: len(said)] == said
        assert debate["cards"][0]["room_id"] == room["id"]
        lines, begun = debate["rooms"][0]["transcript"], room["transcript"]
        assert stored.as_far_as(lines[: len(begun)], begun) == begun
        assert debate["cards"][0]["transcript"] == lines
        assert {line["phase"] for line in lines[len(begun) :]} == {"diagnosis", "resolution"}

        before, council = before_and_after("councils")
        assert stored.as_far_as(council["answers"], before["answers"]) == before["answers"]
        assert (len(before["rankings"]), len(council["rankings"])) == (1, 4)
        [counted] = before["rankings"]
        assert counted in [stored.as_far_as(one, counted) for one in council["rankings"]]
        assert sum("order" in request.fields for request in model.requests) == 3
        assert council["synthesis"] == SYNTHESIS
