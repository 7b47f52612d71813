import pytest

from tests.proposals.scripts import SEATS, ballot, panel
from unswayed.proposals import gate, wording

# Six right in a row bound the error below this.
LENIENT = {"max_error": 0.5, "spot_checks": 0}


def approvals(client):
    return client.track_record("default").panels[0].approvals


def test_a_panel_goes_from_held_to_trusted_through_a_spot_check_and_back(client, review, past):
    client.change_project("default", policy=LENIENT)
    client.backtest(past(approved=5))
    held = review("The sixth change.")
    assert (held.status, held.trust, approvals(client).trusted) == ("escalated", None, False)
    client.decide(held, "approve", "It is sound.")

    passed = review("The seventh change.")
    assert gate.outcome(passed) == "approved"
    assert "6 of its 6 unanimous approvals were right" in wording.verdict(passed)
    assert (passed.history, passed.opposing_case, client.inbox()) == ([], None, [])

    client.change_project("default", policy={"spot_checks": 1})
    checked = review("The eighth change.")
    assert (checked.status, checked.trust.spot_check) == ("escalated", True)
    client.decide(checked, "reject", "It drops invoices.")

    client.change_project("default", policy={"spot_checks": 0})
    assert review("The ninth change.").status == "escalated"
    record = approvals(client)
    assert (record.right, record.total, record.trusted) == (6, 7, False)


def test_trust_is_off_by_default_and_covers_only_that_panel_and_the_flags_about_speed(
    client, review, past, model
):
    client.backtest(past(approved=8))
    assert review("With no max_error.").status == "escalated"
    assert (approvals(client).error_bound < 0.5, approvals(client).trusted) == (True, False)

    client.change_project("default", policy=LENIENT)
    assert review("With it.").resolution == "approved"
    assert (
        review("Another model.", models=["openai:scripted"] * 2 + ["openai:b"]).status
        == "escalated"
    )
    rewritten = [{"name": name, "brief": "Another brief."} for name in SEATS]
    assert review("Other briefs.", personas=rewritten).status == "escalated"
    client.add_project("Other", policy=LENIENT)
    assert review("Another project.", project="Other").status == "escalated"

    model.script = panel("reject")
    assert review("A rejection, which has no record.", complex=True).status == "escalated"
    model.script = lambda r: ballot(r, rationale="It reads well.") if "vote" in r.fields else "No."
    assert wording.is_held_by(review("Identical reasons."), "identical_reasoning")


def test_an_outcome_that_someone_chose_to_report_only_lowers_trust(client, review, past):
    client.change_project("default", policy=LENIENT)
    client.backtest(past(approved=5))
    client.report_outcome(review("Reported as right.").id, "approved")
    record = approvals(client)
    assert (record.total, record.counted, record.trusted) == (6, 5, False)

    [last] = client.backtest(past(approved=1, start=5)).finished
    assert approvals(client).trusted
    corrected = client.report_outcome(last.id, "rejected", note="It was rolled back.")
    assert (corrected.outcome.resolution, approvals(client).trusted) == ("rejected", False)


def test_a_held_text_that_a_person_sends_back_amended_counts_against_the_panel(client, review):
    held = review("Drop the table.")
    client.start_round(held.id, description="Archive the table.", note="Dropping is too much.")
    client.wait(held.id)
    client.decide(client.get_proposal(held.id), "approve", "Now it is sound.")
    assert (approvals(client).right, approvals(client).counted) == (0, 1)


@pytest.mark.parametrize("first_share", [0, 1])
def test_a_text_that_was_spot_checked_or_found_wrong_does_not_pass_on_a_second_try(
    client, review, past, first_share
):
    client.change_project("default", policy=LENIENT | {"spot_checks": first_share})
    client.backtest(past(approved=12))
    first = review("The same change.")
    if first.resolution == "approved":
        client.report_outcome(first.id, "rejected")
    client.change_project("default", policy={"spot_checks": 1e-12})
    assert approvals(client).trusted and review("The same change.").status == "escalated"
