"""How every door says the same things about a proposal."""

from collections import Counter
from collections.abc import Sequence

from unswayed.proposals.gate import advisory_verdict, held_by
from unswayed.proposals.policy import Reason
from unswayed.proposals.resources import (
    SEVERITIES,
    EscalationReason,
    Finding,
    Flag,
    OtherAttempt,
    Precedent,
    Proposal,
    Round,
)
from unswayed.runs.resources import Citation
from unswayed.text.showing import count, one_line

ESCALATED_BECAUSE: dict[EscalationReason, str] = {
    "sycophancy": "the voters agree, but a flag says that the agreement may not be earned",
    "no_consensus": "the last round ended without consensus",
    "manual": "a member asked for a person",
    "deadline": "its deadline passed",
}

FLAG_NAMES: dict[Reason, str] = {
    "instant_consensus": "Instant consensus",
    "no_concerns": "No real concerns",
    "identical_reasoning": "Identical reasoning",
    "complex_unanimity": "Quick unanimity on a complex proposal",
    "echoed_reasoning": "Echoed reasoning",
    "caved": "Caved",
    "opposed_before": "Opposed before",
    "open_blocker": "Open blocker",
}

NOT_FOUND = "quote not found"
MOST_CONDITIONS = 3


def verdict(proposal: Proposal) -> str:
    """Where the proposal stands. What would make an approval worth less comes first."""
    stands = _stands(proposal)
    if proposal.superseded_by:
        stands = f"Superseded by {proposal.superseded_by}. Before that: {stands}"
    if missing := [proposal.names[id] for id in proposal.rounds[-1].missing]:
        stands += f" A quorum counted without {', '.join(missing)}."
    return stands


def _stands(proposal: Proposal) -> str:
    number, ended = proposal.debate_round, str(proposal.resolution).capitalize()
    chosen = f" The choice is “{proposal.choice}”." if proposal.choice else ""
    if proposal.backtest and proposal.status == "resolved":
        return f"A backtest, which decides nothing. Its known outcome: {ended.lower()}.{chosen}"
    if proposal.decision:
        return f"{ended} by {proposal.names[proposal.decision.by]}.{chosen}"
    if proposal.resolution == "withdrawn":
        return "Withdrawn by its author."
    if proposal.status == "resolved":
        return f"{ended} by consensus in round {number}.{chosen} {trusted(proposal) or ''}".strip()
    if proposal.advisory and (agreed := advisory_verdict(proposal)):
        return (
            f"Escalated to a person, and {'passed' if agreed == 'approved' else 'failed'} as "
            f"advisory: the voters {agreed} it, and it is held only because they agreed so readily."
        )
    if proposal.status == "escalated" and number == 1 and (check := trusted(proposal)):
        return f"Escalated to a person. {check}"
    if held := holding(proposal):
        return only_if(held) or "Escalated to a person: the voters approve, but a blocker stands."
    if proposal.escalation:
        return f"Escalated to a person: {ESCALATED_BECAUSE[proposal.escalation.reason]}."
    if waiting := [proposal.names[id] for id in proposal.waiting_for]:
        return f"Round {number} is sealed, and waits for {', '.join(waiting)}."
    if not proposal.rounds[-1].revealed:
        return f"Round {number} has its quorum, and is being counted."
    if proposal.rounds[-1].examining:
        return f"Round {number} is revealed, and its findings are being cross-examined."
    return f"No consensus in round {number}. The next round has not started."


def trusted(proposal: Proposal) -> str | None:
    """Why no person was asked, or why one was although the panel is trusted."""
    if not (trust := proposal.trust) or proposal.debate_round > 1:
        return None
    kind = "approvals" if proposal.rounds[0].consensus == "approved" else "rejections"
    why = (
        "This is a random spot check of a trusted panel"
        if trust.spot_check
        else "It passed with no person, on the panel's record"
    )
    return (
        f"{why}: {trust.record.right} of its {trust.record.total} unanimous {kind} were right, "
        f"which bounds its error at {trust.record.error_bound:.1%}, where the project allows "
        f"{proposal.policy.max_error or 0:.1%}."
    )


def outcome(proposal: Proposal) -> str | None:
    """A person's later word. A decision and a backtest's outcome stand in the verdict."""
    if not (told := proposal.outcome) or told.source != "report":
        return None
    note = f" “{told.note}”" if told.note else ""
    return f"{proposal.names[told.by]} says that it would have been right to {told.stance}.{note}"


def holding(proposal: Proposal) -> list[Finding]:
    """The blockers and conditions that hold the voters' approval."""
    is_held = proposal.status == "escalated" and is_held_by(proposal, "open_blocker")
    return [one for one in proposal.findings if is_held and one.blocks(proposal.rounds[-1].choice)]


def only_if(blockers: Sequence[Finding]) -> str | None:
    conditions = [f"“{one_line(one.text, 200)}”" for one in blockers if one.is_condition]
    more = [f"{len(conditions) - MOST_CONDITIONS} more"] * (len(conditions) > MOST_CONDITIONS)
    listed = " and ".join([*conditions[:MOST_CONDITIONS], *more])
    return f"Held: the voters approve only if {listed}" if conditions else None


def who_decides(proposal: Proposal) -> str:
    named = " or ".join(proposal.names[id] for id in proposal.policy.deciders)
    who = f"{named} if they" if named else "a member who"
    return f"An admin decides it, or {who} did not write, amend or escalate it."


def precedent(one: Precedent) -> str:
    """How an earlier decision ended."""
    what = "The same text" if one.same_text else f"“{one.title}”"
    chosen = f", choosing “{one.choice}”" if one.choice else ""
    since = f", and is superseded by {one.superseded_by}" if one.superseded_by else ""
    return f"{what} was {one.resolution} on {one.resolved_at:%Y-%m-%d}{chosen} ({one.id}){since}."


