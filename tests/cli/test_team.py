import json

from tests.proposals.scripts import panel


def test_every_command_works_against_a_server(cli, server, model, monkeypatch, home):
    def run(key, *arguments, code=0):
        monkeypatch.setenv("UNSWAYED_KEY", key)
        result = cli(*arguments, "--json", input="Move billing.")
        assert result.exit_code == code, result.output
        return json.loads(result.stdout) if result.stdout else result.stderr

    def add(name, kind, *options):
        return run(root, "agent", "add", name, "--org", "remote", "--kind", kind, *options)["key"]

    root = server.root.key
    monkeypatch.setenv("UNSWAYED_URL", server.url)
    run(root, "org", "add", "remote")
    lead = add("Lead", "person", "--role", "admin")
    first, second = add("PM 1", "external"), add("PM 2", "external")
    assert run(lead, "agent", "invite", "lead")["url"].startswith(f"{server.url}/login?token=")

    id = run(lead, "propose", "-", "--voter", "PM 1", "--voter", "pm 2", code=5)["id"]
    assert [waiting["id"] for waiting in run(first, "list", "inbox")] == [id]
    vote = ["vote", id, "approve", "--concern", "No rollback plan"]
    assert "at least two" in run(first, *vote, "--reasoning", "Faster.", code=1)
    run(first, *vote, "--concern", "Cost", "--reasoning", "Faster.", code=5)
    run(second, *vote, "--concern", "Cost", "--reasoning", "Auditable.", code=4)
    assert run(lead, "decide", id, "reject", "--note", "Not now.", code=3)["decision"]

    model.script = panel("reject")
    assert run(lead, "review", "-", code=3)["usage"]["calls"] == 3
    assert "not valid" in run("uns_wrong", "show", id, code=1)
    assert not home.exists()
