import json
import os
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import unswayed
from tests.compatibility.sample import everyone
from tests.councils.scripts import ask, settled
from tests.proposals.scripts import panel
from tests.runs.proxy import Held
from tests.servers import MODEL, environment, eventually
from tests.standins.loopback import Answer, Raw, Refusal
from unswayed.client import Client
from unswayed.errors import Conflict, Forbidden, Invalid

CALLS_IN_A_COUNCIL = 9
PRICE = {"input": 1000, "output": 1000}


@pytest.fixture
def owner(proxy):
    with Client() as client:
        yield client


def declare(monkeypatch, proxy, **fields):
    monkeypatch.setenv("UNSWAYED_ENDPOINTS", json.dumps({"lab": {"url": proxy.url, **fields}}))


def spend(client):
    return client.change_org("default").spend


def test_the_cost_that_a_private_proxy_reports_counts(proxy, owner):
    assert ask(owner).usage.cost == pytest.approx(0.1 * CALLS_IN_A_COUNCIL)
    proxy.requests.clear()

    capped = ask(owner, max_cost=0.05)

    assert capped.status == "failed" and "cap on cost" in capped.error
    assert 1 <= len(proxy.requests) <= 4
    assert capped.usage.cost == pytest.approx(0.1 * len(proxy.requests))


def test_a_private_server_that_reports_no_cost_is_not_free(proxy, owner):
    proxy.cost = None

    capped = ask(owner, max_cost=5)

    assert (capped.status, capped.usage.cost) == ("failed", None)
    assert "price" in capped.error and len(proxy.requests) <= 4
    for again in (lambda: owner.retry(capped.id, max_cost=9), lambda: ask(owner, max_cost=5)):
        with pytest.raises(Invalid, match="price"):
            again()
    assert ask(owner).status == "finished"


@pytest.mark.parametrize("name", [MODEL, "lab:own"])
def test_an_endpoint_may_be_declared_free(proxy, monkeypatch, name):
    proxy.cost = None
    declare(monkeypatch, proxy, free=True)
    with Client() as client:
        client.change_org("default", monthly_budget=0)
        council = ask(client, models=[name] * 3, max_cost=0.01)
    assert (council.status, council.usage.cost) == ("finished", 0)


def test_a_reply_without_usage_is_charged_an_estimate(proxy, monkeypatch):
    proxy.counts_tokens = False
    declare(monkeypatch, proxy, price=PRICE)
    with Client() as client:
        council = ask(client, max_cost=0.05)
    assert council.status == "failed" and "cap on cost" in council.error
    assert council.usage.cost == pytest.approx(sum(r.tokens for r in proxy.requests) / 1e3, rel=0.2)


def test_usage_that_a_stream_repeats_counts_once(proxy, owner):
    once = ask(owner).usage
    proxy.repeats_usage = True
    assert ask(owner).usage == once


@pytest.mark.parametrize(("in_flight", "most"), [("2", 1.1), ("", 1.3)])
def test_fifty_councils_at_once_keep_to_the_budget(proxy, monkeypatch, in_flight, most):
    monkeypatch.setenv("UNSWAYED_MODEL_CONCURRENCY", in_flight)
    proxy.script = held = Held()
    with Client() as client:
        client.change_org("default", monthly_budget=1)
        councils = [client.start_council(f"Which queue, {number}?") for number in range(50)]
        held.released.set()
        assert {client.wait(council.id).status for council in councils} == {"failed"}

        assert 1 <= spend(client) == round(0.1 * len(proxy.requests), 2) <= most
        for more in (lambda: client.start_council("More?"), lambda: client.retry(councils[0].id)):
            with pytest.raises(Forbidden, match="budget"):
                more()


def test_a_model_that_is_forbidden_after_a_failure_is_not_called_again(proxy, owner):
    proxy.script = lambda request: Refusal(400)
    failed = ask(owner)
    owner.change_org("default", allowed_models=["openai:other"])
    proxy.script, proxy.requests = everyone, []

    owner.retry(failed.id)

    assert "may not use" in settled(owner, failed).error
    assert not proxy.requests


