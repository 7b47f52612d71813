"""A team's decisions from the command line: conditions, moves, and records."""

import json

import pytest
import yaml

from tests.proposals.scripts import opinion, panel
from tests.proposals.teams import NO_FLAGS
from tests.standins.loopback import Refusal

MIGRATED = "The customer has migrated."


@pytest.fixture
def run(cli, team, monkeypatch):
    """Runs a command as one of the team."""
    team.configure(policy={"flags": NO_FLAGS})
    monkeypatch.setenv("UNSWAYED_URL", team.org.server.url)

    def run(member, *arguments, **options):
        monkeypatch.setenv("UNSWAYED_KEY", member.key)
        return cli(*arguments, **options)

    return run


def propose(run, team, text, *options):
    voters = ["--voter", "PM A", "--voter", "PM B"]
    return run(team.author, "propose", "-", *voters, *options, input=text)


def vote(run, team, id, number, *options, vote="approve"):
    said = opinion(number)
    given = ["--reasoning", said["reasoning"], *(f"--concern={one}" for one in said["concerns"])]
    return run(team.voters[number], "vote", id, vote, *given, *options)


def id_of(done):
    return json.loads(done.stdout)["id"]


def front_matter(file):
    return next(yaml.safe_load_all(file.read_text("utf-8")))


def test_a_conditional_approval_is_held_then_passes_and_is_then_superseded(run, team, tmp_path):
    def gate():
        return propose(run, team, "# Drop the old API\n\nIt costs us a server.", "--ref", "api")

    folder = tmp_path / "decisions"
    old = gate().stdout.rpartition("unswayed show ")[2].split()[0]
    vote(run, team, old, 0, "--condition", MIGRATED)
    vote(run, team, old, 1)
    held = gate()
    assert held.exit_code == 4
    assert held.stdout.startswith(f"Held: the voters approve only if “{MIGRATED}”")

    condition = held.stdout.partition("`unswayed finding ")[2].split()[0]
    met = run(team.voters[0], "finding", condition, "fixed", "--note", "They moved on Monday.")
    assert "is met" in met.stdout and gate().exit_code == 0
    run(team.author, "records", folder)
    record = folder / "0001-drop-the-old-api.md"
    assert front_matter(record)["status"] == "accepted"
    assert MIGRATED in record.read_text() and "They moved on Monday." in record.read_text()

    options = ["--option", "Bring it back", "--option", "Write an adapter", "--supersedes", old]
    new = id_of(propose(run, team, "# Serve old clients", *options, "--json"))
    assert gate().exit_code == 0
    for number in (0, 1):
        vote(run, team, new, number, "--choice", "write an adapter")
    superseded = gate()
    assert superseded.exit_code == 3 and superseded.stdout.startswith(f"Superseded by {new}.")
    assert "Supersedes: “Drop the old API” was approved" in run(team.author, "show", new).stdout

    assert len(run(team.author, "records", folder).stdout.splitlines()) == 3
    successor = folder / "0002-serve-old-clients.md"
    assert front_matter(record)["status"] == "superseded"
    assert f"**Superseded by [Serve old clients]({successor.name})" in record.read_text()
    assert f"Supersedes [Drop the old API]({record.name})" in successor.read_text()
    assert "The choice is “Write an adapter”." in successor.read_text()
    assert f"({record.name}) | superseded |" in (folder / "index.md").read_text()
    assert run(team.author, "records", folder).stdout == ""


def test_records_stay_in_their_folder_and_leave_all_other_files_alone(run, team, tmp_path):
    folder = tmp_path / "repo" / "decisions"
    folder.mkdir(parents=True)
    theirs = {"index.md": b"# Ours\n", "0007-use-postgres.md": b"---\nstatus: \xff\n---\n"}
    for name, data in theirs.items():
        (folder / name).write_bytes(data)
    for title in ("../../x](http://a.example) | <b>", "数据库", "Kept"):
        team.propose(title=title, description="A line.\n\n" * 900)
        team.vote("reject", "reject")
    run(team.author, "records", folder)
    [escaping, chinese, kept] = sorted(folder.glob("00*.md"))[1:]
    assert (escaping.name, kept.name) == ("0008-x-http-a-example-b.md", "0010-kept.md")
    assert front_matter(chinese)["title"] == "数据库"
    assert len(kept.read_text().splitlines()) < 90
    assert "](http" not in (folder / "index-2.md").read_text().replace(r"\](", "")

    escaping.write_bytes(b"\xef\xbb\xbf" + escaping.read_bytes().replace(b"\n", b"\r\n"))
    kept.write_text(edited := f"{kept.read_text()}\nWe will look again in May.\n")
    assert run(team.author, "records", folder).stdout == ""
    team.propose(title="Again", supersedes=team.id)
    team.vote("approve", "approve")
    assert f"{kept} is out of date, but was edited" in run(team.author, "records", folder).stderr
    assert kept.read_text() == edited
    assert {name: (folder / name).read_bytes() for name in theirs} == theirs
    assert [path.name for path in folder.parent.iterdir()] == ["decisions"]
    assert "Cannot write records" in run(team.author, "records", kept).stderr


def test_an_author_starts_a_round_extends_escalates_and_withdraws(run, team):
    id = id_of(propose(run, team, "Drop the old API.", "--json"))
    vote(run, team, id, 0)
    vote(run, team, id, 1, vote="reject")
    assert f"unswayed round {id}" in run(team.author, "show", id).stdout
    second = json.loads(run(team.author, "round", id, "-", "--json", input="In May.").stdout)
    assert (second["debate_round"], second["description"]) == (2, "In May.")
    extended = json.loads(run(team.author, "extend", id, "--days", "2", "--json").stdout)
    assert extended["deadline"] > second["deadline"]
    assert run(team.author, "escalate", id, "--note", "Time is short.").exit_code == 4
    assert run(team.author, "withdraw", id).exit_code == 3
    assert "admin" in propose(run, team, "Ship it.", "--quorum", "2").stderr


def test_a_dead_seat_is_replaced_or_outvoted_by_a_quorum(cli, model):
    model.script = lambda asked: Refusal(400) if asked.model == "dead" else panel("reject")(asked)
    review = ["review", "-", *(f"--model=openai:{name}" for name in ("a", "b", "dead"))]
    id = id_of(cli(*review, "--json", input="Cache prices."))
    assert "SEAT=MODEL" in cli("retry", id, "--replace", "Maintainer").stderr
    replaced = cli("retry", id, "--replace", "Maintainer=openai:c")
    assert replaced.exit_code == 3 and "now sits on openai:c" in replaced.stdout

    counted = cli(*review, "--quorum", "2", "--rounds", "1", input="Drop the cache.")
    assert counted.exit_code == 3 and "A quorum counted without Maintainer." in counted.stdout
