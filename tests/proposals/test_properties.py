"""The seal and the consensus rule, over random orders of moves."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.proposals.states import agent, at, opened, voted
from unswayed.errors import UnswayedError
from unswayed.models.profiles import Profile
from unswayed.proposals import moves, sealing, seats
from unswayed.proposals.bodies import NewDecision, NewRound
from unswayed.proposals.material import Material
from unswayed.runs.resources import RunState, Usage

OUTSIDERS = [
    agent("author"),
    agent("admin", role="admin"),
    agent("peer"),
    agent("viewer", role="viewer"),
    agent("robot", "external", "admin"),
]
AGENTS = OUTSIDERS + [agent(f"v{number}") for number in range(4)]
CAPABLE = Profile("openai:m", "capable", {})
RUN = RunState.model_construct(status="finished", error=None, max_cost=None)

votes = st.sampled_from(["approve", "approve", "reject", "abstain"])
vote = st.tuples(st.just("vote"), st.integers(0, 3), votes)
other = st.tuples(
    st.sampled_from(["round"] * 6 + ["escalate", "escalate", "decide", "withdraw", "expire"]),
    st.sampled_from(AGENTS),
    st.none(),
)
# Whole rounds too, or few games would get past the first.
ballots = st.permutations(range(4)).flatmap(
    lambda order: st.tuples(*(st.tuples(st.just("vote"), st.just(n), votes) for n in order))
)
games = st.lists(st.one_of(st.tuples(vote), st.tuples(other), ballots), min_size=4, max_size=14)


def marker(round, voter):
    return f"secret{round}{voter}"


def play(voters, game):
    state = opened(voters)
    for second, (move, who, choice) in enumerate(move for turn in game for move in turn):
        now = at(second * 40)
        with suppress(UnswayedError):
            if move == "vote":
                said = marker(state.round.number, f"v{who}")
                texts = {"reasoning": said, "concerns": [f"{said} a", f"{said} b"]}
                state = voted(state, who, choice, second * 40, changed_because=said, **texts)
            elif move == "round":
                state = moves.start_round(state, now, who, NewRound(note="Again."))
            elif move == "escalate":
                state = moves.escalate(state, now, who, None)
            elif move == "withdraw":
                state = moves.withdraw(state, now, who, None)
            elif move == "decide":
                state = moves.decide(state, now, who, NewDecision(resolution="approved", note="Go"))
            else:
                state = moves.settle(state, state.deadline)
        yield state


@settings(max_examples=60)
@given(st.integers(2, 4), games)
def test_nobody_reads_anothers_opinion_before_the_reveal(voters, game):
    for state in play(voters, game):
        usage = {f"round/{round.number}": Usage(calls=1) for round in state.rounds}
        for reader in AGENTS:
            view = sealing.view(state, sealing.Reader(reader), sealing.Surroundings(RUN, usage))
            shown, readable = view.model_dump_json(), 0
            for round in state.rounds:
                is_full = len(round.opinions) == voters
                arbiter = reader.id in ("admin", "peer", *(f"v{n}" for n in range(voters, 4)))
                arbiter &= reader.id == "admin" or not any(
                    (step.move, step.by, step.round) == ("escalated", reader.id, round.number)
                    for step in state.history
                )
                is_open = is_full or state.status == "resolved" or bool(round.ended_at and arbiter)
                readable += is_open
                for opinion in round.opinions:
                    may_read = is_open or opinion.agent_id == reader.id
                    assert (marker(round.number, opinion.agent_id) in shown) == may_read
                assert bool(view.rounds[round.number - 1].tally) == is_full
            assert view.usage.calls == readable

        material = Material(state)
        prompt = str(
            [seats.opinion_prompt(CAPABLE, material, v, None, material.whole) for v in state.voters]
        )
        for round in state.rounds:
            assert len(round.opinions) == voters or f"secret{round.number}v" not in prompt


@settings(max_examples=200)
@given(st.integers(2, 4), games)
def test_only_consensus_or_a_person_settles_a_proposal(voters, game):
    earlier = opened(voters)
    for state in play(voters, game):
        round = state.round
        sides = [one.vote for one in round.opinions if one.vote != "abstain"]
        agreed = len(round.opinions) == voters and len(set(sides)) == 1 and len(sides) > voters / 2
        is_held = any(flag.holds and flag.round == round.number for flag in state.flags)

        assert round.revealed == (len(round.opinions) == voters)
        if round.revealed and not (earlier.round.revealed and earlier.round.number == round.number):
            if agreed and not is_held:
                assert state.resolution == {"approve": "approved", "reject": "rejected"}[sides[0]]
            else:
                assert state.status == ("escalated" if agreed or round.number >= 3 else "debating")
        elif state.resolution in ("approved", "rejected") and earlier.status != "resolved":
            assert earlier.status == "escalated"
            assert state.history[-1].by not in ("author", "viewer", "robot")
            assert state.history[-1].by == "admin" or state.history[-1].by != state.history[-2].by
        if earlier.status == "resolved":
            assert state == earlier
        for before, after in zip(earlier.rounds, state.rounds, strict=False):
            assert all(opinion in after.opinions for opinion in before.opinions)
        earlier = state
