from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.servers import Server, environment

STRATEGIES, PERSONAS, PACKS = (
    f"/api/config/{kind}" for kind in ("strategies", "personas", "packs")
)
KINDS = {
    STRATEGIES: ("creative", {"prompt_content": "Be brief."}),
    PERSONAS: ("optimist", {"prompt_content": "Be brief."}),
    PACKS: ("debate", {"personas": ["sceptic", {"name": "Buyer", "brief": "Haggle."}]}),
}
# For each caller: POST, then GET, PUT, reset and DELETE on a system entry and on a custom one.
STATUSES = {
    "anonymous": (401, (401, 401, 401, 401), (401, 401, 401, 401)),
    "other tenant": (201, (200, 403, 403, 403), (404, 404, 404, 404)),
    "viewer": (403, (200, 403, 403, 403), (200, 403, 403, 403)),
    "member": (403, (200, 403, 403, 403), (200, 403, 403, 403)),
    "admin": (201, (200, 403, 403, 403), (200, 200, 409, 204)),
    "instance admin": (201, (200, 200, 200, 403), (200, 200, 409, 204)),
    "other tenant's instance admin": (201, (200, 200, 200, 403), (404, 404, 404, 404)),
}


@pytest.fixture(scope="module")
def server(shared_model, tmp_path_factory):
    """A server of their own, since these tests change what all organisations read."""
    with Server(environment(tmp_path_factory.mktemp("catalog"), shared_model)) as server:
        yield server


@pytest.fixture(scope="module")
def callers(server):
    org = server.org()
    return {
        "anonymous": httpx2.Client(base_url=server.url),
        "other tenant": server.org().admin,
        "viewer": org.add("Viewer", role="viewer"),
        "member": org.add("Member", role="member"),
        "admin": org.admin,
        "instance admin": org.add("Operator", role="admin", instance_admin=True),
        "other tenant's instance admin": server.root,
    }


@pytest.mark.parametrize("source", ["system", "custom"])
@pytest.mark.parametrize("role", STATUSES)
@pytest.mark.parametrize("kind", KINDS)
def test_each_route_for_each_role(callers, kind, role, source):
    caller, (id, content) = callers[role], KINDS[kind]
    creating, on_system, on_custom = STATUSES[role]
    if source == "custom":
        id = callers["admin"].ok("POST", kind, display_name="Ours", **content)["id"]
    path = f"{kind}/{id}"
    listed, before = caller.get(kind), callers["admin"].ok("GET", path)
    read = caller.get(path)
    put = caller.put(path, json=content | {"description": "Changed."})
    after = callers["admin"].ok("GET", path)
    answers = (read, put, caller.post(f"{path}/reset"), caller.delete(path))

    assert tuple(a.status_code for a in answers) == (on_custom if source == "custom" else on_system)
    assert (after != before) == put.is_success
    assert caller.post(kind, json=content | {"display_name": "Theirs"}).status_code == creating
    assert listed.status_code == (401 if role == "anonymous" else 200)
    if listed.is_success:
        seen = [(e["source"], e["is_editable"]) for e in listed.json() if e["id"] == id]
        assert seen == ([(source, put.is_success)] if read.is_success else [])
        assert not any("prompt_content" in entry for entry in listed.json())
    if read.is_success:
        assert read.json()["is_editable"] == put.is_success


def test_an_instance_admins_edit_reaches_everyone_until_it_is_reset(server, org):
    path, text = f"{STRATEGIES}/decisive", "---\nname: no\n---\n  Décide {{ now }}.\n\n"
    packaged = org.admin.ok("GET", path)
    server.root.ok("PUT", path, prompt_content=text)
    edited = org.admin.ok("GET", path)
    assert (edited["prompt_content"], edited["is_overlaid"]) == (text, True)
    assert edited["description"] == packaged["description"]
    server.root.ok("POST", f"{path}/reset")
    assert org.admin.ok("GET", path) == packaged


@pytest.mark.parametrize("kind", KINDS)
def test_what_get_gave_can_be_put_back_once(org, kind):
    made = org.admin.post(kind, json=KINDS[kind][1] | {"display_name": "Ours"})
    path, tag = f"{kind}/ours", {"If-Match": made.headers["ETag"]}
    changed = org.admin.put(path, json=made.json() | {"description": "New."}, headers=tag)
    assert changed.json()["updated_at"] > changed.json()["created_at"] == made.json()["created_at"]
    assert changed.headers["ETag"] == org.admin.get(path).headers["ETag"] != tag["If-Match"]
    assert org.admin.put(path, json=made.json(), headers=tag).status_code == 412
    assert org.admin.delete(path, headers=tag).status_code == 412
    assert org.admin.ok("GET", path) == changed.json()


def test_of_two_organisations_editing_one_version_of_a_file_one_wins(callers):
    path = f"{STRATEGIES}/trade_offs"
    tag = {"If-Match": callers["admin"].get(path).headers["ETag"]}
    editors = [callers["instance admin"], callers["other tenant's instance admin"]] * 3

    def edit(number, editor):
        return editor.put(path, json={"prompt_content": f"No. {number}"}, headers=tag).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(edit, range(6), editors)) == [200] + [412] * 5


def test_bad_input_is_refused_with_its_cause(callers):
    good = {"display_name": "Legal", "prompt_content": "Cite the clause."}
    pack = {"display_name": "Panel", "personas": ["sceptic"]}
    ids = ("../x", "a/b", "a\\b", "", "A", "-a", "a.md", "a\n", "a" * 65)
    for kind, body, status, cause in [
        *((STRATEGIES, good | {"id": id}, 422, "id: Use up to 64") for id in ids),
        (STRATEGIES, good | {"id": "balanced"}, 409, "A system strategy has the id"),
        (STRATEGIES, good | {"prompt_content": " \n"}, 422, "prompt_content: It is empty"),
        (STRATEGIES, good | {"prompt_content": "a\0"}, 422, "U+0000"),
        (STRATEGIES, good | {"prompt": "x"}, 422, "prompt: There is no such field"),
        (PERSONAS, good | {"model": "gpt"}, 422, "provider:name"),
        (PACKS, pack | {"personas": ["ghost"]}, 422, "no persona 'ghost'"),
        (PACKS, pack | {"personas": ["sceptic", "sceptic"]}, 422, "Two personas"),
        (PACKS, pack | {"personas": []}, 422, "personas: "),
        (PACKS, pack | {"strategy": "ghost"}, 422, "no strategy 'ghost'"),
    ]:
        response = callers["admin"].post(kind, json=body)
        assert response.status_code == status and cause in response.json()["detail"], body
    root = callers["instance admin"]
    for body in ({"prompt_content": ""}, {"prompt_content": None}, {"id": "other"}):
        assert root.put(f"{STRATEGIES}/balanced", json=body).status_code == 422
    for id in ("..%2Fpersonas%2Fsceptic", "%2E%2E", "balanced.md", "BALANCED"):
        assert root.put(f"{STRATEGIES}/{id}", json=good).status_code == 404
