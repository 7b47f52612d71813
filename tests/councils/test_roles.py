"""Text goes only to the models that were chosen for it. The server's default is `scripted`."""

import pytest

from tests.councils import scripts
from tests.councils.scripts import SYNTHESIS, ask, settled

OURS = ["openai:a", "openai:b", "openai:c"]
PINNED = [{"name": f"Seat {model[-1]}", "brief": "Think.", "model": model} for model in OURS]


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = scripts.council


def called(model):
    return {f"openai:{request.model}" for request in model.requests}


@pytest.mark.parametrize("named", [{"models": OURS}, {"personas": PINNED}])
def test_a_council_its_rewrite_and_its_follow_up_keep_to_the_named_models(client, model, named):
    first = ask(client, **named)
    again = settled(client, client.synthesise(first.id, "decisive"))
    later = ask(client, "And then?", follows=first.id)
    assert {(one.chair, one.synthesis) for one in (first, again, later)} == {(OURS[0], SYNTHESIS)}
    assert called(model) == set(OURS)


def test_a_follow_up_with_another_pack_stays_on_the_threads_models(client, model):
    first = ask(client, models=OURS[:2], chair=OURS[2])
    later = ask(client, "And then?", follows=first.id, pack="review")
    assert [member.model for member in later.members] == [OURS[0], OURS[1], OURS[0]]
    assert (later.chair, called(model)) == (OURS[2], set(OURS))


@pytest.mark.parametrize("named", [{"models": OURS}, {"personas": PINNED}])
def test_a_follow_up_that_names_its_models_leaves_the_earlier_chair(client, model, named):
    first = ask(client)
    model.requests.clear()
    assert ask(client, "And then?", follows=first.id, **named).synthesis == SYNTHESIS
    assert called(model) == set(OURS)


def test_a_packs_chair_sits_with_named_models_only_if_the_pack_was_named(client, home):
    (home / "defaults/packs").mkdir(parents=True, exist_ok=True)
    (home / "defaults/packs/council.yaml").write_text("personas: [sceptic]\nchair: openai:far\n")
    assert ask(client, models=OURS).chair == OURS[0]
    assert ask(client, models=OURS, pack="council").chair == "openai:far"
    assert ask(client).chair == "openai:far"


def test_the_default_model_chairs_when_a_member_is_on_it(client):
    assert ask(client, models=[*OURS, "openai:scripted"]).chair == "openai:scripted"
