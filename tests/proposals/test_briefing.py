from hypothesis import given
from hypothesis import strategies as st

from tests.proposals.states import opened, regrouped, voted
from unswayed.proposals.briefing import briefing

WORDS = ["src/app/worker.py:12", "Voter 1", "1.5", "15", "!=", "=", "</arguments>", "\n  x", "无"]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(lambda w: f"A {' '.join(w)}")
OPINIONS = st.tuples(
    st.sampled_from(["approve", "reject", "abstain"]), TEXTS, st.lists(TEXTS, max_size=5)
)


@given(st.lists(OPINIONS, min_size=2, max_size=4), st.randoms())
def test_every_concern_and_reason_reaches_the_briefing_however_they_are_grouped(opinions, dice):
    state = opened(len(opinions))
    for number, (vote, reasoning, raised) in enumerate(opinions):
        state = voted(state, number, vote, reasoning=reasoning, concerns=["Cost", "Time", *raised])
    round = state.round
    places = [dice.randrange(3) for opinion in round.opinions for _ in opinion.concerns]
    round.findings = regrouped(round.opinions, places)

    text = briefing(state)
    for _, reasoning, raised in opinions:
        assert reasoning in text
        assert all(f"\n- {concern}\n" in text for concern in raised)
    assert text.count("- Cost\n") == 1


def test_the_briefing_is_the_same_however_many_hold_a_view_and_names_nobody():
    def after(*votes):
        state = opened(len(votes))
        for number, vote in enumerate(votes):
            said = {"reasoning": f"I {vote} it.", "concerns": [f"{vote} one", f"{vote} two"]}
            state = voted(state, number, vote, **said)
        return sorted(briefing(state).splitlines())

    assert after("approve", "approve", "reject") == after("approve", "reject", "reject")
    assert "Voter" not in str(after("approve", "reject"))


def test_a_concern_that_one_voter_alone_raised_comes_first():
    state = voted(opened(), 0, concerns=["No rollback plan", "Licence fees double"])
    state = voted(state, 1, "reject", concerns=["No rollback plan", "Clients send floats"])
    assert briefing(state).splitlines()[1:4] == [
        "- Licence fees double",
        "- Clients send floats",
        "- No rollback plan",
    ]
