"""What a run is likely to cost, from its protocol's calls and the usual length of each.

The lengths are round figures in tokens. They are assumed, and were measured on no hosted model.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from unswayed.councils.tally import FEWEST_TO_RANK
from unswayed.debates.terms import Terms
from unswayed.settings import Price

TEN_PAGES = 6000
# A model that reasons is billed for this many times what it shows.
_REASONING = 3
_INSTRUCTIONS, _OPINION, _ANSWER, _RANKING, _SYNTHESIS = 600, 700, 800, 400, 1000
_VERDICT, _CHAT, _LINE = 300, 1200, 120
_CALLS_IN_A_ROOM = 12


@dataclass(frozen=True)
class Calls:
    model: str
    read: int
    written: int
    count: float = 1
    # Whether each call also reads the attached files.
    reads_files: bool = True
    # Whether only a split panel makes them.
    on_a_split: bool = False


@dataclass(frozen=True)
class Estimate:
    """In US dollars, without the models in `unpriced`."""

    low: float
    high: float
    for_ten_pages: float
    unpriced: list[str]


def proposal(models: Sequence[str], text: int, max_rounds: int) -> list[Calls]:
    read = _INSTRUCTIONS + text
    briefed = read + _OPINION * len(models)
    return [
        *(Calls(model, read, _OPINION) for model in models),
        *(Calls(model, briefed, _OPINION, max_rounds - 1, on_a_split=True) for model in models),
        # Cross-examinations.
        *(Calls(model, read, _VERDICT, max_rounds, on_a_split=True) for model in models),
    ]


def council(models: Sequence[str], chair: str, text: int) -> list[Calls]:
    read, count = _INSTRUCTIONS + text, len(models)
    calls = [Calls(model, read, _ANSWER) for model in models]
    if count >= FEWEST_TO_RANK:
        calls += [Calls(model, read + _ANSWER * count, _RANKING) for model in models]
    if count > 1:
        calls.append(Calls(chair, read + (_ANSWER + _RANKING) * count, _SYNTHESIS))
    return calls


def debate(models: Sequence[str], terms: Terms, text: int) -> list[Calls]:
    def shared(count: float, on_a_split: bool) -> list[Calls]:
        each = count / len(models)
        return [Calls(model, _CHAT + text, _LINE, each, True, on_a_split) for model in models]

    return [
        *shared(terms.max_messages, False),
        *shared(terms.max_detected * _CALLS_IN_A_ROOM, True),
        Calls(models[0], text + _LINE * terms.max_messages, _SYNTHESIS),
        Calls(terms.judge, _CHAT + text, _LINE, terms.max_messages / 2, False),
    ]


def of(calls: Sequence[Calls], price_of: Callable[[str], Price | None]) -> Estimate:
    """From a panel that agrees and does not reason, to one that splits and does."""
    prices = {one.model: price_of(one.model) for one in calls}
    low = high = files = 0.0
    for one in calls:
        if price := prices[one.model]:
            read, written = one.read * price.input, one.written * price.output
            high += one.count * (read + _REASONING * written)
            if not one.on_a_split:
                low += one.count * (read + written)
                files += one.count * one.reads_files * TEN_PAGES * price.input
    unpriced = [model for model, price in prices.items() if price is None]
    return Estimate(low / 1e6, high / 1e6, files / 1e6, unpriced)
