"""A ref's result covers only what was asked, and of whom."""

import json

import pytest

from tests.proposals.scripts import panel
from tests.proposals.teams import NO_FLAGS
from tests.runs.proxy import Held, Proxy
from tests.servers import eventually
from unswayed import Client
from unswayed.errors import Forbidden


@pytest.fixture
def review(cli, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "adr.md").write_text("Prices change hourly.")
    seats = [{"name": name, "brief": "Look for leaks."} for name in ("Simplifier", "Tester")]
    (tmp_path / "pack.yaml").write_text(json.dumps({"personas": seats}))

    def run(*options):
        asked = ("--ref", "r", "--context", "adr.md", "--advisory", "--json", *options)
        result = cli("review", "-", *asked, input="Cache prices.")
        return result.exit_code, json.loads(result.stdout)["id"], result.stderr

    return run


@pytest.mark.parametrize(
    "change",
    [
        ("--title", "Drop the cache"),
        ("--context", "pack.yaml"),
        ("--model", "openai:one", "--model", "openai:two"),
        ("--pack", "pack.yaml"),
        ("--crux",),
    ],
    ids=lambda change: change[0],
)
def test_an_approval_does_not_cover_another_request(review, model, change):
    model.script = panel()
    code, id, _ = review()
    model.script = panel("reject")
    assert (code, review()[:2]) == (0, (0, id))
    code, other, told = review(*change)
    assert code == 3 and id in told
    assert f"rejected under this ref in proposal {other}" in review()[2]


def test_a_context_file_is_known_by_its_text(review, model, tmp_path):
    model.script = panel()
    id = review()[1]
    (tmp_path / "adr.md").write_text("Prices change yearly.")
    assert review()[1] != id


def test_another_panel_is_no_way_round_a_rejection(review, model, cli):
    model.script = panel("reject")
    _, rejected, _ = review()
    model.script = panel()
    code, id, _ = review("--pack", "pack.yaml")
    assert code == 4
    assert (
        f"rejected under this ref in proposal {rejected}" in cli("show", id, "--format=md").stdout
    )
    assert review()[:2] == (3, rejected)


@pytest.mark.parametrize(
    ("first", "resolution"),
    [(["reject"], "escalated"), (["approve", "reject"], "escalated"), (["approve"], "approved")],
)
def test_dropping_a_voter_is_no_way_round_their_vote(team, first, resolution):
    team.configure(policy={"flags": NO_FLAGS})
    old = team.propose(3, ref="r")
    assert team.propose(ref="r", required=old["required"][::-1])["id"] == old["id"]
    team.vote(*first)
    assert team.propose(2, ref="r")["id"] != old["id"]
    assert team.vote("approve", "approve")["resolution"] == resolution
    assert team.admin.ok("GET", f"/api/proposals/{old['id']}")["resolution"] == "withdrawn"


@pytest.fixture
def paid(model, monkeypatch):
    """Each call costs $0.10."""
    with Proxy(panel()) as proxy:
        monkeypatch.setenv("OPENAI_BASE_URL", proxy.url)
        yield proxy


def test_a_spent_budget_refuses_a_new_text_but_not_a_result_that_was_paid_for(paid):
    with Client() as client:
        id = client.wait(client.start_review("Cache prices.", ref="r").id).id
        client.change_org("default", monthly_budget=0.1)

        with pytest.raises(Forbidden, match="budget"):
            client.start_review("Drop the cache.", ref="r")
        again = client.start_review("Cache prices.", ref="r")

    assert (again.id, again.status) == (id, "escalated")


def test_the_cap_of_a_second_run_holds_for_the_work_that_is_left(paid):
    paid.script = held = Held()
    with Client() as client:
        id = client.start_review("Cache prices.", ref="r").id
        eventually(lambda: paid.in_flight == 3)
        client.start_review("Cache prices.", ref="r", max_cost=0.05)
        held.released.set()

        assert client.wait(id).max_cost == 0.05
