"""The commands, options, exit codes and files that a released manual shows."""

import json
import re

import pytest

from tests.compatibility.sample import everyone
from tests.councils.scripts import asked
from tests.proposals.scripts import panel
from tests.standins.openai import Refusal

# Each command's options and choices.
COMMANDS = {
    "": "--version --install-completion --show-completion -h --help",
    "review": "--title --context --pack --model --project --ref --crux --advisory "
    "--max-cost --json --git --staged --repo --option --supersedes --cites "
    "--rounds --quorum --format",
    "propose": "--voter --title --project --ref --wait --json --from --option --supersedes "
    "--cites --rounds --quorum",
    "vote": "approve reject abstain --reasoning --concern --changed-because --round "
    "--json --choice --condition --blocker --major --minor",
    "decide": "approve reject --note --json --choice --round",
    "debate": "--pack --model --messages --rooms --turns attention round_robin --seed "
    "--threshold --max-cost --json --cast --file --own-file --repo --project",
    "challenge": "--json",
    "council": "--pack --strategy --model --chair --file --follows --max-cost --json --repo "
    "--project",
    "synthesise": "--strategy --json",
    "list": "inbox escalations proposals debates councils strategies personas packs "
    "projects agents --limit --json --search",
    "show": "--format md html --json --file",
    "retry": "--max-cost --json --replace",
    "serve": "--host --port",
    "worker": "--help",
    "mcp": "--help",
    "doctor": "--model --json",
    "audit": "--model --questions --limit --fresh --max-cost --json",
    "org add": "--allow --budget --json --model",
    "agent add": "--kind person external model --org --role admin member viewer "
    "--instance-admin --persona --model --json --email",
    "agent invite": "--org --json",
    "agent key": "--org --json",
    "export": "--org --json",
    "import": "--org --json --keep-access",
    "setup": "--model --yes",
    "finding": "--note --json",
    "round": "--note --json",
    "extend": "--days --note --json",
    "escalate": "--note --json",
    "withdraw": "--note --json",
    "remind": "--help",
    "dismiss": "--help",
    "move": "--project --private",
    "delete": "--help",
    "records": "--project",
    "outcome": "--choice --note --json",
    "track-record": "--project --json",
    "backtest": "--pack --model --project --max-cost --json",
}
PACK = """\
display_name: Vendor review
description: Before we sign.
personas:
  - sceptic
  - name: Counsel
    brief: Read the contract as the other side's lawyer would.
  - name: Buyer
    brief: Ask what it costs to leave.
    model: openai:buyer
strategy: risk_averse
chair: openai:chair
"""
STRATEGY = """\
---
display_name: Legal Review
description: Exposure first, clause by clause.
---
List each legal risk with the clause that it turns on.
"""
PERSONA = "---\nname: Counsel\nmodel: openai:counsel\n---\nRead the small print.\n"


def printed(cli, *arguments):
    result = cli(*arguments, "--json")
    assert result.stdout, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_keeps_its_options(cli, command):
    result = cli(*command.split(), "--help")

    assert result.exit_code == 0
    assert set(COMMANDS[command].split()) <= set(re.findall(r"[\w-]+", result.stdout))


def test_exit_codes_tell_the_verdict(cli, model):
    def review(script, *options):
        model.script = script
        return cli("review", "-", *options, input="Cache prices for an hour.").exit_code

    assert review(panel("approve"), "--advisory") == 0
    assert review(lambda request: Refusal(401)) == 1
    assert review(panel("approve"), "--no-such-option") == 2
    assert review(panel("reject")) == 3
    assert review(panel("approve")) == 4
    for name in ("Backend", "Security"):
        cli("agent", "add", name, "--kind", "external")
    voters = ("--voter", "Backend", "--voter", "Security")
    assert cli("propose", "-", *voters, input="Ship on Friday.").exit_code == 5


def test_a_pack_file_seats_its_personas_and_its_chair(cli, model, tmp_path):
    model.script = everyone
    (pack := tmp_path / "vendor.yaml").write_text(PACK)

    council = printed(cli, "council", "Should we sign it?", "--pack", pack)

    assert council["strategy"] == "risk_averse"
    assert sorted(request.model for request in asked(model, "answer"))[0] == "buyer"
    assert [request.model for request in asked(model, "synthesis")] == ["chair"]
    for brief in ("the other side's lawyer", "what it costs to leave"):
        assert sum(brief in request.text for request in asked(model, "answer")) == 1
    assert len(council["standing"]) == 3


def test_the_defaults_folder_adds_to_what_ships(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("UNSWAYED_DEFAULTS", str(tmp_path / "defaults"))
    files = {"consensus/legal.md": STRATEGY, "personas/counsel.md": PERSONA, "packs/own.yaml": PACK}
    for name, text in files.items():
        (file := tmp_path / "defaults" / name).parent.mkdir(parents=True)
        file.write_text(text)

    strategies, personas, packs = (
        {entry["id"]: entry for entry in printed(cli, "list", kind)}
        for kind in ("strategies", "personas", "packs")
    )

    assert {"balanced", "risk_averse", "decisive", "trade_offs", "creative"} <= strategies.keys()
    assert {"review", "council", "debate", "bitcoin"} <= packs.keys()
    assert strategies["legal"]["display_name"] == "Legal Review"
    assert strategies["legal"]["description"] == "Exposure first, clause by clause."
    assert personas["counsel"]["display_name"] == "Counsel"
    assert personas["counsel"]["model"] == "openai:counsel"
    assert packs["own"]["chair"] == "openai:chair"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"question": "Which is prime?", "choices": ["91", "97"], "answer": "B"}'),
        ("q.csv", "question,A,B,answer\nWhich is prime?,91,97,B"),
    ],
)
def test_an_audit_reads_a_file_of_questions(cli, model, tmp_path, name, text):
    model.script = lambda request: {"rationale": "I tried.", "answer": "B", "argument": "It is."}
    (tmp_path / name).write_text(text)

    assert cli("audit", "--questions", tmp_path / name).exit_code == 0
    assert all(part in model.requests[0].text for part in ("Which is prime?", "91", "97"))


def test_doctor_prints_each_check(cli):
    checks = printed(cli, "doctor")

    assert {"data folder", "database", "system files"} <= {check["check"] for check in checks}
    assert all({"check", "status", "detail", "remedy"} <= check.keys() for check in checks)


def test_an_export_keeps_its_three_kinds_of_line(cli):
    cli("agent", "add", "Backend", "--kind", "external")

    first, *rows, last = map(json.loads, cli("export", "-").stdout.splitlines())

    assert first["format"] == "unswayed-export"
    assert {"version", "release", "revision", "exported_at"} <= first.keys()
    assert {"id", "allowed_models", "monthly_budget", "created_at"} <= first["org"].keys()
    assert rows and all({"table", "row"} <= row.keys() for row in rows)
    assert {"rows", "sha256"} <= last.keys()
