import pytest

from tests.proposals.scripts import ballot, opinion, round_of, seat_of
from tests.proposals.teams import refused
from unswayed.track_record.tallies import independent_votes


def test_only_people_report_and_a_persons_record_is_their_own(team):
    person = team.voters[1] = team.org.add("Person")
    team.propose()
    refused(team.move(team.author, "outcome", resolution="approved"), 409, "still being voted")
    team.send(0, "reject")
    person.ok("POST", f"{team.path}/opinions", **opinion(1, "reject"))
    outside = team.move(team.voters[0], "outcome", resolution="rejected")
    refused(outside, 403, "PM A is an outside agent")
    told = team.move(team.author, "outcome", resolution="approved", note="We did it anyway.").json()
    assert (told["resolution"], told["outcome"]["resolution"]) == ("rejected", "approved")

    theirs, admins = (one.ok("GET", "/api/track-record") for one in (person, team.admin))
    assert (theirs["me"]["right"], theirs["me"]["total"], theirs["panels"]) == (0, 1, [])
    assert [one["name"] for one in admins["agents"]] == ["PM A"]
    assert person.id not in str(admins) and admins["me"] is None


def test_it_counts_moves_in_later_rounds_and_fixed_findings(client, review, model):
    def script(request):
        is_alone = "vote" in request.fields and (seat_of(request), round_of(request)) == (
            "Tester",
            1,
        )
        return (
            ballot(request, "reject" if is_alone else "approve")
            if "vote" in request.fields
            else "No."
        )

    model.script = script
    held = review("Move billing.", models=["openai:a", "openai:b", "openai:c"])
    tester = held.voters[1].id
    raised = next(one for one in held.findings if tester in one.raised_by)
    client.answer_finding(raised.id, "fixed", "Mended.")
    client.decide(held, "reject", "The Tester was right.")

    other, moved, _ = client.track_record().models
    assert (other.right, other.total, moved.right) == (0, 1, 1)
    assert (moved.right_to_wrong.count, other.wrong_to_right.count, other.wrong_to_right.of) == (
        1,
        0,
        1,
    )
    assert (moved.findings_fixed.count, other.findings_fixed.count) == (1, 0)


@pytest.mark.parametrize(
    ("right", "worth"),
    [([[1, 0, 1, 0]] * 3, 1), ([[1, 1, 0, 0], [1, 0, 1, 0]], 2), ([[1, 1], [1, 0]], None)],
)
def test_seats_that_err_together_are_worth_one_vote(right, worth):
    assert independent_votes(right) == worth