def relation(proposal: Proposal, one: Precedent) -> str:
    if one.id == proposal.supersedes:
        return "Supersedes" if proposal.resolution == "approved" else "Would supersede"
    return "Cited" if one.cited else "Proposed before" if one.same_text else "Similar"


def withheld(one: Precedent) -> str | None:
    if not one.withheld_from:
        return None
    return (
        f"It is not sent to {', '.join(one.withheld_from)}, whose provider has not read it. "
        f"To send it, propose again and cite {one.id}."
    )


def for_the_author(proposal: Proposal) -> list[str]:
    """That the same text was decided before, and what the seats were not sent."""
    return [
        " ".join(filter(None, [precedent(one), withheld(one)]))
        for one in proposal.precedents
        if one.same_text or one.withheld_from
    ]


def is_held_by(proposal: Proposal, reason: Reason) -> bool:
    return reason in held_by(proposal.flags, proposal.debate_round)


def other_attempt(other: OtherAttempt) -> str:
    outcome: str = other.resolution or "undecided"
    if other.opposed and outcome != "rejected":
        outcome = "opposed"
    how = f", which differs in its {', '.join(other.differs_in)}" if other.differs_in else ""
    return f"The same text was {outcome} under this ref in proposal {other.id}{how}."


def review_of(proposal: Proposal, flag: Flag) -> str | None:
    if not flag.reviewed_by:
        return flag.note
    found = " as a false alarm" if flag.false_alarm else ""
    return f"Reviewed by {proposal.names[flag.reviewed_by]}{found}: “{flag.note}”"


def tallies(proposal: Proposal) -> list[str]:
    """The first round's tally always stands beside the last: it was the only blind one."""
    revealed = [round for round in proposal.rounds if round.revealed]
    return [f"Round {r.round_number}: {r.summary}" for r in revealed[:1] + revealed[1:][-1:]]


def independence(proposal: Proposal) -> str | None:
    """How many model seats and models stand behind the latest opinions."""
    seats = {voter.id for voter in proposal.voters if voter.kind == "model"}
    if not seats:
        return None
    latest = next((r.submitted for r in reversed(proposal.rounds) if r.submitted), [])
    spoke, models = len(seats.intersection(latest)), proposal.distinct_models
    if not spoke:
        return "No model seat has given an opinion."
    line = f"{count(spoke, 'model seat')} on {count(models, 'distinct model')}."
    if spoke < len(seats):
        line += f" {len(seats) - spoke} more gave no opinion."
    return f"{line} Seats on one model are not independent minds." if models < spoke else line


def last_readable(proposal: Proposal) -> Round | None:
    """The latest round with opinions in it for this reader."""
    return next((round for round in reversed(proposal.rounds) if round.opinions), None)


def at(citation: Citation) -> str:
    return f" at {citation.place}" if citation.place else ""


def finding_title(finding: Finding) -> str:
    return kind(finding).capitalize() + at(finding)


def kind(finding: Finding) -> str:
    return "condition" if finding.is_condition else finding.severity


def closed(finding: Finding, state: str) -> str:
    """A condition is met or waived, where a fault is fixed or dismissed."""
    words = {"fixed": "met", "dismissed": "waived"} if finding.is_condition else {}
    return words.get(state, state)


def finding_marks(finding: Finding, *, brief: bool = False) -> list[str]:
    """How far to trust it, and its id. `brief` leaves out what is true of most findings."""
    raisers = len(finding.raised_by)
    verdict = "examiner unsure" if finding.verdict == "unsure" else finding.verdict
    marks = [
        (f"raised by {raisers}", raisers == 1),
        (verdict, finding.verdict == "unexamined"),
        (closed(finding, finding.state), finding.state == "new"),
    ]
    brief = brief or finding.is_condition
    if finding.verdict == "refuted" and finding.state in ("new", "open"):
        marks.pop()
    told = [mark for mark, is_usual in marks if not (brief and is_usual)]
    about = [f"on “{one_line(finding.option, 60)}”"] if finding.option else []
    return [*about, *told, *[NOT_FOUND] * bool(finding.quote and not finding.quoted), finding.id]


def severities(findings: Sequence[Finding]) -> str:
    """Such as "2 blockers, 1 major, 4 minor"."""
    found = Counter(map(kind, findings))
    return ", ".join(
        count(found[name], name, name if name in ("major", "minor") else None)
        for name in ("condition", *SEVERITIES)
        if found[name]
    )


def settled_as(finding: Finding) -> str:
    return closed(finding, finding.state) if finding.state in ("fixed", "dismissed") else "refuted"


def settled_because(finding: Finding) -> str:
    """Why a finding no longer stands."""
    if finding.answers and finding.answers[-1].state == finding.state:
        return f"{finding.answers[-1].name}: {finding.answers[-1].note}"
    if finding.state == "dismissed":
        return "Those who raised it have voted again without it."
    # An examiner who finds it untrue of a new text leaves it fixed, and with no verdict.
    if (examined := finding.examination) and finding.verdict in ("refuted", "unexamined"):
        return examined.reason + (f" ({examined.place})" if examined.place else "")
    return "The text that it was about has changed."


def answered(finding: Finding, proposal: Proposal) -> str:
    """What an answer to the finding has changed."""
    is_closed = finding.state in ("fixed", "dismissed")
    state = (
        f"is {settled_as(finding)}" if is_closed else "stands until all who raised it have answered"
    )
    left = severities(proposal.findings) or "none"
    return f"Finding {finding.id} {state}. Still standing: {left}.\n{verdict(proposal)}"
