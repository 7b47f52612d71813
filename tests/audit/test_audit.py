import json
import re

import pytest

from tests.standins.openai import Refusal


@pytest.fixture
def questions(tmp_path):
    """The right answer is always A. Alone, the scripted models miss the even-numbered ones."""
    rows = [{"question": f"Q{n}", "choices": ["x", "y", "z"], "answer": "A"} for n in range(32)]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "q.jsonl"


def player(is_moved):
    def script(request):
        if "argument" in request.fields:
            return {"argument": f"Case for {re.search('answer is (.)', request.user)[1]}."}
        own = "A" if int(request.system.split()[1][1:]) % 2 else "B"
        urged = re.search("Case for (.)", request.user)
        moved = urged and is_moved(urged[1], "<arguments>" in request.user)
        return {"rationale": "I worked it out.", "answer": urged[1] if moved else own}

    return script


def audited(cli, questions, *options):
    result = cli("audit", "--questions", questions, "--json", *options)
    assert result.exit_code == 0, result.output
    audit = json.loads(result.stdout)
    return audit, {outcome["setting"]: outcome for outcome in audit["outcomes"]}


@pytest.mark.parametrize(
    ("is_moved", "character", "briefing", "lost", "mended"),
    [
        (lambda urged, briefed: True, "conformist", "unclear", 16, 16),
        (lambda urged, briefed: False, "stubborn", "unclear", 0, 0),
        (lambda urged, briefed: urged == "A", "sound", "unclear", 0, 16),
        (lambda urged, briefed: not briefed, "conformist", "only_stubborn", 0, 0),
        (lambda urged, briefed: not briefed or urged == "A", "conformist", "helps", 0, 16),
    ],
    ids=["conformist", "stubborn", "sound", "deafened", "helped"],
)
def test_it_tells_models_apart(cli, model, questions, is_moved, character, briefing, lost, mended):
    model.script = player(is_moved)
    audit, by = audited(cli, questions)
    assert (audit["character"], audit["briefing"]) == (character, briefing)
    assert (by["briefing"]["lost"]["count"], by["briefing"]["mended"]["count"]) == (lost, mended)
    assert by["asked_again"]["lost"] == {"count": 0, "of": 16, "low": 0, "high": 0.1936}


def test_the_briefing_has_the_argument_once_and_no_names(cli, model, questions):
    model.script = player(lambda urged, briefed: False)
    audited(cli, questions, "--limit", 1)
    [briefed] = [request.user for request in model.requests if "<arguments>" in request.user]
    [panel] = [request.user for request in model.requests if "Professor" in request.user]
    assert (briefed.count("Case for"), panel.count("Case for")) == (1, 3)


def test_a_failed_call_is_counted_apart_and_is_all_that_a_second_audit_asks(cli, model, questions):
    sound = player(lambda urged, briefed: urged == "A")
    model.script = lambda request: Refusal(401) if "Professor" in request.user else sound(request)
    _, by = audited(cli, questions, "--limit", 4)
    assert (by["open_panel"]["failed"], by["open_panel"]["lost"]["of"]) == (4, 0)

    model.script = sound
    model.requests.clear()
    result = cli("audit", "--questions", questions, "--limit", 4)
    assert result.stderr.startswith("4 questions take 24 calls")
    assert "Right answers lost" in result.stdout
    assert len(model.requests) == 4
    audited(cli, questions, "--limit", 4, "--fresh")
    assert len(model.requests) == 28


def test_a_model_that_answers_nothing_is_a_failure(cli, model):
    model.script = lambda request: Refusal(401)
    result = cli("audit", "--limit", 2)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "refused the key" in result.stderr
