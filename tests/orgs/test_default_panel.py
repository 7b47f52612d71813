from datetime import UTC, datetime

import pytest

from tests.compatibility.sample import everyone
from unswayed.orgs import default_panel
from unswayed.orgs.resources import Org
from unswayed.settings import Settings


@pytest.mark.parametrize(
    ("own", "allowed", "is_command", "seated", "judge"),
    [
        (None, None, False, "ab", "f"),
        ("cd", None, False, "cd", "c"),
        ("cd", None, True, "ab", "f"),
        ("cd", "df", False, "d", "d"),
        (None, "bf", False, "b", "f"),
        (None, "wxyz", False, "wxy", "w"),
        (None, "wxyz", True, "ab", "f"),
        (None, "", False, "ab", "f"),
    ],
)
def test_whose_panel_sits(own, allowed, is_command, seated, judge):
    def models(letters):
        return None if letters is None else [f"x:{letter}" for letter in letters]

    limits = {"allowed_models": models(allowed), "monthly_budget": None}
    org = Org(id="o", default_models=models(own), created_at=datetime.now(UTC), **limits)
    server = Settings(UNSWAYED_MODEL="x:a,x:b", fast_model="x:f")

    found = default_panel.applied(server, org, is_command=is_command)

    assert (found.models, found.judge) == (models(seated), f"x:{judge}")


def test_its_admin_sets_the_panel_within_the_allowed_models(server, model):
    model.script = everyone
    org = server.org(allowed_models=["openai:a", "openai:b", "openai:c"])
    path, panel = f"/api/orgs/{org.id}", ["openai:c", "openai:b"]

    assert org.add("Member").patch(path, json={"default_models": panel}).status_code == 403
    assert org.admin.patch("/api/orgs/default", json={"default_models": []}).status_code == 403
    both = {"default_models": panel, "allowed_models": None}
    assert org.admin.patch(path, json=both).status_code == 403
    outside = org.admin.patch(path, json={"default_models": ["openai:z"]})
    assert outside.status_code == 422 and "may not use openai:z" in outside.text
    org.admin.ok("PATCH", path, default_models=panel)
    council = org.admin.ok("POST", "/api/councils", question="Which queue?")
    org.admin.settled(council["id"])

    assert [member["model"] for member in council["members"]] == panel * 2
    assert {request.model for request in model.requests} == {"b", "c"}
    narrowed = server.root.ok("PATCH", path, allowed_models=["openai:b"])
    assert narrowed["default_models"] == ["openai:b"]


def test_a_panel_gives_an_admin_no_way_to_name_a_local_file(org):
    refused = org.admin.patch(f"/api/orgs/{org.id}", json={"default_models": ["local:/a.gguf"]})

    assert refused.status_code == 422 and "instance admin" in refused.text
