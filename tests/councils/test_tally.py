from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.councils import blinding, tally


@st.composite
def elections(draw):
    members = [f"m{number}" for number in range(draw(st.integers(3, 8)))]
    return {one: draw(st.permutations([m for m in members if m != one])) for one in members}


def scores(members, ballots):
    return {place.member: place.score for place in tally.standing(members, list(ballots))}


def test_a_score_is_the_share_of_pairings_won():
    ballots = [list("bcd"), list("acd"), list("bad"), list("abc")]
    standing = tally.standing("abcd", ballots)
    assert [(place.member, place.rank) for place in standing] == [
        ("a", 1),
        ("b", 1),
        ("c", 3),
        ("d", 4),
    ]
    assert [place.score for place in standing] == [5 / 6, 5 / 6, 2 / 6, 0]
    assert tally.agreement(ballots) == 5 / 6


def test_an_answer_on_no_ballot_has_no_score_and_comes_last():
    assert list(scores("abc", [list("cb")]).items()) == [("c", 1), ("b", 0), ("a", None)]


def test_with_no_ballot_there_is_no_standing():
    assert tally.standing("abc", []) == []


def test_three_ballots_share_no_pair_so_agreement_is_null():
    assert tally.agreement([list("bc"), list("ac"), list("ab")]) is None


@given(elections(), st.randoms())
def test_the_order_of_ballots_and_members_never_matters(ballots, random):
    members, shuffled = list(ballots), list(ballots.values())
    random.shuffle(members)
    random.shuffle(shuffled)
    assert tally.standing(members, shuffled) == tally.standing(ballots, list(ballots.values()))
    assert tally.agreement(shuffled) == tally.agreement(list(ballots.values()))


@given(elections(), st.data())
def test_a_members_name_never_changes_its_score(ballots, data):
    name = dict(zip(ballots, data.draw(st.permutations(list(ballots))), strict=True))
    renamed = scores(ballots, ([name[m] for m in order] for order in ballots.values()))
    assert {m: renamed[name[m]] for m in ballots} == scores(ballots, ballots.values())


@given(elections(), st.data())
def test_a_lost_ballot_gains_its_author_nothing(ballots, data):
    author = data.draw(st.sampled_from(list(ballots)))
    rest = [order for member, order in ballots.items() if member != author]
    assert scores(ballots, rest)[author] == scores(ballots, ballots.values())[author]


@given(elections())
def test_agreement_is_how_often_two_ballots_order_a_shared_pair_alike(ballots):
    alike = [
        other.index(a) < other.index(b)
        for one, other in combinations(ballots.values(), 2)
        for a, b in combinations(one, 2)
        if a in other and b in other
    ]
    expected = pytest.approx(sum(alike) / len(alike)) if alike else None
    assert tally.agreement(list(ballots.values())) == expected


@given(st.integers(3, 12), st.text())
def test_rankers_who_only_go_by_position_produce_a_tie(count, seed):
    drawn = blinding.ring(map(str, range(count)), seed)
    ballots = [list(blinding.labels(drawn, reader).values()) for reader in drawn]
    assert {(place.score, place.rank) for place in tally.standing(drawn, ballots)} == {(0.5, 1)}
