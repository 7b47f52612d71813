"""The moves other than voting: rounds, escalation, decision and withdrawal."""

from datetime import datetime, timedelta
from typing import Literal

from unswayed.errors import Conflict, Forbidden, Invalid
from unswayed.orgs.resources import Agent
from unswayed.proposals import memory, options, quorum, rights, skipping
from unswayed.proposals.bodies import FlagReview, NewDeadline, NewDecision, NewRound
from unswayed.proposals.resources import Answer, EscalationReason, Flag, Resolution, Step
from unswayed.proposals.state import RoundState, State

DEFAULT_DEADLINE = timedelta(days=7)
LONGEST_DEADLINE = timedelta(days=36_500)


def deadline(asked: datetime | None, now: datetime) -> datetime:
    if asked and not now < asked < now + LONGEST_DEADLINE:
        raise Invalid("The deadline must lie in the future, within 100 years.", field="deadline")
    return asked.astimezone(now.tzinfo) if asked else now + DEFAULT_DEADLINE


def must_have_read(state: State, round: int | None, to: Literal["vote", "decide"]) -> None:
    """Refuses a vote or a decision that may be meant for another text than the present one."""
    present = state.round.number
    if round is None and state.is_amended:
        raise Conflict(
            f"The text has been amended, so name the round that you read. Read round {present}, "
            f"then {to} with round {present} (--round {present} on the command line).",
            field="round",
        )
    if round not in (None, present):
        raise Conflict(
            f"That is for round {round}, and the proposal is in round {present}. "
            f"Read it again, then {to}."
        )


def next_round(
    state: State, now: datetime, new: NewRound | None = None, by: str | None = None
) -> State:
    state, new = state.draft(), new or NewRound()
    text = new.description or state.round.description
    kind = state.round.text_kind
    if kind == "diff" and text != state.round.description:
        kind = "markdown"  # An amendment that is a diff comes with its kind.
    kind, is_amended = new.text_kind or kind, text != state.round.description
    state.status, state.resolution = "debating", None
    state.rounds.append(
        RoundState(
            number=state.round.number + 1,
            description=text,
            text_kind=kind,
            amended_by=by if is_amended else None,
            note=new.note,
            started_at=now,
            carried=memory.for_next_round(state.round),
            skipped=skipping.skipped(text, kind, state.round.skipped, by_seats=bool(state.seats))
            if is_amended
            else state.round.skipped,
        )
    )
    return state


def start_round(state: State, now: datetime, by: Agent, new: NewRound) -> State:
    """While the proposal is escalated, this is a person granting one more."""
    rights.require("start_round", state, by)
    state, is_grant = state.draft(), state.status == "escalated"
    if is_grant:
        if not (new.note and new.note.strip()):
            raise Invalid("Say in a note why you grant another round.", field="note")
        step = Step(move="granted", round=state.round.number, by=by.id, note=new.note, at=now)
        state.history.append(step)
        state.flags = [reviewed(flag, now, by, new.note) for flag in state.flags]
    if is_grant or new.deadline:
        due = deadline(new.deadline, now)
        may_hasten = is_grant or by.id == state.created_by or by.role == "admin"
        if due < state.deadline and not may_hasten:
            # A voter could so escalate it as if by hand, and still be free to decide it.
            raise Forbidden(
                "Only the author or an admin may bring the deadline forward.", field="deadline"
            )
        state.deadline = due
    return next_round(state, now, new, by.id)


def escalated(
    state: State,
    now: datetime,
    reason: EscalationReason,
    by: str | None = None,
    note: str | None = None,
) -> State:
    state = state.draft()
    state.status = state.resolution = "escalated"
    state.round.ended_at = state.round.ended_at or now
    state.history.append(
        Step(move="escalated", round=state.round.number, by=by, note=note, at=now, reason=reason)
    )
    return state


def escalate(state: State, now: datetime, by: Agent, note: str | None) -> State:
    rights.require("escalate", state, by)
    return escalated(state, now, "manual", by.id, note)


def settle(state: State, now: datetime) -> State:
    """What follows from time and failures alone: a quorum counts, or the deadline escalates."""
    state = quorum.applied(state, now)
    is_being_counted = state.awaits_reveal or (state.is_examining and state.missing(state.round))
    if state.is_live and now >= state.deadline and not is_being_counted:
        return escalated(state, now, "deadline")
    return state


def extend(state: State, now: datetime, by: Agent, new: NewDeadline) -> State:
    if refusal := rights.extend(state, by):
        raise refusal
    if new.deadline <= state.deadline:
        present = f"{state.deadline:%Y-%m-%d %H:%M} UTC"
        raise Invalid(f"Name a time after the present deadline, {present}.", field="deadline")
    state = state.draft()
    state.deadline = deadline(new.deadline, now)
    note = f"The deadline is now {state.deadline:%Y-%m-%d %H:%M} UTC. {new.note or ''}".strip()
    state.history.append(
        Step(move="extended", round=state.round.number, by=by.id, note=note, at=now)
    )
    return state


def resolved(state: State, now: datetime, resolution: Resolution) -> State:
    state = state.draft()
    state.status, state.resolution, state.resolved_at = "resolved", resolution, now
    state.choice = state.round.choice if resolution == "approved" else None
    state.round.ended_at = state.round.ended_at or now
    return state


def withdraw(state: State, now: datetime, by: Agent, note: str | None) -> State:
    rights.require("withdraw", state, by)
    state = resolved(state, now, "withdrawn")
    step = Step(move="withdrawn", round=state.round.number, by=by.id, note=note, at=now)
    state.history.append(step)
    return state


def decide(state: State, now: datetime, by: Agent, decision: NewDecision) -> State:
    rights.require("decide", state, by)
    must_have_read(state, decision.round, "decide")
    approves = decision.resolution == "approved"
    state, note = resolved(state, now, decision.resolution), decision.note
    state.choice = options.chosen(state.options, decision.choice or state.choice, approves=approves)
    step = Step(move=decision.resolution, round=state.round.number, by=by.id, note=note, at=now)
    state.history.append(step)
    state.flags = [reviewed(flag, now, by, note) for flag in state.flags]
    for blocker in (
        one for one in state.round.all_findings if approves and one.blocks(state.choice)
    ):
        blocker.state = "dismissed"
        blocker.answers.append(
            Answer(by=by.id, name=by.name, state="dismissed", note=note, at=now, as_decider=True)
        )
    return state


def review_flag(state: State, now: datetime, by: Agent, id: str, review: FlagReview) -> State:
    rights.require("review_flag", state, by)
    if any(flag.id == id and flag.reviewed for flag in state.flags):
        raise Conflict("This flag has been reviewed already.")
    state = state.draft()
    state.flags = [
        reviewed(flag, now, by, review.note, review.false_alarm) if flag.id == id else flag
        for flag in state.flags
    ]
    return state


def reviewed(flag: Flag, now: datetime, by: Agent, note: str, false_alarm: bool = False) -> Flag:
    if flag.reviewed:
        return flag
    review = {"reviewed_by": by.id, "reviewed_at": now, "note": note, "false_alarm": false_alarm}
    return flag.model_copy(update={"reviewed": True} | review)
