import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.proposals.scripts import opinion
from tests.proposals.teams import NO_FLAGS, events, named, refused
from tests.servers import eventually


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def page(team):
    return f"/proposals/{team.id}"


def test_a_proposal_can_require_two_pms(team):
    proposal = team.propose()
    first, second, third = team.voters
    assert proposal["required"] == proposal["waiting_for"] == [first.id, second.id]
    assert (proposal["status"], proposal["debate_round"]) == ("open", 1)
    assert [waiting["id"] for waiting in first.ok("GET", "/api/inbox")] == [team.id]
    assert third.ok("GET", "/api/inbox") == []
    refused(team.send(2), 403, "required voters")

    team.vote("reject")
    assert first.ok("GET", "/api/inbox") == []
    assert team.send(1, "reject").json()["resolution"] == "rejected"


def test_voters_are_two_or_more_distinct_agents_who_can_vote(team):
    viewer, gone = team.org.add("Viewer", role="viewer"), team.org.add("Gone")
    team.admin.ok("PATCH", f"/api/agents/{gone.id}", active=False)
    first = team.voters[0].id
    for other, cause in [(first, "two distinct"), (viewer.id, "viewer"), (gone.id, "deactivated")]:
        body = {"title": "T", "required": [first, other]}
        refused(team.author.post("/api/projects/default/proposals", json=body), 422, cause)
    assert team.admin.ok("GET", "/api/proposals") == []


@pytest.mark.parametrize("concerns", [[], ["Cost"], ["Cost", " cost. "], ["Cost", " "]])
def test_an_approval_needs_two_distinct_concerns(team, concerns):
    team.propose()
    refused(team.send(0, concerns=concerns), 422, "at least two")
    assert team.read()["rounds"][0]["submitted"] == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"reasoning": "a\0b"}, "U+0000"),
        ({"concerns": ["a\0b", "other"]}, "U+0000"),
        ({"reasoning": " \n"}, "empty"),
        ({"reasoning": "x" * 20_001}, "20,000"),
        ({"concerns": [str(n) for n in range(21)]}, "20"),
        ({"rationale": "misspelt"}, "no such field"),
    ],
)
def test_a_bad_opinion_is_refused_with_its_cause(team, fields, cause):
    team.propose()
    refused(team.send(0, **fields), 422, cause)


def test_an_opinion_is_final_and_the_same_one_again_is_harmless(team):
    team.propose()
    once = team.vote("approve")
    assert team.vote("approve") == once
    refused(team.send(0, "reject"), 409, "final")
    revealed = team.vote("approve", "approve")
    assert team.vote("approve", "approve") == revealed


def test_two_quick_approvals_are_held_for_a_person(team):
    team.propose()
    proposal = team.vote("approve", "approve")
    assert (proposal["status"], proposal["resolution"]) == ("escalated", "escalated")
    assert proposal["escalation"]["reason"] == "sycophancy"
    assert [(flag["reason"], flag["holds"]) for flag in proposal["flags"]] == [
        ("instant_consensus", True)
    ]
    assert (proposal["usage"]["calls"], proposal["opposing_case"]) == (0, None)

    decided = team.move(team.admin, "decision", resolution="rejected", note="Too risky.").json()
    assert (decided["resolution"], decided["decision"]["by"]) == ("rejected", team.admin.id)
    assert decided["rounds"][0]["tally"]["approve"] == 2
    assert decided["flags"][0]["reviewed"]
    refused(team.move(team.admin, "decision", resolution="approved", note="No."), 409, "rejected")


def test_racing_last_opinions_reveal_exactly_once(team):
    for _ in range(5):
        team.propose(3)
        with ThreadPoolExecutor(6) as pool:
            sent = list(pool.map(lambda number: team.send(number % 3), range(6)))
        assert {response.status_code for response in sent} == {201}
        team.move(team.author, "withdraw")
        names = [event["name"] for event in events(team.admin, named("proposal.resolved"), team.id)]
        assert (names.count("opinion.submitted"), names.count("round.revealed")) == (3, 1)


