import random

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import beta

from unswayed.proposals.error_bound import ERRORS_IN_HAND, error_bound

RESULTS = st.lists(st.sampled_from([True] * 9 + [False]), max_size=200)


def test_it_takes_42_right_in_a_row_to_get_below_a_tenth():
    assert error_bound([]) == 1
    assert error_bound([True] * 42) < 0.1 <= error_bound([True] * 41)


@given(RESULTS)
def test_it_is_never_below_the_bound_for_one_look_and_moves_with_each_result(results):
    right, bound = sum(results), error_bound(results)
    assert bound >= (beta.ppf(0.95, len(results) - right + 1, right) if right else 1)
    assert error_bound([*results, True]) <= bound <= error_bound([*results, False])


def test_no_past_however_good_hides_a_run_of_errors():
    past = [True] * 5000
    assert error_bound(past + [False] * ERRORS_IN_HAND) < 0.1
    assert error_bound(past + [False] * (ERRORS_IN_HAND + 1)) == 1


def test_a_panel_that_errs_too_often_is_seldom_trusted_at_any_look():
    def is_ever_trusted(dice):
        results = [dice.random() >= 0.3 for _ in range(40)]
        return any(error_bound(results[:n]) < 0.3 for n in range(10, 41))

    assert sum(is_ever_trusted(random.Random(seed)) for seed in range(100)) <= 5
