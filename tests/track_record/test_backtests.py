import json

import pytest

from tests.proposals.scripts import ballot, panel, seat_of
from tests.standins.openai import Refusal
from unswayed.errors import Invalid
from unswayed.track_record import case_file

CASE = {"text": "Use “Kafka”.\u2028Soon.", "outcome": "approved"}
LINE = json.dumps(CASE, ensure_ascii=False)
OTHER = '{"text": "Two", "title": null, "choice": "", "outcome": "Rejected"}'


def test_it_resumes_counts_a_text_once_and_shows_its_seats_no_decision(cli, model, past, tmp_path):
    model.script = panel("reject")
    (rfc := tmp_path / "rfc.md").write_text("Past case 0.")
    cli("review", rfc)
    model.requests.clear()

    model.script = lambda r: Refusal(401) if "case 2" in r.text else ballot(r)
    stopped = cli("backtest", file := past(approved=2, rejected=1))
    assert (stopped.exit_code, "1 case of 3 left" in stopped.stderr) == (1, True)
    assert "3 of 3." in stopped.stderr and "refused the key" in stopped.stderr
    assert not any("was rejected" in r.text.lower() or "<earlier" in r.text for r in model.requests)
    assert json.loads(cli("list", "inbox", "--json").stdout) == []

    model.script = ballot
    model.requests.clear()
    done = cli("backtest", file)
    assert (done.exit_code, len(model.requests)) == (0, 3)
    assert "2 of 3 were right" in done.stdout and "Too few cases" in done.stdout
    [found] = json.loads(cli("backtest", file, "--json").stdout)["panels"]
    assert (found["approvals"]["total"], found["agrees"]["of"], len(model.requests)) == (3, 3, 3)
    assert len(json.loads(cli("list", "proposals", "--json").stdout)) == 1


def test_it_stops_at_its_cap(cli, model, past, monkeypatch):
    price = {"input": 0, "output": 1000}
    monkeypatch.setenv(
        "UNSWAYED_ENDPOINTS", json.dumps({"lab": {"url": model.url, "price": price}})
    )
    monkeypatch.setenv("UNSWAYED_MODEL", "lab:m")
    model.script = ballot
    [whole] = json.loads(cli("backtest", past(approved=1, start=99), "--json").stdout)["panels"]
    model.requests.clear()
    capped = cli("backtest", past(approved=20), "--max-cost", 2.5 * whole["cost"])
    assert (capped.exit_code, 6 <= len(model.requests) <= 9) == (1, True)


def test_it_is_for_admins_and_notifies_nobody(team, model, hook):
    model.script = ballot
    team.configure(notify=[{"kind": "webhook", "url": hook.url, "on": ["revealed", "resolved"]}])
    path = "/api/projects/default/backtests"
    assert team.author.post(path, json={"case": CASE}).status_code == 403
    team.admin.settled(team.admin.ok("POST", path, case=CASE)["id"])
    assert team.admin.ok("GET", "/api/projects/default/deliveries") == []
    assert team.admin.ok("GET", "/api/escalations") == []


def test_a_choice_is_right_only_if_it_is_the_one(client, model, tmp_path):
    model.script = lambda r: ballot(r, choice="Kafka" if seat_of(r) == "Tester" else "SQS")
    case = CASE | {"options": ["Kafka", "SQS"], "choice": "kafka"}
    (file := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    client.backtest(file, models=["openai:a", "openai:b", "openai:c"])
    assert [one.right for one in client.track_record().models] == [0, 1, 0]


@pytest.mark.parametrize(
    "data",
    [
        f"\ufeff{LINE}\r\n\r\n{OTHER}\r\n{LINE}".encode(),
        f"{LINE}\n{OTHER}\n".encode("utf-16"),
        f"{LINE},\r{OTHER},".encode(),
        json.dumps([CASE, json.loads(OTHER)], indent=2).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    read = [(case.text, case.outcome) for case in case_file.read("cases", data)]
    assert read == [(CASE["text"], "approved"), ("Two", "rejected")]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("text,outcome", "line 2, column 1: it is not JSON"),
        ('{"text": "B", "outcome": true}', "line 2: outcome"),
        ('{"text": "B", "outcome": "approved", "optoins": []}', "optoins: There is no such field"),
        ('{"text": "B", "outcome": "approved", "outcome": "rejected"}', "given twice"),
        ('{"text": "B", "outcome": "approved", "options": ["X", "Y"]}', "Give the choice"),
        (LINE.replace("approved", "rejected"), "line 1 has the same text, with another outcome"),
        ("7", "line 2: it is not a case"),
    ],
)
def test_a_fault_anywhere_is_named(second, cause):
    with pytest.raises(Invalid, match=cause):
        case_file.read("cases", f"{LINE}\n{second}".encode())
