"""What a proposal means to a pipeline that waits on it."""

from collections.abc import Iterable
from typing import Literal

from unswayed.proposals.policy import Reason
from unswayed.proposals.resources import Flag, Proposal, Resolution, Verdict

Ending = Resolution | Literal["pending", "failed", "amended", "superseded"]

_ONLY_QUICK = {"instant_consensus", "complex_unanimity"}


def outcome(proposal: Proposal, *, advisory: bool = False, text: str | None = None) -> Ending:
    """`text` is what the pipeline asked about. An approval of an amended text does not pass it."""
    if proposal.status in ("open", "debating") and proposal.run in ("failed", "cancelled"):
        return "failed"
    if proposal.superseded_by:
        return "superseded"
    resolution = (advisory_verdict(proposal) if advisory else None) or proposal.resolution
    if resolution == "approved" and text not in (None, proposal.description):
        return "amended"
    return resolution or "pending"


def advisory_verdict(proposal: Proposal) -> Verdict | None:
    """The voters' consensus, if it is held only for coming quickly or from models alone."""
    is_quick, escalation = is_only_quick(proposal.flags, proposal.debate_round), proposal.escalation
    is_held = proposal.status == "escalated" and escalation and escalation.reason == "sycophancy"
    return proposal.rounds[-1].consensus if is_held and is_quick else None


def is_only_quick(flags: Iterable[Flag], round: int) -> bool:
    return held_by(flags, round) <= _ONLY_QUICK


def held_by(flags: Iterable[Flag], round: int) -> set[Reason]:
    return {flag.reason for flag in flags if flag.holds and flag.round == round}
