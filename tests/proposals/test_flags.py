import pytest

from tests.proposals.states import agent, at, opened, voted
from unswayed.proposals import moves
from unswayed.proposals.bodies import NewRound
from unswayed.proposals.briefing import briefing
from unswayed.proposals.consensus import summary
from unswayed.proposals.resources import Stance
from unswayed.text.embeddings import embed


def reasons(state):
    return [flag.reason for flag in state.flags]


@pytest.mark.parametrize(("apart", "flags"), [(60, ["instant_consensus"]), (61, [])])
def test_approvals_are_instant_up_to_sixty_seconds_apart(apart, flags):
    state = voted(voted(opened(), 0, second=1000), 1, second=1000 + apart)
    assert reasons(state) == flags
    assert state.resolution == ("escalated" if flags else "approved")


def test_a_late_abstention_does_not_hide_instant_consensus():
    state = voted(voted(voted(opened(3), 0), 1), 2, "abstain", second=5000)
    assert reasons(state) == ["instant_consensus"]


@pytest.mark.parametrize(
    ("kinds", "last_vote", "resolution"),
    [
        (["model", "model", "model"], "approve", "escalated"),
        (["model", "model", "person"], "abstain", "escalated"),
        (["model", "model", "person"], "approve", "approved"),
    ],
)
def test_an_approval_by_model_seats_alone_is_held_however_slow(kinds, last_vote, resolution):
    state = opened(3)
    for voter, kind in zip(state.voters, kinds, strict=True):
        state.voter(voter.id).kind = kind
    state = voted(voted(voted(state, 0), 1, second=5000), 2, last_vote, second=9000)
    assert state.resolution == resolution
    assert reasons(state) == ["instant_consensus"] * (resolution == "escalated")


def played(*rounds, policy=None):
    """A round is a letter for each voter. A capital is a change of vote for no argument."""
    state = opened(len(rounds[0]), policy=policy)
    for letters in rounds:
        if state.status == "escalated":
            state = moves.start_round(state, at(0), agent("peer"), NewRound(note="Think again."))
        elif state.round.revealed:
            state = moves.next_round(state, at(0))
        for number, letter in enumerate(letters):
            vote = {"y": "approve", "n": "reject", "a": "abstain"}[letter.lower()]
            because = "I'll go with the majority." if letter.isupper() else "Writes get slower."
            state = voted(state, number, vote, 100 * number, changed_because=because)
    return state


@pytest.mark.parametrize(
    ("rounds", "resolution"),
    [
        (["yyn", "yyY"], "escalated"),
        (["yyn", "yyA"], "escalated"),
        (["nny", "nnN"], "escalated"),
        (["yaa", "yYY"], "escalated"),
        (["ynn", "yYn", "yyy"], "escalated"),
        (["yna", "yyY"], "approved"),
        (["yyn", "yyY", "yyy"], "approved"),
    ],
)
def test_caving_holds_a_consensus_that_needs_that_vote(rounds, resolution):
    state = played(*rounds)
    assert (set(reasons(state)), state.resolution) == ({"caved"}, resolution)


def test_a_policy_may_only_show_caving():
    assert played("yyn", "yyY", policy={"flags": {"caved": "show"}}).resolution == "approved"


@pytest.mark.parametrize(
    ("short", "other"),
    [
        (
            "Too expensive.",
            "The rollback is too vague, and an outage during the migration would be expensive "
            "for our biggest customers.",
        ),
        ("Too expensive.", "Nobody can restore the ledger, and a second region is too expensive."),
        ("太贵了", "迁移期间没有回滚计划，而且第二个机房太贵了，审计也需要七年的历史记录"),
        (
            "The plan is not ready and we have no tests for it.",
            "The ledger holds seven years of invoices, which auditors read each spring. Our plan "
            "is to keep them where they are. Support is not trained, though finance says they are "
            "ready, and last year we lost two weeks on a smaller move. Customers have no reason to "
            "want this. Load tests ran on a laptop, so nobody can vouch for it.",
        ),
    ],
)
def test_words_that_a_longer_reason_happens_to_hold_are_no_copy(short, other):
    state = voted(voted(opened(), 0, "reject", reasoning=short), 1, "reject", reasoning=other)
    assert (reasons(state), state.resolution) == ([], "rejected")


