"""Prompts and limits follow a model's profile, whatever its provider."""

import json
import re
from pathlib import Path

import pytest

import unswayed
from tests.debates.scripts import PERSONAS, TOPIC, fresh, steps
from tests.prompts.scripts import either_size
from unswayed.models.gateway import Models

AGREEING = {"stand": {"position": "NO"}}
STEELMAN = "You fear a fall. Bills come monthly. Cash pays them. Coins may not. So you sell."


@pytest.fixture
def seated(config, tmp_path, monkeypatch, model, request):
    """Gives a model a profile. The stand-in answers for it, also for a `local:` one."""
    call = Models.call
    monkeypatch.setattr(
        Models, "call", lambda self, _, *rest, **more: call(self, "openai:m", *rest, **more)
    )

    def seated(provider, size, window=100_000):
        (file := tmp_path / "tiny-1b.gguf").write_bytes(b"GGUF")
        name = {"local": f"local:{file}", "openai": "openai:huge-400b"}[provider]
        config.write_text(f'[profiles.{json.dumps(name)}]\nsize = "{size}"\nwindow = {window}')
        monkeypatch.setenv("UNSWAYED_MODEL", name)
        return request.getfixturevalue("client")

    return seated


def debated(client, personas=2, **terms):
    id = client.start_debate(TOPIC, personas=PERSONAS[:personas], seed=1, **terms).id
    client.wait(id)
    return client.get_debate(id)


def reviewed(client, text="Move billing to event sourcing this spring."):
    id = client.propose("Billing", text).id
    client.wait(id)
    return client.get_proposal(id)


def asked(model, name):
    return [request for request in model.requests if name in steps(request)]


def test_no_rule_or_prompt_spells_a_models_name():
    rules = ("proposals", "debates", "councils", "crux", "catalog", "audit", "prompts")
    files = [
        file
        for package in rules
        for file in (Path(unswayed.__file__).parent / package).rglob("*")
        if file.suffix in (".py", ".md")
    ]
    named = re.compile(r"""["'](local|ollama|openai|anthropic|google|openrouter)[:"']|EMBEDDED""")
    assert files and [file for file in files if named.search(file.read_text("utf-8"))] == []


def test_a_capable_local_model_gets_the_full_prompts_and_can_resolve_a_crux(seated, model):
    model.script = either_size(**AGREEING, steelman={"steelman": STEELMAN})
    client = seated("local", "capable")
    debate = debated(client, max_messages=3)
    assert (debate.max_rooms, debate.cards[0].resolved) == (6, True)
    assert debate.cards[0].transcript[1].content == STEELMAN
    assert (len(asked(model, "detector")), len(asked(model, "why"))) == (1, 1)
    assert all("<crux_room>" in request.system for request in asked(model, "stand"))
    assert not any("20 words" in request.text for request in model.requests)

    assert reviewed(client).rounds[0].opinions[0].details[0].quote is None
    assert "at most ten" in model.requests[-1].user


def test_a_small_hosted_model_gets_the_overlays_and_cannot_resolve_a_crux(seated, model):
    def entry(request):
        return {"question": "Is it for later?"} if "when the money is" in request.user else None

    model.script = either_size(**AGREEING, steelman={"steelman": STEELMAN}, entry=entry)
    client = seated("openai", "small")
    debate = debated(client)
    assert (debate.max_messages, debate.max_rooms, debate.cards) == (9, 2, [])
    [room] = debate.rooms
    assert room.stalled_because == "All answer NO again, and nobody could say what changed."
    assert room.transcript[1].content == "You fear a fall. Bills come monthly. Cash pays them."
    assert (len(asked(model, "detector")), len(asked(model, "why"))) == (0, 1)
    assert not any(request.system for request in asked(model, "stand"))
    assert "at most 20 words" in asked(model, "steelman")[0].user

    assert reviewed(client).rounds[0].opinions[0].details[0].quote == "A"
    assert "two short sentences" in model.requests[-1].user


def test_a_small_models_diagnosis_quotes_each_ground_under_its_speaker(seated, model):
    model.script = either_size()
    debate = debated(seated("openai", "small"), max_messages=3)
    first, second = (id.title() for id in debate.rooms[0].personas)
    assert debate.cards[0].diagnosis == (
        f"Spans of time. {first}: “The money is for later.” "
        f"{second}: “It depends on when the money is needed [{second}].”"
    )


def test_a_small_model_that_answers_with_the_prompts_example_is_asked_again(seated, model):
    def entry(request):
        return None if "last try failed" in request.user else {"question": "Is the bridge safe?"}

    model.script = either_size(entry=entry)
    debate = debated(seated("openai", "small"), max_messages=3)
    assert "Is the bridge safe?" in asked(model, "entry")[0].user
    assert debate.cards[0].question.startswith("Does a 70% drawdown")


def test_a_small_model_puts_a_challenge_without_its_own_view_in_sight(seated, model):
    model.script = either_size()
    client = seated("openai", "small")
    debate = debated(client, max_messages=3)
    client.challenge(debate.cards[0].id, "You forgot custody.")
    client.wait(debate.id)
    entry = asked(model, "entry")[-1]
    assert "You forgot custody." in entry.user
    assert not any(side.reasoning in entry.text for side in debate.cards[0].personas.values())


def test_a_proposal_past_a_seats_window_is_refused_with_both_sizes(seated, model):
    proposal = reviewed(seated("openai", "capable", window=4000), "A word. " * 1800)
    assert (proposal.run, model.requests) == ("failed", [])
    assert len(proposal.rounds[0].failed) == 3
    for failure in proposal.rounds[0].failed:
        assert "needs about 5," in failure.error and "holds 4,000" in failure.error


def test_a_debate_that_outgrows_the_window_drops_its_oldest_messages(seated, model):
    def turn(request):
        return {"message": f"{fresh(request)[:-1]}, {fresh(request)[3:11] * 55}."}

    model.script = either_size(turn=turn)
    debate = debated(seated("openai", "capable", window=1700), max_messages=8, max_rooms=0)
    said = [message.content for message in debate.messages]
    last = asked(model, "turn")[-1].system
    assert (debate.status, len(said)) == ("finished", 8)
    assert said[-2] in last and said[-3] in last and said[0] not in last