def test_three_split_rounds_escalate_with_no_ones_help(team):
    team.propose()
    for number in (1, 2):
        assert team.vote("approve", "reject", round=number)["status"] == "debating"
        assert [waiting["id"] for waiting in team.author.ok("GET", "/api/inbox")] == [team.id]
        refused(team.move(team.voters[2], "rounds"), 403)
        assert team.move(team.voters[0], "rounds").status_code == 201
        refused(team.move(team.author, "rounds"), 409, "still open")
    assert team.vote("approve", "reject", round=3)["escalation"]["reason"] == "no_consensus"
    assert [waiting["id"] for waiting in team.admin.ok("GET", "/api/escalations")] == [team.id]


def test_a_changed_vote_needs_its_reason_and_deference_is_flagged(team):
    team.configure(policy={"flags": NO_FLAGS})
    team.propose()
    team.vote("approve", "reject")
    team.move(team.author, "rounds")
    briefing = team.voters[1].ok("GET", "/api/inbox")[0]["briefing"]
    assert opinion(0)["reasoning"] in briefing
    assert "PM A" not in briefing

    team.vote("approve")
    refused(team.send(1, "approve"), 422, "changed_because")
    proposal = team.send(1, "approve", changed_because="Everyone else approves.").json()
    assert proposal["resolution"] == "escalated"
    [flag] = proposal["flags"]
    assert (flag["reason"], flag["holds"]) == ("caved", True)

    path = f"/api/flags/{flag['id']}/review"
    refused(team.voters[0].post(path, json={"note": "Fine."}), 403, "person")
    assert team.author.ok("POST", path, note="Fine.", false_alarm=True)["reviewed"]
    assert team.read()["resolution"] == "escalated"
    [beside] = re.findall(r'(?s)<section id="flags".*?</section>', team.admin.get(page(team)).text)
    assert "Everyone else approves." in beside and "Reviewed by Author as a false alarm" in beside


def test_an_approval_sent_again_does_not_count_for_amended_text(team):
    team.propose()
    team.vote("approve", "reject")
    team.move(team.author, "rounds", description="Delete billing.")
    refused(team.send(0), 409, "amended")
    team.send(0, round=1)
    refused(team.send(0, round=1, reasoning="Other."), 409, "round 2")
    proposal = team.read()
    assert proposal["rounds"][1]["submitted"] == []
    assert [round["description"] for round in proposal["rounds"]] == [
        "Move billing to events.",
        "Delete billing.",
    ]
    assert team.send(0, round=2).json()["rounds"][1]["submitted"] == [team.voters[0].id]


def test_a_voter_who_grants_a_round_has_nothing_to_read(team):
    sly = team.org.add("Sly")
    team.propose(required=[team.voters[0].id, sly.id])
    team.vote("approve", reasoning="MARKER")
    assert "MARKER" not in team.move(team.author, "escalate").text + str(team.read(sly))
    assert "MARKER" in str(team.read(team.admin))
    assert "MARKER" not in str(team.read(team.author))
    refused(team.move(sly, "rounds"), 422, "note")
    granted = team.move(sly, "rounds", note="Once more.")
    assert (granted.json()["debate_round"], granted.json()["escalation"]) == (2, None)
    assert "MARKER" not in granted.text
    assert "MARKER" in team.move(team.author, "withdraw").text


@pytest.mark.parametrize("is_voter", [True, False])
def test_a_member_who_escalates_by_hand_neither_reads_the_votes_nor_decides(team, is_voter):
    member, ruling = team.org.add("Member"), {"resolution": "approved", "note": "Go."}
    team.propose(required=[one.id for one in [*team.voters, *[member] * is_voter]])
    team.vote("reject", "reject")
    escalated = team.move(member, "escalate").json()
    assert (escalated["actions"], escalated["rounds"][0]["opinions"]) == ([], [])
    refused(team.move(member, "decision", **ruling), 403, "escalate")
    refused(team.move(member, "rounds", note="Again."), 403)
    assert member.ok("GET", "/api/inbox") == []

    team.move(team.admin, "rounds", note="Again.")
    assert team.read(member)["rounds"][0]["opinions"] == []
    team.move(team.admin, "escalate")
    assert "decide" in team.read(member)["actions"]
    assert team.move(team.admin, "decision", **ruling).json()["resolution"] == "approved"


