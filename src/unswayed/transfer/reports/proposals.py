"""A proposal as a decision record: what was decided, by whom, and against what."""

from collections.abc import Iterator

from unswayed.proposals import wording
from unswayed.proposals.amendments import amendments
from unswayed.proposals.resources import Flag, Opinion, Proposal, Round, Step
from unswayed.transfer.reports.debates import card_box
from unswayed.transfer.reports.outline import (
    Block,
    Box,
    Line,
    Marked,
    Prose,
    Report,
    Table,
    Tone,
    document,
    footer,
    items,
    moment,
    section,
)

_TONES: dict[str | None, Tone] = {
    "approve": "good",
    "approved": "good",
    "reject": "bad",
    "rejected": "bad",
    "escalated": "warning",
}
# A longer text, such as a diff, would push the opinions out of sight.
_SHORT = 1500


def outline(proposal: Proposal) -> Report:
    text = section("The proposal", document(proposal.description, proposal.text_kind))
    is_short = len(proposal.description) <= _SHORT
    blocks = [
        *_result(proposal),
        *(text if is_short else []),
        *section("Amendments", _amendments(proposal)),
        *section("Flags", [_flag(proposal, flag) for flag in proposal.flags]),
        *section("Dissent", _dissent(proposal)),
        *section("The opposing case", _opposing_case(proposal)),
        *(block for round in proposal.rounds for block in _round(proposal, round)),
        *section("History", items(*(_step(proposal, step) for step in proposal.history))),
        *([] if is_short else text),
    ]
    tone = _TONES.get(proposal.resolution, "plain")
    ending = footer(proposal.id, proposal.usage)
    return Report(
        "Decision record", proposal.title, wording.verdict(proposal), tone, blocks, ending
    )


def _result(proposal: Proposal) -> Iterator[Block]:
    if decision := proposal.decision:
        yield Box(f"The decision of {proposal.names[decision.by]}", [Line(decision.note)])
    if proposal.run in ("failed", "cancelled"):
        stopped = "failed" if proposal.run == "failed" else "was cancelled"
        yield Box(f"The model work {stopped}", _failures(proposal, proposal.rounds[-1]), "", "bad")
    voters = [
        voter.name + f" ({voter.model or voter.kind}{'' if voter.can_vote else ', cannot vote'})"
        for voter in proposal.voters
    ]
    yield from items(
        *(
            (tally.partition(": ")[0], tally.partition(": ")[2])
            for tally in wording.tallies(proposal)
        ),
        ("Voters", ", ".join(voters)),
        ("Independence", wording.independence(proposal)),
        ("Proposed", f"{moment(proposal.created_at)}, by {proposal.names[proposal.created_by]}"),
        *(
            ("Amended", f"for round {round.round_number}, by {proposal.names[round.amended_by]}")
            for round in proposal.rounds
            if round.amended_by
        ),
        ("Resolved", moment(proposal.resolved_at) if proposal.resolved_at else None),
        ("Deadline", None if proposal.resolution else moment(proposal.deadline)),
        ("Ref", proposal.ref),
        *(("Also asked", wording.other_attempt(other)) for other in proposal.other_attempts),
        ("Read with it", ", ".join(file.name for file in proposal.files)),
    )


def _amendments(proposal: Proposal) -> list[Block]:
    return [
        Box(amendment.heading, [Marked(passage) for passage in amendment.passages])
        for amendment in amendments(proposal).values()
    ]


def _flag(proposal: Proposal, flag: Flag) -> Box:
    blocks: list[Block] = [Line(flag.evidence)]
    if flag.reviewed_by:
        found = ", as a false alarm" if flag.false_alarm else ""
        reviewed = f"Reviewed by {proposal.names[flag.reviewed_by]}{found}"
        blocks.append(Line(flag.note or "no note", reviewed))
    tag = f"round {flag.round}, {'holds' if flag.holds else 'does not hold'} the result"
    return Box(wording.FLAG_NAMES[flag.reason], blocks, tag, "warning")


def _dissent(proposal: Proposal) -> list[Block]:
    """Each voter's last vote against the outcome or a held consensus, even if it gave it up."""
    is_held = proposal.status == "escalated"
    outcome = proposal.rounds[-1].consensus if is_held else proposal.resolution
    against = {"approved": "reject", "rejected": "approve"}.get(outcome or "")
    last = {
        opinion.agent_id: (round.round_number, opinion)
        for round in proposal.rounds
        for opinion in round.opinions
        if opinion.vote == against
    }
    if against and not last:
        return [Line(f"Nobody voted to {against}. Each voter's concerns are below.")]
    return [_opinion(proposal, opinion, f" in round {number}") for number, opinion in last.values()]


def _opposing_case(proposal: Proposal) -> list[Block]:
    if not (case := proposal.opposing_case):
        return []
    return [
        Line("A model was assigned to argue this. It is nobody's opinion, and no vote."),
        Box(case.model, [Prose(case.content)], f"assigned, round {case.round}"),
    ]


def _round(proposal: Proposal, round: Round) -> list[Block]:
    number = round.round_number
    submitted = ", ".join(proposal.names[id] for id in round.submitted) or "nobody"
    state = "Cut short" if round.ended_at else "Sealed"
    blocks: list[Block] = [Line(round.summary or f"{state}. Submitted: {submitted}.")]
    blocks += items(
        ("Note", round.note),
        ("Not checked", ", ".join(wording.FLAG_NAMES[reason] for reason in round.unchecked)),
        *(("Notice", notice) for notice in round.notices),
    )
    blocks += _failures(proposal, round)
    blocks += [_opinion(proposal, opinion) for opinion in round.opinions]
    shared = [
        [concern.point, ", ".join(proposal.names[id] for id in concern.raised_by)]
        for concern in round.concerns
        if len(concern.raised_by) > 1
    ]
    if shared:
        blocks.append(Table(["Concerns that may be one point (a suggestion)", "Raised by"], shared))
    blocks += [card_box(card, proposal.names) for card in round.cards]
    later = proposal.rounds[number : number + 1]
    if later and later[0].description != round.description:
        blocks += section(
            "The text that it voted on, since amended",
            document(round.description, round.text_kind),
            3,
        )
    return section(f"Round {number}", blocks)


def _failures(proposal: Proposal, round: Round) -> list[Block]:
    return items(*((f"{proposal.names[one.agent_id]} failed", one.error) for one in round.failed))


def _opinion(proposal: Proposal, opinion: Opinion, when: str = "") -> Box:
    points = [("Concern", concern) for concern in opinion.concerns]
    blocks = [
        Line(opinion.reasoning),
        *items(("Changed because", opinion.changed_because), *points),
    ]
    name = proposal.names[opinion.agent_id]
    return Box(name, blocks, opinion.vote + when, _TONES.get(opinion.vote, "plain"))


def _step(proposal: Proposal, step: Step) -> tuple[str, str]:
    move = "Another round granted" if step.move == "granted" else step.move.capitalize()
    who = f" by {proposal.names[step.by]}" if step.by else ""
    why = f": {wording.ESCALATED_BECAUSE[step.reason]}" if step.reason else ""
    return moment(step.at), f"{move}{who} in round {step.round}{why}. {step.note or ''}".strip()
