import json

import pytest

from benchmarks.staging import stage, staged
from unswayed.debates import judging
from unswayed.models import replies
from unswayed.models.profiles import Profile
from unswayed.orgs.service import owner

pytestmark = pytest.mark.anyio

SMALL = Profile("openai:m", "small", {})
NAMES = ["Cook", "风险官", "confidence"]
CHAT = ["Open at six.", "Soup sells best.", "Nobody buys soup.", "It sold out.", "Only in winter."]


@pytest.fixture
async def state(model):
    async with stage("openai:large") as instance:
        return staged(owner(instance), "The canteen", dict.fromkeys(NAMES, "You work here."), CHAT)


def finding(poll, *stances):
    reply = {"stances": dict(zip(NAMES, stances, strict=True)), "confidence": 0.75}
    return poll.read(replies.parse(json.dumps(reply), poll.shape))


async def test_the_poll_is_on_the_message_that_drew_replies(state):
    assert judging.Poll(SMALL, state, state.chat).claim.content == "Open at six."
    state.chat[2].reply_to = state.chat[1].id
    assert 'this: <quoted>"Soup sells best."' in judging.Poll(SMALL, state, state.chat).prompt.task


async def test_it_opposes_the_author_and_the_opponent_who_said_most(state):
    found = finding(judging.Poll(SMALL, state, state.chat), "for", "against", "against")
    assert found == judging.Disagreement(["Cook", "风险官"], "Open at six.", 0.75)


@pytest.mark.parametrize("stances", [["for"] * 3, ["against"] * 3, ["for", "neither", "neither"]])
async def test_confidence_in_one_side_is_not_confidence_in_a_quarrel(state, stances):
    found = finding(judging.Poll(SMALL, state, state.chat), *stances)
    assert (found.names, found.confidence) == (["Cook"], 0.25)
