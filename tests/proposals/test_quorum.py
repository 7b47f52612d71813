"""A seat that is dead does not block a decision, and one that is slow does."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.proposals.scripts import panel
from tests.proposals.states import at, opened, voted
from tests.proposals.teams import NO_FLAGS, refused
from tests.servers import eventually
from tests.standins.loopback import Refusal
from unswayed.errors import Conflict, Invalid
from unswayed.proposals import moves
from unswayed.proposals.state import SeatFailure

MODELS = ["openai:a", "openai:b", "openai:dead"]


def one_is_dead(request):
    return Refusal(400, "Gone.") if request.model == "dead" else panel("reject")(request)


def settled(client, started):
    return client.get_proposal(client.wait(started.id).id)


def soon(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


@pytest.mark.parametrize(
    ("policy", "failure", "second", "counts"),
    [
        ({"quorum": 2}, {}, 0, True),
        ({"quorum": 2}, None, 10**6, True),
        ({"quorum": 2}, None, 10**6 - 1, False),
        ({"quorum": 2}, {"capped": True}, 0, False),
        ({"quorum": 3}, {}, 10**6, False),
        ({"quorum": 2, "required_voters": ["v2"]}, {}, 10**6, False),
        ({}, {}, 10**6, False),
    ],
)
def test_when_a_quorum_counts(policy, failure, second, counts):
    state = voted(voted(opened(3, policy=policy), 0), 1)
    if failure is not None:
        state.round.failures = [SeatFailure(agent_id="v2", error="Gone.", **failure)]
    assert moves.settle(state, at(second)).awaits_reveal == counts


def test_a_quorum_decides_without_a_failed_seat_and_names_it(client, model):
    model.script = one_is_dead
    done = settled(client, client.propose("Drop the cache", models=MODELS, quorum=2))
    assert (done.resolution, done.run, done.distinct_models) == ("rejected", "finished", 2)
    assert [done.names[id] for id in done.rounds[0].missing] == ["Maintainer"]
    assert done.rounds[0].failed[0].agent_id == done.rounds[0].missing[0]


def test_only_a_failed_seats_model_can_be_replaced_and_the_record_says_so(client, model):
    model.script = one_is_dead
    stuck = settled(client, client.propose("Drop the cache", models=MODELS))
    assert (stuck.status, stuck.run) == ("open", "failed")
    with pytest.raises(Conflict, match="Tester has not failed"):
        client.retry(stuck.id, replace={"Tester": "openai:c"})
    with pytest.raises(Invalid, match="Simplifier"):
        client.retry(stuck.id, replace={"Nobody": "openai:c"})

    model.requests.clear()
    done = settled(client, client.retry(stuck.id, replace={"maintainer": "openai:c"}))
    assert (done.resolution, [request.model for request in model.requests]) == ("rejected", ["c"])
    assert done.history[0].note == "Maintainer failed on openai:dead, and now sits on openai:c."


def test_at_the_deadline_a_quorum_of_people_counts(team):
    team.configure(policy={"flags": NO_FLAGS, "quorum": 2})
    team.propose(3, deadline=soon(3))
    team.vote("approve", "approve")
    eventually(lambda: team.read()["resolution"] == "approved")
    assert team.read()["rounds"][0]["missing"] == [team.voters[2].id]
    assert team.configure(policy={"quorum": None})["policy"]["quorum"] is None


def test_an_author_extends_a_deadline_but_sets_no_quorum_or_rounds(team):
    body = {"title": "Ship", "required": [voter.id for voter in team.voters]}
    for own in ({"quorum": 2}, {"max_rounds": 1}):
        refused(team.author.post("/api/projects/default/proposals", json=body | own), 403, "admin")
    before = team.propose()["deadline"]
    refused(team.move(team.voters[0], "deadline", deadline=soon(10**7)), 403, "author")
    refused(team.move(team.author, "deadline", deadline=soon(60)), 422, "after the present")
    extended = team.move(team.author, "deadline", deadline=soon(10**7)).json()
    assert extended["deadline"] > before and extended["history"][0]["move"] == "extended"
