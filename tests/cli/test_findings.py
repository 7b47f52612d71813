import json

import pytest

from tests.councils import scripts as councils
from tests.proposals.scripts import opinion, panel
from tests.reports import shop
from tests.standins.openai import Refusal


def test_a_review_fits_a_screen_and_the_command_that_it_prints_releases_it(cli, model, tmp_path):
    model.script = shop.seats()
    change = ["--git", "main...HEAD", "--repo", shop.changed(tmp_path / "shop").path]
    review = ["review", *change, *(f"--model={name}" for name in shop.MODELS)]
    review += ["--ref", "pr", "--advisory"]
    held = cli(*review)

    assert held.exit_code == 4 and len(held.stdout.splitlines()) <= 45
    parts = ["a blocker stands", shop.TWICE["risk"], shop.TWICE["fix"], "confirmed", "- Minor at"]
    places = [held.stdout.index(part) for part in [*parts, "Refuted blocker", "uv.lock"]]
    assert places == sorted(places)
    assert "Cross-examined 2 findings: 1 confirmed, 1 refuted." in held.stderr

    id = held.stdout.partition("`unswayed finding ")[2].split()[0]
    answered = cli("finding", id, "dismissed", "--note", "The ledger refuses it.")
    assert answered.exit_code == 0 and f"Finding {id} is dismissed." in answered.stdout
    annotated = cli(*review, "--format", "github")
    levels = [line.split()[0] for line in annotated.stdout.splitlines()]
    assert (annotated.exit_code, levels[0], set(levels[1:])) == (0, "::warning", {"::notice"})
    assert "quote not found" in annotated.stdout and "passed as advisory" in annotated.stderr


def test_a_voter_gives_a_severity_and_a_place_and_answers_it(cli, team, monkeypatch):
    id = team.propose()["id"]
    monkeypatch.setenv("UNSWAYED_URL", team.org.server.url)
    monkeypatch.setenv("UNSWAYED_KEY", team.voters[0].key)
    team.voters[1].ok("POST", f"{team.path}/opinions", **opinion(1))
    given = ["--blocker", "src/pay.py:9: Refunds pass twice.", "--major", "10:30: the job is late."]
    given += ["--concern", "a.py:1: stays as it was written."]
    voted = cli("vote", id, "approve", "--reasoning", "It is simpler.", *given, "--json")

    proposal = json.loads(voted.stdout)
    said = proposal["rounds"][0]["opinions"][0]
    assert said["concerns"] == ["Refunds pass twice.", *given[3::2]]
    assert [(one["severity"], one["path"], one["line"]) for one in said["details"]] == [
        ("blocker", "src/pay.py", 9),
        ("major", None, None),
        ("minor", None, None),
    ]
    answer = ["finding", proposal["findings"][0]["id"], "fixed", "--note", "It is mended."]
    assert json.loads(cli(*answer, "--json").stdout)["state"] == "fixed"
    again = cli(*answer)
    assert again.exit_code == 1 and "already fixed" in again.stderr


@pytest.mark.parametrize(("options", "code"), [(["--advisory"], 0), ([], 4)])
def test_a_retry_exits_as_its_review_would_have(cli, model, options, code):
    model.script = lambda request: Refusal(401)
    failed = cli("review", "-", *options, "--json", input="Cache prices.")
    model.script = panel()

    assert failed.exit_code == 1
    assert cli("retry", json.loads(failed.stdout)["id"]).exit_code == code


def test_a_council_has_a_comment_but_no_annotations(cli, client, model):
    model.script = councils.council
    id = councils.ask(client).id

    assert councils.SYNTHESIS in cli("show", id, "--format", "comment").stdout
    refused = cli("show", id, "--format", "github")
    assert refused.exit_code == 1 and "Only a proposal has findings" in refused.stderr
    assert cli("review", "-", "--format", "comment", "--json", input="Text.").exit_code == 2