def test_the_ballot_and_the_dialog_say_who_can_read_an_escalated_round(team):
    team.propose()
    team.vote("approve")
    assert "escalated first, those who may" in team.voters[1].get(f"{page(team)}/submit").text
    assert "read the votes cast so far" in team.author.get(page(team)).text


def test_only_a_person_who_is_not_the_author_ends_an_escalation(team):
    team.propose()
    ruling = {"resolution": "approved", "note": "Go."}
    refused(team.move(team.admin, "decision", **ruling), 409, "not escalated")
    team.move(team.author, "escalate")
    robot = team.org.add("Robot", "external", role="admin")
    for other in (team.author, robot, team.org.add("Viewer", role="viewer")):
        refused(team.move(other, "decision", **ruling), 403)
        refused(team.move(other, "rounds", note="Again."), 403)
    refused(team.send(0), 409, "escalated")
    refused(team.move(team.admin, "withdraw"), 403, "author")
    assert team.move(team.org.add("Peer"), "decision", **ruling).json()["resolution"] == "approved"


def test_a_deactivated_voter_is_not_counted_and_is_shown_as_unable(team):
    team.propose()
    team.admin.ok("PATCH", f"/api/agents/{team.voters[1].id}", active=False)
    refused(team.send(1), 401, "deactivated")
    proposal = team.vote("approve")
    assert proposal["status"] == "open"
    assert [voter["can_vote"] for voter in proposal["voters"]] == [True, False]


def test_a_vote_that_never_comes_escalates_at_the_deadline(team):
    team.propose(deadline=soon(2))
    team.send(0)
    proposal = eventually(lambda: (read := team.read())["escalation"] and read)
    assert (proposal["escalation"]["reason"], proposal["rounds"][0]["consensus"]) == (
        "deadline",
        None,
    )
    refused(team.move(team.admin, "rounds", note="More.", deadline=soon(-1)), 422, "future")
    team.move(team.admin, "rounds", note="More time.", deadline=soon(1))
    eventually(lambda: len(team.read()["history"]) == 3)


def test_a_voter_cannot_escalate_by_a_near_deadline_and_then_decide(team):
    ana = team.org.add("Ana")
    team.propose(required=[team.voters[0].id, ana.id])
    team.vote("reject")
    ana.ok("POST", f"{team.path}/opinions", **opinion(1))

    refused(team.move(ana, "rounds", deadline=soon(1)), 403, "deadline")
    ana.ok("POST", f"{team.path}/rounds", deadline=soon(10**6))
    team.vote("reject")
    ana.ok("POST", f"{team.path}/opinions", **opinion(1))
    team.author.ok("POST", f"{team.path}/rounds", deadline=soon(3600))


def test_a_proposal_keeps_the_policy_that_it_opened_with(team):
    team.propose()
    refused(team.author.patch("/api/projects/default", json={"policy": {}}), 403, "admin")
    policy = team.configure(policy={"flags": NO_FLAGS, "max_rounds": 1})["policy"]
    assert policy["flags"]["no_concerns"] == "hold"
    assert team.vote("approve", "approve")["status"] == "escalated"
    team.propose()
    assert team.vote("approve", "approve")["resolution"] == "approved"


def test_a_ref_stands_for_one_text_of_one_author(team):
    first = team.propose(ref="pr-7")
    assert team.propose(ref="pr-7")["id"] == first["id"]
    assert team.propose(ref="pr-7", by=team.admin)["id"] != first["id"]
    assert team.propose(ref="pr-7", description="New text.")["id"] != first["id"]
    assert team.admin.ok("GET", f"/api/proposals/{first['id']}")["resolution"] == "withdrawn"


def test_only_an_admin_deletes_and_the_events_go_too(team):
    team.propose()
    team.vote("approve")
    refused(team.author.delete(team.path), 403, "admin")
    assert team.admin.delete(team.path).status_code == 204
    refused(team.admin.get(team.path), 404)
    assert team.voters[1].ok("GET", "/api/inbox") == []
    log = events(team.admin, named("proposal.deleted"))
    assert [event["name"] for event in log if event["subject"] == team.id] == ["proposal.deleted"]
