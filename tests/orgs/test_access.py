import pytest
from limits import RateLimitItemPerMinute

from tests.proposals.scripts import panel
from tests.proposals.teams import refused
from tests.servers import MODEL, Server, environment
from tests.standins.openrouter import OpenRouterStandIn
from unswayed import Client, errors
from unswayed.api import access

PROPOSALS = "/api/projects/default/proposals"


def test_only_an_instance_admin_manages_organisations(server, org):
    refused(org.admin.get("/api/orgs"), 403, "instance admin")
    refused(org.admin.post("/api/orgs", json={"id": "mine"}), 403)
    refused(org.admin.patch(f"/api/orgs/{org.id}", json={"monthly_budget": None}), 403)
    refused(org.admin.get("/api/agents?org=default"), 403)
    refused(server.root.post("/api/orgs", json={"id": org.id}), 409, "exists")
    for id in ("../x", "A", "", "a" * 60, "a\n"):
        refused(server.root.post("/api/orgs", json={"id": id}), 422, "id")


def test_an_admin_cannot_become_an_instance_admin(org):
    body = {"name": "Me", "kind": "person", "instance_admin": True}
    refused(org.admin.post("/api/agents", json=body), 403, "instance admin")
    root = org.add("Root", instance_admin=True)
    for door in ("key", "invite"):
        refused(org.admin.post(f"/api/agents/{root.id}/{door}"), 403, "instance admin")
    refused(org.admin.patch(f"/api/agents/{root.id}", json={"active": False}), 403)


def test_a_member_does_not_manage_the_roster_and_a_viewer_only_reads(team):
    refused(team.author.post("/api/agents", json={"name": "X", "kind": "person"}), 403)
    refused(team.author.patch(f"/api/agents/{team.author.id}", json={"role": "admin"}), 403)
    refused(team.author.post(f"/api/agents/{team.admin.id}/key"), 403)
    viewer = team.org.add("Viewer", role="viewer")
    team.propose()
    assert team.read(viewer)["actions"] == []
    refused(viewer.post(PROPOSALS, json={"title": "T", "pack": "review"}), 403, "viewer")
    refused(team.move(viewer, "escalate"), 403, "viewer")
    refused(viewer.post(f"/api/runs/{team.id}/retry"), 403, "viewer")


def test_names_are_distinct_and_the_last_admin_stays(org):
    refused(org.admin.post("/api/agents", json={"name": " ADMIN", "kind": "person"}), 409, "taken")
    refused(org.admin.patch(f"/api/agents/{org.admin.id}", json={"role": "member"}), 409, "last")


def test_a_new_key_revokes_the_old_and_no_key_is_stored(client, home):
    old = client.add_agent("PM", "external")
    new = client.renew_key(old.id)
    with Client(key=old.key) as revoked, pytest.raises(errors.Unauthorized, match="revoked"):
        revoked.me()
    with Client(key=new.key) as renewed:
        assert renewed.me().name == "PM"
    assert not any(new.key.encode() in file.read_bytes() for file in home.rglob("*.db*"))


def test_a_key_has_a_rate_limit(client, monkeypatch):
    monkeypatch.setattr(access, "REQUESTS", RateLimitItemPerMinute(3))
    with Client(key=client.add_agent("PM", "external").key) as eager:
        for _ in range(3):
            eager.me()
        with pytest.raises(errors.TooFast, match="3 requests a minute"):
            eager.me()


def test_members_name_only_allowed_models_and_no_new_local_one(server, model):
    def ask(org, *models):
        return org.admin.post(PROPOSALS, json={"title": "T", "models": models})

    refused(ask(server.org(), MODEL, "local:/absent.gguf"), 403, "instance admin")
    limited = server.org(allowed_models=[MODEL])
    refused(ask(limited, MODEL, "openai:other"), 403, "openai:other")
    model.script = panel("reject")
    assert limited.admin.settled(ask(limited, MODEL, MODEL).json()["id"])["status"] == "finished"


def test_budgets_hold_and_guessing_keys_is_slowed(home):
    priced_model = "openrouter:openai/gpt-4o"
    with OpenRouterStandIn(panel("reject")) as priced:
        priced.cost = 0.6
        provider = {"OPENROUTER_BASE_URL": priced.url, "OPENROUTER_API_KEY": "test"}
        with Server(environment(home, **provider)) as server:
            admin = server.org(monthly_budget=1).admin
            unknown = {"title": "T", "models": ["openrouter:nobody/nothing"] * 2}
            refused(admin.post(PROPOSALS, json=unknown), 422, "price")

            first = admin.ok("POST", PROPOSALS, title="T", models=[priced_model] * 2)["id"]
            admin.settled(first)
            admin.ok("DELETE", f"/api/proposals/{first}")
            second = {"title": "T", "models": [priced_model] * 2}
            refused(admin.post(PROPOSALS, json=second), 403, "monthly budget")
            assert len(priced.requests) == 2
            assert server.root.ok("GET", "/api/orgs")[1]["spend"] == 1.2

            guesses = [{"Authorization": f"Bearer guess{number}"} for number in range(11)]
            statuses = [admin.get("/api/me", headers=guess).status_code for guess in guesses]
            assert statuses == [401] * 10 + [429]
            assert admin.get("/api/me").status_code == 200