def test_a_model_that_is_forbidden_in_mid_run_gets_no_later_call(proxy, owner):
    proxy.script = held = Held()
    council = owner.start_council("Which queue?")
    eventually(lambda: proxy.in_flight == 4)
    owner.change_org("default", allowed_models=[])
    held.released.set()

    assert settled(owner, council).status == "failed"
    assert len(proxy.requests) == 4


def test_a_call_that_is_stopped_counts_at_an_unknown_cost(proxy, owner):
    proxy.script = Held()
    council = owner.start_council("Which queue?")
    eventually(lambda: proxy.in_flight == 4)
    assert owner.get_council(council.id).usage.calls == 0

    owner.cancel(council.id)

    usage = owner.get_council(council.id).usage
    assert (usage.calls, usage.cost) == (4, None)


@pytest.mark.parametrize(
    ("script", "cost"),
    [
        (Held(), None),
        (lambda _: Raw([b'{"id": "ch'], "application/json"), None),
        (lambda _: Refusal(401), 0),
    ],
    ids=["times out", "breaks off", "is turned away"],
)
def test_only_a_call_that_was_turned_away_is_known_to_be_free(proxy, monkeypatch, script, cost):
    monkeypatch.setenv("UNSWAYED_MODEL_TIMEOUT", "1.5")
    proxy.script = script
    with Client() as client:
        usage = ask(client).usage
    assert usage.calls >= 4 and usage.cost == cost


def test_a_seat_that_did_not_read_it_all_has_failed(model):
    script = panel("approve")
    model.script = lambda request: Answer(json.dumps(script(request)), input_tokens=2000)

    proposal = unswayed.review("Billing moves to events. " * 1500)

    assert (proposal.run, proposal.resolution) == ("failed", None)
    assert ["did not read it all" in seat.error for seat in proposal.rounds[0].failed] == [True] * 3


@pytest.mark.parametrize("name", ["openai", "Ollama", "local"])
def test_an_endpoint_cannot_take_a_providers_name(model, cli, monkeypatch, name):
    monkeypatch.setenv("UNSWAYED_ENDPOINTS", json.dumps({name: {"url": model.url}}))
    result = cli("council", "Which queue?")
    assert result.exit_code == 1 and "UNSWAYED_ENDPOINTS" in result.stderr
    assert not model.requests


MOVES = st.tuples(st.sampled_from(["start", "retry", "cancel", "wait"]), st.integers(0, 3))


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    budget=st.integers(1, 12), cap=st.integers(1, 5), moves=st.lists(MOVES, min_size=4, max_size=12)
)
@example(budget=12, cap=2, moves=[("start", 0), ("wait", 0), ("retry", 0), ("wait", 0)])
def test_no_order_of_starts_retries_and_stops_sends_a_call_past_a_cap(
    proxy, tmp_path_factory, budget, cap, moves
):
    """A call costs $0.10. The price is high, so that one that is stopped is charged no less."""
    endpoints = {"lab": {"url": proxy.url, "price": {"input": 1e6, "output": 0}}}
    variables = {"UNSWAYED_MODEL_CONCURRENCY": "1", "UNSWAYED_ENDPOINTS": json.dumps(endpoints)}
    proxy.requests, ids = [], []
    with (
        patch.dict(os.environ, environment(tmp_path_factory.mktemp("caps"), proxy, **variables)),
        Client() as client,
    ):
        client.change_org("default", monthly_budget=budget / 10)
        for move, which in [("start", 0), *moves]:
            with suppress(Conflict, Forbidden):
                if move == "start":
                    ids.append(client.start_council(f"Case {len(ids)}?", max_cost=cap / 10).id)
                else:
                    getattr(client, move)(ids[which % len(ids)])
        for id in ids:
            client.wait(id)

    assert len(proxy.requests) <= budget
    for number in range(len(ids)):
        assert sum(f"Case {number}?" in request.text for request in proxy.requests) <= cap
