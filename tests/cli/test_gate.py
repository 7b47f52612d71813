import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.proposals.scripts import ballot, opinion, panel, seat_of
from tests.servers import eventually
from tests.standins.openai import Refusal


@pytest.fixture
def voters(org, monkeypatch):
    policy = {"flags": {"instant_consensus": "show"}}
    org.admin.ok("POST", "/api/projects", name="release", policy=policy)
    monkeypatch.setenv("UNSWAYED_URL", org.server.url)
    monkeypatch.setenv("UNSWAYED_KEY", org.add("Pipeline", "external").key)
    return [org.add(name, "external") for name in ("Backend", "Security")]


@pytest.fixture
def gate(cli, voters):
    def run(text="Ship it on Monday.", wait=0):
        named = ("--voter", "Backend", "--voter", "Security", "--project", "release")
        result = cli("propose", "-", *named, "--ref", "v2", "--wait", wait, "--json", input=text)
        return result.exit_code, json.loads(result.stdout)["id"]

    return run


def cast(voters, *votes):
    for number, (voter, vote) in enumerate(zip(voters, votes, strict=True)):
        [due] = eventually(lambda voter=voter: voter.ok("GET", "/api/inbox"))
        said = opinion(number, vote, changed_because="The new date leaves time to test it.")
        voter.ok("POST", f"/api/proposals/{due['id']}/opinions", round=due["debate_round"], **said)


@pytest.mark.parametrize(("vote", "code"), [("approve", 0), ("reject", 3)])
def test_gate_waits_for_the_voters(gate, voters, vote, code):
    with ThreadPoolExecutor() as pool:
        pool.submit(cast, voters, vote, vote)

        assert gate(wait=60)[0] == code


def test_gate_is_pending_until_decided_and_a_second_run_finds_the_same_proposal(gate, org):
    code, id = gate(wait=0.1)
    assert code == 5

    org.admin.ok("POST", f"/api/proposals/{id}/escalate")
    assert gate() == (4, id)

    org.admin.ok("POST", f"/api/proposals/{id}/decision", resolution="approved", note="Fine.")
    assert gate() == (0, id)


def test_new_text_withdraws_the_old_and_an_approval_does_not_cover_it(gate, voters, org):
    _, old = gate("Ship it on Friday.")
    _, approved = gate()
    cast(voters, "approve", "approve")

    assert org.admin.ok("GET", f"/api/proposals/{old}")["resolution"] == "withdrawn"
    assert gate() == (0, approved)
    assert gate("Ship it on Monday. Drop the tables.")[0] == 5


def test_approval_of_an_amended_text_does_not_pass_the_first(gate, voters, org):
    _, id = gate()
    cast(voters, "approve", "reject")
    org.admin.ok("POST", f"/api/proposals/{id}/rounds", description="Ship it next month.")
    cast(voters, "approve", "approve")

    assert org.admin.ok("GET", f"/api/proposals/{id}")["resolution"] == "approved"
    assert gate()[0] != 0


@pytest.mark.parametrize(
    ("vote", "code", "word"), [("approve", 0, "passed"), ("reject", 3, "failed")]
)
def test_an_advisory_result_says_that_it_is_escalated_and_why_it_exits_so(
    cli, model, vote, code, word
):
    model.script = panel(vote)
    review = ("review", "-", "--ref", "r")
    result = cli(*review, "--advisory", input="word " * 300)
    [id] = [held["id"] for held in json.loads(cli("list", "escalations", "--json").stdout)]
    reports = [cli("show", id, "--format", format).stdout for format in ("md", "html")]

    assert result.exit_code == code
    for shown in (result.stdout, *reports):
        assert f"Escalated to a person, and {word} as advisory: the voters" in shown
    strict = cli(*review, input="word " * 300)
    assert strict.exit_code == 4 and "advisory" not in strict.stdout


def test_only_the_seats_that_spoke_are_counted(cli, model):
    model.script = lambda request: ballot(request) if seat_of(request) == "Tester" else Refusal(401)
    result = cli("review", "-", *(f"--model=openai:m{n}" for n in range(5)), input="Cache prices.")
    spoke = sum(seat_of(request) == "Tester" for request in model.requests)

    assert spoke == 1
    assert "1 model seat on 1 distinct model. 4 more gave no opinion." in result.stdout
