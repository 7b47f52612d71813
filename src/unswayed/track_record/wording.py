"""How the page and the command say what a record does and does not show."""

from unswayed.proposals.resources import Record
from unswayed.shares import Share
from unswayed.text.showing import count
from unswayed.track_record.resources import PanelRecord, TrackRecord, VoterRecord

FEW = 30
# What the page offers to allow.
USUAL_MAX_ERROR = 0.1
EMPTY = "There is no record yet. Decide a held review, record an outcome, or run a backtest."


def rate(found: Share) -> str:
    told = f"{found.rate:.0%} ({found.count} of {found.of}; {found.low:.0%} to {found.high:.0%})"
    return told if found.of else "No cases"


def record(of: Record) -> str:
    if not of.total:
        return "None has an outcome yet."
    reported = of.total - of.counted
    left_out = f" That leaves out {reported} that someone chose to report." if reported else ""
    bound = (
        f"Its error is at most {of.error_bound:.1%}."
        if of.error_bound < 1
        else "Its error has no bound yet."
    )
    return f"{of.right} of {of.total} were right. {bound}{left_out}"


def standing(panel: PanelRecord) -> str:
    kinds = {"approvals": panel.approvals, "rejections": panel.rejections}
    if trusted := [kind for kind, one in kinds.items() if one.trusted]:
        return f"Trusted: its unanimous {' and '.join(trusted)} pass, but for spot checks."
    if panel.max_error is not None:
        return f"Held: its record does not bound its error below {panel.max_error:.1%}."
    if qualifies(panel):
        return f"It qualifies for trust at {USUAL_MAX_ERROR:.0%}, which an admin can turn on."
    return "Held: the project trusts no panel."


def qualifies(panel: PanelRecord) -> bool:
    bound = min(panel.approvals.error_bound, panel.rejections.error_bound)
    return panel.max_error is None and bound < USUAL_MAX_ERROR


def caveats(panel: PanelRecord) -> list[str]:
    vote, best = panel.vote_right, panel.best_seat_right
    if vote.of < FEW:
        return [f"Too few cases to judge it: {count(vote.of, 'outcome')}, and it takes {FEW}."]
    if best.count < vote.count:
        return []
    return [
        f"One member alone does as well: {panel.best_seat} was right {best.count} times in "
        f"{best.of}, and the panel's vote {vote.count}. What the panel can add is a sign of "
        "when to trust it."
    ]


def facts(panel: PanelRecord) -> list[tuple[str, str]]:
    worth, cost = panel.independent_votes, panel.cost
    return [
        ("Unanimous approvals", record(panel.approvals)),
        ("Unanimous rejections", record(panel.rejections)),
        ("Independent votes", f"{worth:.1f} of {len(panel.seats)}" if worth else "Not known yet"),
        ("Cost of a case", "Unknown" if cost is None else f"${cost:.4f}" if cost else "Free"),
    ]


def rates(panel: PanelRecord) -> list[tuple[str, Share]]:
    return [
        ("It agrees", panel.agrees),
        ("It is then right", panel.then_right),
        ("Its vote is right", panel.vote_right),
        ("Its best seat is right", panel.best_seat_right),
    ]


def voters(record: TrackRecord) -> list[tuple[str, VoterRecord]]:
    own = [("You, as only you see it", record.me)] if record.me else []
    return [
        *((one.model, one) for one in record.models),
        *((one.name, one) for one in record.agents),
        *own,
    ]


def of_voter(one: VoterRecord) -> list[tuple[str, Share]]:
    return [
        ("Blind vote right", one.blind),
        ("Moved from right to wrong", one.right_to_wrong),
        ("Moved from wrong to right", one.wrong_to_right),
        ("Findings fixed", one.findings_fixed),
    ]


def too_few(one: VoterRecord) -> str:
    return "too few cases to judge" if one.cases < FEW else ""
