from tests.proposals.teams import NO_FLAGS, refused


def test_a_decision_is_superseded_only_once_its_successor_is_approved(team):
    def superseding(id, project="default"):
        body = {"title": "Undo it", "required": [one.id for one in team.voters], "supersedes": id}
        return team.author.post(f"/api/projects/{project}/proposals", json=body)

    team.configure(policy={"flags": NO_FLAGS})
    team.admin.ok("POST", "/api/projects", name="Other")
    old = team.propose()["id"]
    refused(superseding(old), 422, "is unresolved")
    team.vote("approve", "approve")
    refused(superseding(old, "Other"), 422, "in another project")
    refused(superseding("none"), 422, "no proposal 'none'")

    def successor():
        return team.admin.ok("GET", f"/api/proposals/{old}")["superseded_by"]

    team.propose(supersedes=old)
    assert (team.vote("reject", "reject")["supersedes"], successor()) == (old, None)
    new = team.propose(supersedes=old)["id"]
    assert successor() is None
    team.vote("approve", "approve")
    assert successor() == new
    refused(superseding(old), 422, f"already superseded by {new}")
