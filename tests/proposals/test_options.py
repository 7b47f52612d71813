"""A choice among options."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.proposals.scripts import ballot, panel, round_of, seat_of
from tests.proposals.states import at, opened, voted
from tests.proposals.teams import NO_FLAGS, refused
from unswayed.errors import Invalid
from unswayed.proposals import moves, options
from unswayed.proposals.briefing import briefing

QUEUES = ["Kafka", "RabbitMQ", "A table in PostgreSQL"]
KAFKA, RABBIT, TABLE = QUEUES
WHY = "Replaying a week of invoices needs a log, which I had missed."


def choosing(*choices, state=None, **fields):
    state = state or opened(len(choices), policy={"flags": NO_FLAGS}, options=QUEUES)
    for number, choice in enumerate(choices):
        vote = "approve" if choice else "reject"
        state = voted(state, number, vote, choice=choice, **fields)
    return state


@given(st.lists(st.sampled_from([*QUEUES, None]), min_size=2, max_size=3))
def test_consensus_needs_the_same_choice(choices):
    state = choosing(*choices)
    if len(set(choices)) > 1:
        assert (state.status, state.choice) == ("debating", None)
    else:
        assert state.resolution == ("approved" if choices[0] else "rejected")
        assert state.choice == choices[0]


def test_a_changed_choice_needs_a_reason_and_the_briefing_has_a_case_for_each():
    split = choosing(KAFKA, KAFKA, RABBIT)
    assert "The case for “Kafka”" in briefing(split) and "for “RabbitMQ”" in briefing(split)
    second = moves.next_round(split, at(1))
    with pytest.raises(Invalid, match="from choose “RabbitMQ” to choose “Kafka”"):
        choosing(KAFKA, KAFKA, KAFKA, state=second)
    caved = choosing(KAFKA, KAFKA, KAFKA, state=second, changed_because="The others all agree.")
    assert (caved.status, [flag.reason for flag in caved.flags]) == ("escalated", ["caved"])


@pytest.mark.parametrize(("about", "status"), [(RABBIT, "resolved"), (KAFKA, "escalated")])
def test_a_blocker_holds_only_the_option_that_it_is_about(about, status):
    fault = {"text": "It loses the order of invoices.", "severity": "blocker", "option": about}
    assert choosing(KAFKA, KAFKA, concerns=[fault, "Nobody owns the pager."]).status == status


def test_readers_get_orders_of_their_own_in_which_each_option_leads():
    orders = [options.in_order_for(f"v{number}", "p", QUEUES) for number in range(30)]
    assert {order[0] for order in orders} == set(QUEUES)
    assert orders[0] == options.in_order_for("v0", "p", QUEUES)


def test_bad_options_and_choices_are_refused_by_name(team):
    path, body = "/api/projects/default/proposals", {"title": "Queue", "seats": True}
    for offered, cause in [
        (["Kafka", " kafka"], "“kafka” is offered twice"),
        (["Kafka", " "], "empty"),
        (["Kafka"], "from 2 to 12"),
        ([f"Queue {number}" for number in range(13)], "from 2 to 12"),
    ]:
        refused(team.author.post(path, json=body | {"options": offered}), 422, cause)
    team.propose()
    refused(team.send(0, choice=KAFKA), 422, "offers no options")
    team.propose(options=QUEUES)
    refused(team.send(0), 422, "Give the choice")
    refused(team.send(0, choice="Redis"), 422, "“Redis” is not offered")
    refused(team.send(0, "reject", choice=KAFKA), 422, "goes with approve")

    team.send(0, choice="kafka")
    sealed = team.read()["rounds"][0]
    assert (sealed["opinions"], sealed["choices"], sealed["choice"]) == ([], {}, None)
    team.send(1, choice=RABBIT)
    assert team.read()["rounds"][0]["summary"] == "1 for “Kafka”, 1 for “RabbitMQ”: no consensus."

    team.move(team.author, "escalate")
    decision = {"resolution": "approve", "note": "We run it already."}
    refused(team.move(team.admin, "decision", **decision), 422, "Give the choice")
    assert team.move(team.admin, "decision", **decision, choice=TABLE).json()["choice"] == TABLE


def test_seats_choose_in_their_own_order_through_a_split_and_a_second_round(client, model):
    def script(request):
        if "vote" not in request.fields:
            return panel()(request)
        is_lone = seat_of(request) == "Tester" and round_of(request) == 1
        return ballot(request, choice=RABBIT if is_lone else KAFKA, changed_because=WHY)

    model.script = script
    held = client.get_proposal(client.wait(client.propose("Which queue?", options=QUEUES).id).id)
    assert [one.choices for one in held.rounds] == [{KAFKA: 2, RABBIT: 1}, {KAFKA: 3}]
    for request in (one for one in model.requests if "vote" in one.fields):
        asked = request.schema["properties"]["choice"]["enum"]
        assert sorted(asked) == sorted(QUEUES)
        assert "".join(f"- {option}\n" for option in asked) in request.user
    assert "It chose <quoted>Kafka" in model.requests[-1].user
    assert client.decide(held, "approve", "Agreed.").choice == KAFKA
