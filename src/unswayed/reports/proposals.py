"""A proposal as a decision record: what was decided, by whom, and against what."""

from collections.abc import Iterator, Sequence

from unswayed.proposals import points, wording
from unswayed.proposals.amendments import amendments
from unswayed.proposals.resources import Flag, Opinion, Proposal, Round, Step
from unswayed.reports.debates import card_box
from unswayed.reports.outline import (
    Block,
    Box,
    Depth,
    Marked,
    Paragraph,
    Prose,
    Report,
    Section,
    Tone,
    document,
    footer,
    headed,
    items,
    moment,
)
from unswayed.text.showing import count

_TONES: dict[str | None, Tone] = {
    "approve": "good",
    "approved": "good",
    "reject": "bad",
    "rejected": "bad",
    "escalated": "warning",
}


def outline(proposal: Proposal) -> Report:
    latest = wording.last_readable(proposal)
    number = latest.round_number if latest else None
    dissent = _dissent(proposal)
    others = [one for one in (latest.opinions if latest else []) if (number, one) not in dissent]
    cards = [card_box(card, proposal.names) for one in proposal.rounds for card in one.cards]
    # A reader who has yet to vote needs what the vote is about.
    to_vote = Depth.SUMMARY if "vote" in proposal.actions else Depth.RECORD
    briefing = proposal.briefing if "vote" in proposal.actions else None
    sections = [
        Section("result", "", list(_result(proposal)), Depth.SHORT),
        Section("flags", "Flags", _flags(proposal), Depth.SHORT),
        Section("amendments", "Amendments", _amendments(proposal), Depth.SUMMARY),
        Section(
            "dissent",
            "Dissent",
            [_opinion(proposal, one, round, f" in round {round}") for round, one in dissent],
            Depth.SHORT,
        ),
        Section(
            "concerns",
            f"Concerns in round {number}",
            _concerns(proposal, latest, [one.agent_id for _, one in dissent]) if latest else [],
            Depth.SHORT,
        ),
        Section(
            "opinions",
            f"{'Other opinions' if dissent else 'Opinions'} in round {number}",
            [_opinion(proposal, opinion, number or 0) for opinion in others],
            Depth.SUMMARY,
        ),
        Section("cards", "Crux cards", list(cards), Depth.SUMMARY),
        Section("opposing_case", "The opposing case", _opposing_case(proposal), Depth.SUMMARY),
        Section("next", "What comes next", _next(proposal), Depth.SHORT),
        *(
            Section(f"round_{one.round_number}", f"Round {one.round_number}", _round(proposal, one))
            for one in proposal.rounds
            if one is not latest or not one.revealed or one.failed
        ),
        Section("history", "History", _history(proposal)),
        Section(
            "briefing", "The arguments so far", [Paragraph(briefing)] if briefing else [], to_vote
        ),
        Section(
            "text", "The proposal", document(proposal.description, proposal.text_kind), to_vote
        ),
    ]
    tone = _TONES.get(proposal.resolution, "plain")
    ending = footer(proposal.id, proposal.usage)
    return Report(
        "Decision record", proposal.title, wording.verdict(proposal), tone, sections, ending
    )


def _result(proposal: Proposal) -> Iterator[Block]:
    if decision := proposal.decision:
        yield Box(f"The decision of {proposal.names[decision.by]}", [Paragraph(decision.note)])
    if proposal.run in ("failed", "cancelled"):
        stopped = "failed" if proposal.run == "failed" else "was cancelled"
        yield Box(f"The model work {stopped}", _failures(proposal, proposal.rounds[-1]), "", "bad")
    yield from items(
        *(tally.partition(": ")[::2] for tally in wording.tallies(proposal)),
        ("Note", proposal.history[-1].note if proposal.history and not decision else None),
        ("Independence", wording.independence(proposal)),
        *(("Also asked", wording.other_attempt(other)) for other in proposal.other_attempts),
    )


def _next(proposal: Proposal) -> list[Block]:
    return items(
        *(("", obstacle) for obstacle in proposal.obstacles),
        ("", wording.WHO_DECIDES if proposal.status == "escalated" else None),
        ("Deadline", None if proposal.resolution else moment(proposal.deadline)),
    )


def _history(proposal: Proposal) -> list[Block]:
    voters = [
        voter.name + f" ({voter.model or voter.kind}{'' if voter.can_vote else ', cannot vote'})"
        for voter in proposal.voters
    ]
    return items(
        ("Proposed", f"{moment(proposal.created_at)}, by {proposal.names[proposal.created_by]}"),
        ("Voters", ", ".join(voters)),
        ("Ref", proposal.ref),
        ("Read with it", ", ".join(file.name for file in proposal.files)),
        *((f"Note on round {round.round_number}", round.note) for round in proposal.rounds),
        *(_step(proposal, step) for step in proposal.history),
        ("Resolved", moment(proposal.resolved_at) if proposal.resolved_at else None),
    )


