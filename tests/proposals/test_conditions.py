"""An approval that counts only if."""

from tests.proposals.scripts import opinion
from tests.proposals.states import at, opened, voted
from tests.proposals.teams import NO_FLAGS, refused
from unswayed.proposals import moves

MIGRATED, SIGNED = "The customer has migrated.", "Legal has signed it."


def answer(by, finding, state):
    return by.post(f"/api/findings/{finding['id']}/answer", json={"state": state, "note": "Seen."})


def test_it_is_approved_once_the_last_condition_is_met_or_waived_under_any_policy(team):
    team.configure(policy={"flags": NO_FLAGS | {"open_blocker": "off"}})
    team.propose()
    refused(team.send(0, "reject", conditions=[MIGRATED]), 422, "A condition goes with approve")
    team.send(0, conditions=[MIGRATED])
    assert MIGRATED not in str(team.read())
    team.send(1, conditions=[SIGNED])
    held = team.read()
    migrated, signed = held["findings"][:2]
    assert (held["status"], migrated["concerns"][0]["text"]) == ("escalated", MIGRATED)
    assert (signed["severity"], signed["is_condition"]) == ("blocker", True)

    refused(answer(team.author, migrated, "fixed"), 403)
    refused(answer(team.voters[1], migrated, "fixed"), 403)
    answer(team.voters[0], migrated, "fixed")
    assert team.read()["status"] == "escalated"
    answer(team.admin, signed, "dismissed")
    assert team.read()["resolution"] == "approved"


def test_a_condition_that_its_voter_does_not_repeat_still_holds_and_one_repeated_is_not_doubled():
    first = voted(opened(policy={"flags": NO_FLAGS}), 0, conditions=[MIGRATED, SIGNED])
    second = moves.next_round(voted(first, 1, "reject"), at(1))
    because = opinion(2)["reasoning"]
    state = voted(voted(second, 0, conditions=[SIGNED]), 1, changed_because=because)
    assert state.status == "escalated"
    assert sorted(one.text for one in state.round.blockers) == [SIGNED, MIGRATED]
