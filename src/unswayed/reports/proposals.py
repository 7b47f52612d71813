"""A proposal as a decision record: what was decided, by whom, and against what."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from unswayed.proposals import dissent, wording
from unswayed.proposals.amendments import amendments
from unswayed.proposals.resources import Finding, Flag, Opinion, Proposal, Round, Step
from unswayed.reports import findings, precedents
from unswayed.reports.cards import card_box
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
from unswayed.text.showing import one_line

MOST_SKIPPED = 10

_TONES: dict[str | None, Tone] = {
    "approve": "good",
    "approved": "good",
    "reject": "bad",
    "rejected": "bad",
    "escalated": "warning",
}
_MOVES = {
    "granted": "Another round granted",
    "extended": "Deadline extended",
    "replaced": "A seat's model replaced",
}


def outline(proposal: Proposal) -> Report:
    latest = wording.last_readable(proposal)
    number = latest.round_number if latest else None
    opposed = _dissent(proposal)
    others = [one for one in (latest.opinions if latest else []) if (number, one) not in opposed]
    cards = [card_box(card, proposal.names) for one in proposal.rounds for card in one.cards]
    # A reader who has yet to vote needs what the vote is about.
    to_vote = Depth.SUMMARY if "vote" in proposal.actions else Depth.RECORD
    briefing = proposal.briefing if "vote" in proposal.actions else None
    known, present = [*proposal.findings, *proposal.settled_findings], proposal.rounds[-1]
    sections = [
        Section("outcome", "", list(_outcome(proposal)), Depth.SHORT),
        Section(
            "findings",
            f"Findings: {wording.severities(proposal.findings)}",
            findings.standing(proposal, {one.agent_id for _, one in opposed}),
            Depth.SHORT,
        ),
        Section(
            "settled",
            f"No longer standing: {_settled(proposal)}",
            findings.settled(proposal),
            Depth.SHORT,
            folded=True,
        ),
        Section(
            "dissent",
            "Dissent",
            [_opinion(proposal, one, round, f" in round {round}") for round, one in opposed],
            Depth.SHORT,
        ),
        Section("result", "The vote", _result(proposal), Depth.SHORT),
        Section("flags", "Flags", _flags(proposal), Depth.SHORT, _flags(proposal, brief=True)),
        Section(
            "earlier",
            "Earlier decisions",
            precedents.in_full(proposal),
            Depth.SHORT,
            None if "vote" in proposal.actions else precedents.in_short(proposal),
        ),
        Section("amendments", "Amendments", _amendments(proposal), Depth.SUMMARY),
        Section(
            "opinions",
            f"{'Other opinions' if opposed else 'Opinions'} in round {number}",
            [_opinion(proposal, opinion, number or 0) for opinion in others],
            # Seats say in their findings what they have to say. People often do not.
            Depth.RECORD if all(v.kind == "model" for v in proposal.voters) else Depth.SUMMARY,
        ),
        Section("cards", "Crux cards", list(cards), Depth.SUMMARY),
        _opposing_case(proposal),
        Section("next", "What comes next", _next(proposal), Depth.SHORT),
        Section("concerns", "Findings in full", findings.in_full(proposal, known, present)),
        Section("skipped", "Files not read", _all_skipped(present)),
        *(
            Section(f"round_{one.round_number}", f"Round {one.round_number}", _round(proposal, one))
            for one in proposal.rounds
            if one is not present or not one.revealed or one.failed
        ),
        Section("history", "History", _history(proposal)),
        Section(
            "briefing", "The arguments so far", [Paragraph(briefing)] if briefing else [], to_vote
        ),
        Section("options", "The options", items(*(("", one) for one in proposal.options)), to_vote),
        Section(
            "text", "The proposal", document(proposal.description, proposal.text_kind), to_vote
        ),
    ]
    tone = "warning" if proposal.superseded_by else _TONES.get(proposal.resolution, "plain")
    ending = footer(proposal.id, proposal.usage)
    return Report(
        "Decision record", proposal.title, wording.verdict(proposal), tone, sections, ending
    )


def _outcome(proposal: Proposal) -> Iterator[Block]:
    if decision := proposal.decision:
        yield Box(f"The decision of {proposal.names[decision.by]}", [Paragraph(decision.note)])
    if proposal.run in ("failed", "cancelled"):
        stopped = "failed" if proposal.run == "failed" else "was cancelled"
        yield Box(f"The model work {stopped}", _failures(proposal, proposal.rounds[-1]), "", "bad")


def _settled(proposal: Proposal) -> str:
    ways = Counter(map(wording.settled_as, proposal.settled_findings))
    return ", ".join(f"{number} {way}" for way, number in ways.items())


def _result(proposal: Proposal) -> list[Block]:
    endings = [step for step in proposal.history if step.move not in ("extended", "replaced")]
    note = endings[-1].note if endings and not proposal.decision else None
    replaced = [step.note for step in proposal.history if step.move == "replaced"]
    return items(
        *(tally.partition(": ")[::2] for tally in wording.tallies(proposal)),
        ("Note", note),
        ("Outcome", wording.outcome(proposal)),
        *(("Replaced", note) for note in replaced),
        ("Not read, and so not covered", _skipped(proposal.rounds[-1])),
        ("Independence", wording.independence(proposal)),
        *(("Also asked", wording.other_attempt(other)) for other in proposal.other_attempts),
    )


def _skipped(round: Round) -> str:
    named = [f"{one.path} ({one.reason})" for one in round.skipped[:MOST_SKIPPED]]
    more = len(round.skipped) - len(named)
    return ", ".join(named) + (f", and {more:,} more in the whole record" if more else "")


def _all_skipped(round: Round) -> list[Block]:
    is_cut = len(round.skipped) > MOST_SKIPPED
    return items(*((one.path, one.reason) for one in round.skipped)) if is_cut else []


def _how_to_answer(blockers: list[Finding]) -> Iterator[tuple[str, str]]:
    if blockers:
        held = f"It is held by {wording.severities(blockers)}."
        yield "", f"{held} Mend the text, or answer as one who raised it or may decide:"
    for one in blockers:
        label = one.place or one_line(one.text, 60).rstrip(".")
        yield label, f'`unswayed finding {one.id} fixed|dismissed --note "why"`'


def _next(proposal: Proposal) -> list[Block]:
    return items(
        *_how_to_answer(wording.holding(proposal)),
        *(("", obstacle) for obstacle in proposal.obstacles),
        ("", wording.who_decides(proposal) if proposal.status == "escalated" else None),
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


def _flags(proposal: Proposal, *, brief: bool = False) -> list[Block]:
    boxes: list[Block] = [_flag(proposal, flag) for flag in proposal.flags]
    blocks = items(*(_flag_line(proposal, flag) for flag in proposal.flags)) if brief else boxes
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
    return Box(wording.FLAG_NAMES[flag.reason], blocks, _flag_tag(flag), "warning")


def _flag_line(proposal: Proposal, flag: Flag) -> tuple[str, str]:
    # The findings above have quoted the blockers.
    stood = "A blocker or a condition stood at the vote."
    evidence = stood if flag.reason == "open_blocker" else flag.evidence
    said = [evidence, wording.review_of(proposal, flag), f"({_flag_tag(flag)})"]
    return wording.FLAG_NAMES[flag.reason], " ".join(filter(None, said))


def _flag_tag(flag: Flag) -> str:
    holds = "holds" if flag.holds else "does not hold"
    return f"{flag.reason} in round {flag.round}; {holds} the result"


def _dissent(proposal: Proposal) -> list[tuple[int, Opinion]]:
    """Against the outcome or, while a person must decide, against the largest side."""
    side, last = dissent.decided(proposal.resolution, proposal.choice), proposal.rounds[-1]
    if proposal.status == "escalated" and last.revealed:
        side = dissent.largest(last.opinions)
    return dissent.against(side, [round.opinions for round in proposal.rounds])


def _opposing_case(proposal: Proposal) -> Section:
    # A blocker that stands is a better case against it.
    depth = Depth.RECORD if wording.holding(proposal) else Depth.SUMMARY
    section = Section("opposing_case", "The opposing case", [], depth)
    if not (case := proposal.opposing_case):
        return section
    assigned = Paragraph("A model was assigned to argue this. It is nobody's opinion, and no vote.")
    whole = Box(case.model, [Prose(case.content)], f"assigned, round {case.round}")
    start = Paragraph(one_line(case.content, 300), f"Assigned to {case.model}, and no vote")
    return replace(section, blocks=[assigned, whole], abridged=[start])


def _round(proposal: Proposal, round: Round) -> list[Block]:
    number = round.round_number
    submitted = ", ".join(proposal.names[id] for id in round.submitted) or "nobody"
    state = "Cut short" if round.ended_at else "Sealed"
    blocks: list[Block] = [Paragraph(round.summary or f"{state}. Submitted: {submitted}.")]
    blocks += _failures(proposal, round)
    if round is not wording.last_readable(proposal):
        blocks += [_opinion(proposal, opinion, number) for opinion in round.opinions]
    if not round.revealed:
        # With no reveal there are no findings, but the reader may see some of its opinions.
        raised = (
            (proposal.names[opinion.agent_id], findings.concern(text, detail))
            for opinion in round.opinions
            for text, detail in zip(opinion.concerns, opinion.details, strict=True)
        )
        blocks += headed("Concerns", items(*raised))
    elif round is not proposal.rounds[-1]:
        blocks += headed("Findings", findings.in_full(proposal, round.findings, round))
    return blocks


def _failures(proposal: Proposal, round: Round) -> list[Block]:
    return items(*((f"{proposal.names[one.agent_id]} failed", one.error) for one in round.failed))


def _opinion(proposal: Proposal, opinion: Opinion, number: int, when: str = "") -> Box:
    stances = [
        earlier.stance
        for round in proposal.rounds[:number]
        for earlier in round.opinions
        if earlier.agent_id == opinion.agent_id
    ]
    tag = f"{opinion.stance}{when}"
    if before := next((one for one in reversed(stances) if one != opinion.stance), None):
        tag += f", after voting to {before}"
    conditions = (("Only if", one) for one in opinion.conditions)
    more = items(*conditions, ("Changed because", opinion.changed_because))
    blocks = [Paragraph(opinion.reasoning), *more]
    return Box(proposal.names[opinion.agent_id], blocks, tag, _TONES.get(opinion.vote, "plain"))


def _step(proposal: Proposal, step: Step) -> tuple[str, str]:
    move = _MOVES.get(step.move, step.move.capitalize())
    who = f" by {proposal.names[step.by]}" if step.by else ""
    why = f": {wording.ESCALATED_BECAUSE[step.reason]}" if step.reason else ""
    return moment(step.at), f"{move}{who} in round {step.round}{why}. {step.note or ''}".strip()
