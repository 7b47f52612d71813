import json

import yaml

from tests.debates.scripts import PERSONAS, TOPIC, lively, playing
from tests.standins.openai import Refusal


def test_the_terminal_shows_threads_rooms_and_cards_live(cli, model):
    model.script = lively
    done = cli("debate", TOPIC, "--pack", "bitcoin", "--messages", 8, "--rooms", 1, "--seed", 1)
    assert done.exit_code == 0
    for shown in ("Opening positions", "↳ ", "room 1, steelman", "✓", "horizon", "Root cause"):
        assert shown in done.stderr
    assert "Must a reserve pay out within a year" in done.stdout
    assert "It reached its cap on messages" in done.stdout


def test_a_challenge_shows_only_what_is_new_and_prints_the_debate(cli, model, tmp_path):
    model.script = lively
    pack = tmp_path / "pair.yaml"
    pack.write_text(yaml.safe_dump({"display_name": "Pair", "personas": PERSONAS[:2]}))
    first = json.loads(cli("debate", TOPIC, "--pack", pack, "--messages", 3, "--json").stdout)
    done = cli("challenge", first["cards"][0]["id"], "You forget [bold]taxes\x1b[2J.", "--json")
    assert len(json.loads(done.stdout)["cards"]) == 2
    assert "owner challenges the card: You forget [bold]taxes\\x1b[2J." in done.stderr
    assert "room 2" in done.stderr
    assert "room 1" not in done.stderr


def test_a_debate_that_fails_exits_1_with_the_cause(cli, model):
    model.script = playing(opening=Refusal(401, "Wrong key."))
    done = cli("debate", TOPIC)
    assert done.exit_code == 1
    assert "Fewer than two personas are left" in done.stderr
    assert "unswayed retry" in done.stderr


def test_only_the_personas_that_spoke_count(cli, model):
    model.script = playing(opening=lambda request: Refusal(401) if request.model == "c" else None)
    models = [f"--model=openai:{name}" for name in "aac"]
    result = cli("debate", "Gold?", *models, "--messages", 2)
    assert "2 of 3 personas spoke, on 1 distinct model." in result.stdout
