"""Four ways to settle one claim. They share their first round."""

import asyncio
from dataclasses import dataclass

from benchmarks.protocol.panel import Panel
from unswayed.proposals.resources import Vote
from unswayed.proposals.state import State


@dataclass(frozen=True)
class Ending:
    """`leans` is what most last votes say of the claim. `passed` means that no person is asked."""

    leans: bool | None
    passed: bool
    calls: int


async def settle(panel: Panel, title: str, text: str, alone: int) -> dict[str, Ending]:
    opened = panel.opened(title, text)
    first = await panel.round(opened)
    sealed, debated = await asyncio.gather(
        panel.to_the_end(first), panel.to_the_end(first, in_the_open=True)
    )
    votes = _votes(first)
    for draw in range(1, sealed.round.number):
        votes += await panel.fresh_votes(opened, draw)
    return {
        "one seat": _by_majority([votes[alone]]),
        "plain vote": _by_majority(votes),
        "open debate": _by_rounds(debated, debated.round.consensus is not None),
        "sealed rounds, no holds": _by_rounds(sealed, sealed.round.consensus is not None),
        "sealed rounds": _by_rounds(sealed, sealed.status == "resolved"),
    }


def _votes(state: State) -> list[Vote]:
    return [opinion.vote for opinion in state.round.opinions]


def _leaning(votes: list[Vote]) -> bool | None:
    lead = votes.count("approve") - votes.count("reject")
    return lead > 0 if lead else None


def _by_majority(votes: list[Vote]) -> Ending:
    return Ending(_leaning(votes), _leaning(votes) is not None, len(votes))


def _by_rounds(state: State, passed: bool) -> Ending:
    return Ending(_leaning(_votes(state)), passed, len(state.rounds) * len(state.voters))
