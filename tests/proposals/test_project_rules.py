"""A project names who sits on every proposal, and who decides."""

from tests.proposals.teams import refused


def test_an_author_adds_voters_and_removes_none_that_the_project_requires(team):
    security = team.voters[2]
    assert team.configure(policy={"required_voters": ["pm c"]})["policy"]["required_voters"] == [
        security.id
    ]
    assert team.propose(1)["required"] == [team.voters[0].id, security.id]
    assert team.propose(3)["required"].count(security.id) == 1

    team.admin.ok("PATCH", f"/api/agents/{security.id}", active=False)
    body = {"title": "Ship", "required": [voter.id for voter in team.voters[:2]]}
    refused(team.author.post("/api/projects/default/proposals", json=body), 422, "ask an admin")


def test_only_the_people_named_and_admins_decide_or_are_asked_to(team):
    lead, other = team.org.add("Lead"), team.org.add("Other")
    for name, cause in (("PM A", "not a person"), ("Nobody", "no agent")):
        change = {"policy": {"deciders": [name]}}
        refused(team.admin.patch("/api/projects/default", json=change), 422, cause)
    team.configure(policy={"deciders": ["Lead"]})
    team.propose()
    team.move(team.author, "escalate")
    assert [len(one.ok("GET", "/api/inbox")) for one in (lead, other, team.admin)] == [1, 0, 1]
    decision = {"resolution": "reject", "note": "Not this year."}
    refused(team.move(other, "decision", **decision), 403, "project's deciders")
    assert team.move(lead, "decision", **decision).json()["resolution"] == "rejected"