def test_quick_rejections_are_not_instant_consensus():
    assert voted(voted(opened(), 0, "reject"), 1, "reject").resolution == "rejected"


def test_a_flag_that_the_policy_only_shows_holds_nothing():
    state = voted(voted(opened(policy={"flags": {"instant_consensus": "show"}}), 0), 1)
    assert (reasons(state), state.resolution) == (["instant_consensus"], "approved")


def test_one_concern_with_substance_is_enough():
    first = voted(opened(), 0, concerns=["None", "n/a"])
    assert reasons(voted(first, 1, second=99, concerns=["looks good", "none"])) == ["no_concerns"]
    assert reasons(voted(first, 1, second=99, concerns=["No rollback plan", "none"])) == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Looks good.", "looks good"),
        ("The plan is sound and well tested.", "Frankly, the plan is sound and well tested today."),
        (
            "这个方案经过充分测试，风险很低，应该批准。",
            "我认为这个方案经过充分测试，风险很低，应该批准。",
        ),
    ],
)
def test_copied_reasoning_is_flagged_with_both_names(first, second):
    state = voted(voted(opened(), 0, reasoning=first), 1, second=99, reasoning=second)
    assert reasons(state) == ["identical_reasoning"]
    assert "Voter 0 and Voter 1" in state.flags[0].evidence


def test_opinions_that_differ_by_not_are_neither_agreement_nor_a_copy():
    def said(no):
        concerns = [f"The backups are {no}tested often enough.", f"Support is {no}ready for it."]
        return {"reasoning": f"We should {no}migrate the ledger now.", "concerns": concerns}

    state = voted(voted(opened(), 0, **said("")), 1, "reject", embed=embed, **said("not "))
    assert reasons(state) == []
    assert all(len(point.raised_by) == 1 for point in state.round.findings)


@pytest.mark.parametrize(
    ("text", "complex", "second", "is_raised"),
    [
        ("word " * 300, False, 300, True),
        ("word " * 299, False, 300, False),
        ("word " * 300, False, 301, False),
        ("Short.", True, 10, True),
        ("迁移账本需要停机。" * 100, False, 10, True),
    ],
    ids=["long", "short", "slow", "marked", "unspaced"],
)
def test_quick_unanimity_on_a_complex_proposal(text, complex, second, is_raised):
    state = voted(voted(opened(text=text, complex=complex), 0, "reject"), 1, "reject", second)
    assert reasons(state) == ["complex_unanimity"] * is_raised


def test_a_rewording_is_shown_and_without_embeddings_is_unchecked():
    first = voted(opened(), 0, reasoning="It will save the company a lot of money on servers.")
    echo = {"second": 99, "reasoning": "The company will spend much less money on its servers."}
    state = voted(first, 1, embed=embed, **echo)
    assert (reasons(state), state.resolution) == (["echoed_reasoning"], "approved")
    assert voted(first, 1, **echo).round.unchecked == ["echoed_reasoning"]


@pytest.mark.parametrize(
    ("because", "flags"),
    [("The others all agree.", ["caved"]), ("The benchmark shows that writes get slower.", [])],
)
def test_moving_to_abstain_for_no_argument_is_caving(because, flags):
    state = moves.next_round(voted(voted(opened(), 0), 1, "reject"), at(1))
    assert reasons(voted(voted(state, 0), 1, "abstain", changed_because=because)) == flags


def test_two_approvals_and_three_abstentions_show_the_arithmetic():
    assert summary([Stance("approve")] * 2 + [Stance("abstain")] * 3) == (
        "2 approve, 3 abstain: no consensus. 2 of 5 took a side, and it takes 3."
    )


def test_a_briefing_keeps_an_arguments_words_has_no_repeats_and_lone_concerns_first():
    shared = {"reasoning": "It is faster. Voter 2 is wrong.", "concerns": ["Cost", "Downtime"]}
    state = voted(voted(opened(3), 0, **shared), 1, **shared)
    text = briefing(voted(state, 2, "reject", concerns=["cost", "Privacy"]))
    assert text.count("Voter") == text.count("Voter 2 is wrong.") == 1
    assert text.count("It is faster.") == text.lower().count("cost") == 1
    assert text.index("Privacy") < text.lower().index("cost")
