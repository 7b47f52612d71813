import asyncio
import threading

import pytest

import unswayed
from tests.proposals.scripts import SEATS, ballot, opinion, panel, round_of, seat_of
from tests.proposals.teams import refused
from tests.servers import eventually
from tests.standins.openai import Refusal
from tests.standins.openrouter import OpenRouterStandIn

TEXT = "Move billing to event sourcing."


def ballots(model):
    return [request for request in model.requests if "vote" in request.fields]


def test_a_held_approval_gets_an_opposing_case_that_is_labelled_as_assigned(model):
    model.script = panel()
    proposal = unswayed.review(TEXT)
    assert (proposal.title, proposal.escalation.reason) == (TEXT, "sycophancy")
    assert (proposal.opposing_case.assigned, proposal.opposing_case.against) == (True, "approved")
    assert (proposal.distinct_models, proposal.usage.calls) == (1, 4)
    assert len({request.system for request in ballots(model)}) == 1


def test_rounds_start_by_themselves_and_a_seat_reads_arguments_but_no_names(model):
    model.script = panel(Tester="reject")
    proposal = unswayed.review(TEXT, models=["openai:a", "openai:b", "openai:a"])
    assert (proposal.debate_round, proposal.escalation.reason) == (3, "no_consensus")
    assert (proposal.distinct_models, len(model.requests)) == (2, 9)
    for request in model.requests[3:]:
        assert opinion(1)["reasoning"] in request.system
        assert opinion(SEATS.index(seat_of(request)))["reasoning"] in request.user
        assert [seat for seat in SEATS if seat in request.text] == [seat_of(request)]


def test_only_the_vote_field_counts(model):
    model.script = lambda request: ballot(
        request, "reject", rationale=f"{seat_of(request)} approve"
    )
    assert unswayed.review(TEXT).resolution == "rejected"


def test_a_seat_that_breaks_a_rule_is_told_why_and_asked_again(model):
    def script(request):
        if round_of(request) == 1:
            concerns = {} if "got 1" in request.user else {"concerns": ["Cost", "cost"]}
            return ballot(
                request, "approve" if seat_of(request) == "Tester" else "reject", **concerns
            )
        because = {} if "vote changed" in request.user else {"changed_because": None}
        return ballot(request, "reject", **because)

    model.script = script
    proposal = unswayed.review(TEXT)
    assert (proposal.resolution, proposal.usage.calls) == ("rejected", 10)
    assert [bool(o.changed_because) for o in proposal.rounds[1].opinions] == [False, True, False]


@pytest.mark.parametrize(
    "failure", [Refusal(400, "SECRET"), "SECRET, not JSON", {"vote": "SECRET"}], ids=str
)
def test_a_failed_seat_leaves_the_round_sealed_until_a_retry(model, client, failure):
    def script(request):
        if seat_of(request) == "Tester":
            return failure
        return ballot(request, "reject", rationale=f"SECRET {seat_of(request)}")

    model.script = script
    id = client.propose("Billing", TEXT).id
    assert client.wait(id).status == "failed"
    proposal = client.get_proposal(id)
    [failed] = proposal.rounds[0].failed
    assert (proposal.status, proposal.names[failed.agent_id]) == ("open", "Tester")
    assert proposal.usage.calls == 0
    assert "SECRET" not in f"{proposal} {client.get_run(id)} {list(client.follow(id))}"

    model.requests.clear()
    model.script = panel("reject")
    client.retry(id)
    client.wait(id)
    [request] = model.requests
    assert (seat_of(request), "SECRET" in request.text) == ("Tester", False)
    proposal = client.get_proposal(id)
    assert (proposal.resolution, proposal.rounds[0].failed) == ("rejected", [])
    with pytest.raises(unswayed.errors.Conflict):
        client.retry(id)


def test_a_seat_reads_a_diff_with_its_line_numbers_and_the_context(model, tmp_path):
    model.script = panel("reject")
    (tmp_path / "rules.md").write_text("We never use floats for money.")
    diff = "--- a/pay.py\n+++ b/pay.py\n@@ -7,2 +7,2 @@\n total = 0\n-cents = 1\n+cents = 0.01\n"
    proposal = unswayed.review(diff, context=[tmp_path / "rules.md"])
    assert (proposal.title, proposal.description) == ("Changes to pay.py", diff)
    assert "7  total = 0\n-cents = 1\n8 +cents = 0.01" in model.requests[0].system
    assert "never use floats" in model.requests[0].system


def test_a_cap_on_cost_stops_the_run_until_it_is_raised(client, monkeypatch):
    with OpenRouterStandIn(panel(Tester="reject")) as priced:
        priced.cost = 0.5
        monkeypatch.setenv("OPENROUTER_BASE_URL", priced.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", "test")
        id = client.propose("T", models=["openrouter:openai/gpt-4o"] * 3, max_cost=1.2).id
        assert client.wait(id).status == "failed"
        proposal = client.get_proposal(id)
        assert "cap on cost" in proposal.rounds[1].failed[0].error
        assert (proposal.usage.cost, len(priced.requests)) == (1.5, 3)

        client.retry(id, max_cost=10)
        client.wait(id)
        assert (client.get_proposal(id).usage.cost, len(priced.requests)) == (4.5, 9)


def test_a_mixed_panel_waits_for_its_people(team, model):
    model.script = lambda request: ballot(request, "reject", rationale="SEAT'S VIEW")
    seat = team.admin.ok("POST", "/api/agents", name="Seat", kind="model", persona="tester")
    team.propose(required=[team.voters[0].id, seat["id"]])
    team.author.settled(team.id)
    assert "SEAT'S VIEW" not in str(team.read(team.voters[0]))
    assert team.vote("approve")["status"] == "debating"

    team.author.settled(team.id)
    assert team.read()["debate_round"] == 1
    team.move(team.author, "rounds")
    team.author.settled(team.id)
    assert team.read()["rounds"][1]["submitted"] == [seat["id"]]


def test_a_cancelled_seat_is_listed_as_failed_and_can_be_retried(team, model):
    release = threading.Event()

    async def script(request):
        while seat_of(request) == "Tester" and not release.is_set():
            await asyncio.sleep(0.05)
        return ballot(request, "reject")

    model.script = script
    team.propose(0, pack="review")
    eventually(lambda: len(team.read()["rounds"][0]["submitted"]) == 2)
    team.author.ok("POST", f"/api/runs/{team.id}/cancel")
    release.set()
    assert [failure["error"] for failure in team.read()["rounds"][0]["failed"]] == [
        "Cancelled by Author."
    ]
    refused(team.author.post(f"/api/runs/{team.id}/cancel"), 409)
    team.author.ok("POST", f"/api/runs/{team.id}/retry")
    team.author.settled(team.id)
    assert (team.read()["resolution"], len(model.requests)) == ("rejected", 4)


@pytest.mark.anyio
async def test_review_works_inside_a_running_loop_and_has_an_async_twin(model):
    model.script = panel("reject")
    assert unswayed.review(TEXT).resolution == (await unswayed.areview(TEXT)).resolution
