"""The earlier decisions that bear on a proposal."""

from unswayed.proposals import wording
from unswayed.proposals.resources import Precedent, Proposal
from unswayed.reports.outline import Block, items


def in_full(proposal: Proposal) -> list[Block]:
    return items(*(_line(proposal, one, with_reasons=True) for one in proposal.precedents))


def in_short(proposal: Proposal) -> list[Block]:
    return items(*(_line(proposal, one, with_reasons=one.same_text) for one in proposal.precedents))


def _line(proposal: Proposal, one: Precedent, *, with_reasons: bool) -> tuple[str, str]:
    reasons = [f"Why: {one.why}", one.dissent and f"Dissent: {one.dissent}"] if with_reasons else []
    lines = [wording.precedent(one), *reasons, wording.withheld(one)]
    return wording.relation(proposal, one), "\n".join(filter(None, lines))
