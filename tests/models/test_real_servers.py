"""Real Ollama and real llama-server, on a model of 135 million parameters."""

import json
import re
from contextlib import aclosing
from functools import partial
from typing import get_args

import pytest

import unswayed
from tests.models import real_servers
from unswayed.client import Client
from unswayed.models.calls import Prompt
from unswayed.models.gateway import Models
from unswayed.proposals.policy import Reason
from unswayed.settings import Settings

WINDOW = 8192
TRIES = 6
VOTE = {
    "type": "object",
    "properties": {"vote": {"enum": ["approve", "reject"]}},
    "required": ["vote"],
    "additionalProperties": False,
}
PROPOSAL = "Add nightly backups of the billing database. Keep each one for thirty days."


def text_of(tokens):
    return "The old ship left the bay at dawn. " * (tokens // 9 + 1)


@pytest.fixture(scope="module")
def ollama(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ollama")
    reader = real_servers.first_layer(tiny, folder / "reader.gguf", window=32768)
    with real_servers.ollama(folder, {"smollm2:135m": tiny, "reader:32m": reader}) as url:
        yield url


@pytest.fixture(scope="module")
def llama_server(tiny, tmp_path_factory):
    with real_servers.llama_server(tmp_path_factory.mktemp("llama"), tiny, WINDOW) as url:
        yield url


@pytest.fixture(params=["ollama", "llama_server"])
def served(request, monkeypatch):
    """The model's name, with its server set up as the manual says."""
    url = request.getfixturevalue(request.param)
    if request.param == "ollama":
        monkeypatch.setenv("OLLAMA_BASE_URL", url)
        return "ollama:smollm2:135m"
    monkeypatch.setenv("UNSWAYED_ENDPOINTS", json.dumps({"lab": {"url": url, "free": True}}))
    return "lab:smollm2-135m"


async def vote_on(text, model):
    async with aclosing(Models(Settings())) as models:
        return await models.call(model, Prompt.of(text, "Vote.", max_tokens=64), VOTE)


def finished(client, started):
    """A model this small now and then fails twice running, so the run gets more tries."""
    for _ in range(TRIES):
        if client.wait(started.id).status == "failed":
            client.retry(started.id)
    assert client.wait(started.id).status == "finished"
    return client.get_result(started.id)


def test_a_review(served):
    policy = {"max_rounds": 1, "flags": dict.fromkeys(get_args(Reason), "off")}
    with Client() as client:
        client.change_project("default", policy=policy)
        proposal = finished(client, client.start_review(PROPOSAL, models=[served] * 2))
    [round] = proposal.rounds
    assert [len(opinion.concerns) for opinion in round.opinions] == [2, 2]
    assert all(finding.quoted for finding in round.findings)


def test_a_council(served):
    """A member that rambles fails, and the council ends without it. So a few may be asked."""
    with Client() as client:
        ask = partial(client.start_council, "What is the capital of France?", models=[served] * 2)
        councils = (finished(client, ask()) for _ in range(TRIES))
        assert any(
            council.synthesis and all(answer.content for answer in council.answers)
            for council in councils
        )


@pytest.mark.anyio
async def test_ollama_reads_10_000_tokens_whole_where_its_default_window_would_cut_them(
    ollama, monkeypatch
):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{ollama}/v1")
    monkeypatch.setenv("OLLAMA_BASE_URL", ollama)

    cut = await vote_on(text_of(10_000), "openai:reader:32m")
    whole = await vote_on(text_of(10_000), "ollama:reader:32m")

    assert "did not read it all: 4,096 tokens" in cut.error
    assert json.loads(whole.text)["vote"] in ("approve", "reject")
    assert whole.input_tokens > 10_000


def test_a_text_past_the_window_is_refused_with_both_sizes(served):
    proposal = unswayed.review(text_of(10_000), models=[served] * 2)
    [first, _] = proposal.rounds[0].failed
    assert re.search(r"1\d,?\d{3} tokens.*8,?192", first.error), first.error
