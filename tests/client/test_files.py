"""A context file's text is at every door. MCP's is in tests/mcp."""

import json

from unswayed import Client

TEXT = "It peaks at 3*400 jobs.\n<script>__init__</script>"


def test_an_outside_voter_reads_a_context_file_and_a_stranger_does_not(server, team):
    sent = team.author.post("/api/files", files={"file": ("load.txt", TEXT.encode())}).json()
    [file] = team.propose(files=[sent["id"]])["files"]
    voter, page = team.voters[0], f"/files/{file['id']}"

    assert voter.ok("GET", f"/api{page}") == file | {"text": TEXT}
    with Client(server.url, voter.key) as client:
        assert client.get_file(file["id"]).text == TEXT
    for path in (f"/proposals/{team.id}", f"/proposals/{team.id}/submit"):
        assert f'href="{page}"' in voter.get(path).text
    assert "3*400 jobs.\n&lt;script&gt;__init__" in voter.get(page).text
    stranger = server.org().admin
    assert stranger.get(page).status_code == stranger.get(f"/api{page}").status_code == 404


def test_show_prints_a_file_by_its_name_or_id(cli, client):
    client.add_agent("Ana", "person")
    texts = [("load.txt", TEXT), ("twin.txt", "One."), ("twin.txt", "Two.")]
    ids = [client.upload(name, text.encode()).id for name, text in texts]
    id = client.propose("T", voters=["Ana", "owner"], files=ids).id

    assert cli("show", id, "--file", "load.txt").stdout == f"{TEXT}\n"
    assert json.loads(cli("show", id, "--file", ids[2], "--json").stdout)["text"] == "Two."
    unclear = cli("show", id, "--file", "twin.txt")
    assert unclear.exit_code == 1 and f"twin.txt ({ids[1]})" in unclear.stderr