def _flags(proposal: Proposal) -> list[Block]:
    blocks: list[Block] = [_flag(proposal, flag) for flag in proposal.flags]
    for round in proposal.rounds:
        unchecked = ", ".join(wording.FLAG_NAMES[reason] for reason in round.unchecked)
        blocks += items(
            (f"Not checked in round {round.round_number}", unchecked),
            *((f"Round {round.round_number}", notice) for notice in round.notices),
        )
    return blocks


def _amendments(proposal: Proposal) -> list[Block]:
    return [
        Box(amendment.heading, [Marked(passage) for passage in amendment.passages])
        for amendment in amendments(proposal).values()
    ]


def _flag(proposal: Proposal, flag: Flag) -> Box:
    blocks: list[Block] = [Paragraph(flag.evidence)]
    if review := wording.review_of(proposal, flag):
        blocks.append(Paragraph(review))
    holds = "holds" if flag.holds else "does not hold"
    tag = f"{flag.reason} in round {flag.round}; {holds} the result"
    return Box(wording.FLAG_NAMES[flag.reason], blocks, tag, "warning")


def _dissent(proposal: Proposal) -> list[tuple[int, Opinion]]:
    """Each voter's last vote against the outcome or the majority, even if it gave it up."""
    is_held = proposal.status == "escalated"
    outcome = _leaning(proposal.rounds[-1]) if is_held else proposal.resolution
    against = {"approved": "reject", "rejected": "approve"}.get(outcome or "")
    last = {
        opinion.agent_id: (round.round_number, opinion)
        for round in proposal.rounds
        for opinion in round.opinions
        if opinion.vote == against
    }
    return list(last.values())


def _leaning(round: Round) -> str | None:
    """Its consensus, or else its majority. In a tie, those who reject are the dissent."""
    if round.consensus or not round.revealed:
        return round.consensus
    votes = [opinion.vote for opinion in round.opinions]
    return "approved" if votes.count("approve") >= votes.count("reject") else "rejected"


def _concerns(proposal: Proposal, round: Round, dissenters: Sequence[str] = ()) -> list[Block]:
    """The dissenters' own come first, so that a report which is cut short still has them."""

    def listed(point: points.Point) -> list[Block]:
        return items(*((proposal.names[id], text) for id in point for text in point[id]))

    shared, alone = points.of(round)
    blocks = listed({id: alone.pop(id) for id in dissenters if id in alone})
    blocks += [
        Box(f"Raised by {count(len(point), 'voter')}", listed(point), "may be one point")
        for point in shared
    ]
    if shared and alone:
        return [*blocks, Box("Raised alone", listed(alone))]
    return blocks + listed(alone)


def _opposing_case(proposal: Proposal) -> list[Block]:
    if not (case := proposal.opposing_case):
        return []
    return [
        Paragraph("A model was assigned to argue this. It is nobody's opinion, and no vote."),
        Box(case.model, [Prose(case.content)], f"assigned, round {case.round}"),
    ]


def _round(proposal: Proposal, round: Round) -> list[Block]:
    number = round.round_number
    submitted = ", ".join(proposal.names[id] for id in round.submitted) or "nobody"
    state = "Cut short" if round.ended_at else "Sealed"
    blocks: list[Block] = [Paragraph(round.summary or f"{state}. Submitted: {submitted}.")]
    blocks += _failures(proposal, round)
    if round is not wording.last_readable(proposal):
        blocks += [_opinion(proposal, opinion, number) for opinion in round.opinions]
        blocks += headed("Concerns", _concerns(proposal, round))
    return blocks


def _failures(proposal: Proposal, round: Round) -> list[Block]:
    return items(*((f"{proposal.names[one.agent_id]} failed", one.error) for one in round.failed))


def _opinion(proposal: Proposal, opinion: Opinion, number: int, when: str = "") -> Box:
    votes = [
        earlier.vote
        for round in proposal.rounds[:number]
        for earlier in round.opinions
        if earlier.agent_id == opinion.agent_id
    ]
    tag = opinion.vote + when
    if before := next((vote for vote in reversed(votes) if vote != opinion.vote), None):
        tag += f", after voting to {before}"
    blocks = [Paragraph(opinion.reasoning), *items(("Changed because", opinion.changed_because))]
    return Box(proposal.names[opinion.agent_id], blocks, tag, _TONES.get(opinion.vote, "plain"))


def _step(proposal: Proposal, step: Step) -> tuple[str, str]:
    move = "Another round granted" if step.move == "granted" else step.move.capitalize()
    who = f" by {proposal.names[step.by]}" if step.by else ""
    why = f": {wording.ESCALATED_BECAUSE[step.reason]}" if step.reason else ""
    return moment(step.at), f"{move}{who} in round {step.round}{why}. {step.note or ''}".strip()
