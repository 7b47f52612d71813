"""No request costs more than its size warrants, and a full disk is not the sender's fault."""

import resource
from contextlib import contextmanager

import pytest

from tests.proposals.teams import refused
from tests.servers import Server, environment


def unlimited(schema, root, place, seen):
    """The places of the lists and mappings that may hold any number of items."""
    if reference := schema.get("$ref"):
        if reference in seen:
            return
        seen.add(reference)
        schema, place = root, reference.rpartition("/")[2]
        for step in reference.split("/")[1:]:
            schema = schema[step]
    is_mapping = schema.get("type") == "object" and "properties" not in schema
    has_limit = "maxItems" in schema or "maxProperties" in schema or "propertyNames" in schema
    if (is_mapping or schema.get("type") == "array") and not has_limit:
        yield place
    for name, inner in schema.get("properties", {}).items():
        yield from unlimited(inner, root, f"{place}.{name}", seen)
    branches = [branch for key in ("anyOf", "oneOf", "allOf") for branch in schema.get(key, [])]
    for inner in (schema.get("items"), schema.get("additionalProperties"), *branches):
        if isinstance(inner, dict):
            yield from unlimited(inner, root, place, seen)


def test_every_list_and_mapping_that_the_api_takes_has_a_limit(org):
    api, seen, found = org.admin.ok("GET", "/openapi.json"), set(), []
    for path, methods in api["paths"].items():
        for operation in methods.values():
            bodies = operation.get("requestBody", {}).get("content", {}).values()
            for taken in (*operation.get("parameters", []), *bodies):
                found += unlimited(taken["schema"], api, path, seen)
    assert "#/components/schemas/NewDebate" in seen
    assert found == []


def test_every_list_and_mapping_that_an_mcp_tool_takes_has_a_limit(org):
    asked = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    tools = org.admin.post("/mcp", json=asked, headers=accept).json()["result"]["tools"]
    schemas = {tool["name"]: tool["inputSchema"] for tool in tools}
    assert "council" in schemas
    assert [at for name, one in schemas.items() for at in unlimited(one, one, name, set())] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"models": [1] * 51}, "models: Give at most 50; got 51"),
        ({"models": [1] * 600_000}, "models: It holds more than 10,000 items"),
        ({"personas": [[[1] * 100] * 100] * 50}, "personas: It holds more than 10,000 items"),
        ({"personas": [dict.fromkeys(map(str, range(101)))]}, "at most 100 keys"),
        (dict.fromkeys(map(str, range(100_000))), "at most 100 keys"),
    ],
    ids=["list", "long list", "nested lists", "inner keys", "keys"],
)
def test_too_many_items_are_refused_before_any_is_validated(org, body, cause):
    refused(org.admin.post("/api/debates", json={"topic": "T"} | body), 422, cause)


def test_a_chats_first_wrong_message_ends_its_validation(org):
    body = {"model": "council", "messages": [1] * 600_000}
    response = org.admin.post("/v1/chat/completions", json=body)
    assert response.status_code == 400
    assert "messages.1" not in response.text


def test_a_forms_files_are_counted_before_any_is_read(org):
    files = [("files", ("a.pdf", b"%PDF- damaged"))] * 21
    response = org.admin.post(
        "/councils", data={"question": "Q?"}, files=files, headers={"HX-Request": "true"}
    )
    refused(response, 422, "at most 20 files")


@contextmanager
def no_room(server):
    """Each write that would grow a file past 100 KB fails."""
    pid, limit = server.process.pid, resource.RLIMIT_FSIZE
    before = resource.prlimit(pid, limit, (100_000, resource.RLIM_INFINITY))
    yield
    resource.prlimit(pid, limit, before)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="It needs Linux.")
def test_a_full_disk_is_503_with_its_cause_until_there_is_room(model, home):
    large = ("a.txt", b"a line\n" * 300_000)
    with Server(environment(home, model)) as server:
        root = server.root
        with no_room(server):
            refused(root.get("/healthz"), 503, "disk space")
            refused(root.post("/api/files", files={"file": large}), 503, "disk space")
            form = root.post("/councils", files={"files": large}, headers={"HX-Request": "true"})
            refused(form, 503, "disk space")
        assert root.get("/healthz").status_code == 200
        assert root.post("/api/files", files={"file": ("a.txt", b"A line.")}).status_code == 201
