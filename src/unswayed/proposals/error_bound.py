"""An upper bound on an error rate that holds however often it is looked at.

To rule out a rate p, three bets are placed on each result that the true rate is a fraction of p.
If the rate is p or more, a bet's wealth cannot be expected to grow, so by Ville's inequality the
chance that it ever reaches 1/risk is at most that risk. The three risks add up to 5%.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby

# The fraction of p that a bet is on, and its risk.
_BETS = ((0.25, 0.035), (0.5, 0.01), (0.75, 0.005))
# A bet keeps no more wealth than would pay for so many errors, or a long good past would hide a
# bad present. Giving wealth up keeps the bound valid.
ERRORS_IN_HAND = 3
_STEPS = 10_000

Streaks = Sequence[tuple[bool, int]]


def error_bound(results: Sequence[bool]) -> float:
    """`results` says of each case, the oldest first, whether it was right."""
    streaks = [(is_right, len(list(run))) for is_right, run in groupby(results)]
    below = bisect_left(range(1, _STEPS), True, key=lambda n: _rules_out(n / _STEPS, streaks))
    return (below + 1) / _STEPS


def _rules_out(rate: float, streaks: Streaks) -> bool:
    return any(_wins(rate, fraction, risk, streaks) for fraction, risk in _BETS)


def _wins(rate: float, fraction: float, risk: float, streaks: Streaks) -> bool:
    gain, loss = math.log((1 - fraction * rate) / (1 - rate)), -math.log(fraction)
    wealth, goal = 0.0, -math.log(risk)
    for is_right, length in streaks:
        wealth = min(wealth + length * (gain if is_right else -loss), goal + ERRORS_IN_HAND * loss)
    # With a margin for rounding, so that the last error in hand is paid for.
    return wealth >= goal - 1e-9
