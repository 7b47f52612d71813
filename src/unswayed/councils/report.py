"""A council as its readers get it. All but the synthesis comes from code, whatever the strategy."""

import re

from unswayed.attachments.resources import File
from unswayed.councils import ballots, blinding, tally
from unswayed.councils.resources import Council, Dissent, Ranking, Rewrite
from unswayed.councils.state import Ballot, State
from unswayed.runs.resources import RunState, Usage

_DERIVED = {"chair", "notices", "rewrite", "stage"}
_AS_STORED = Council.model_fields.keys() & State.model_fields.keys() - _DERIVED


def of(state: State, run: RunState, usage: Usage, files: list[File], draft: str | None) -> Council:
    """A rewrite that fails or is stopped leaves the council finished, as it was."""
    rewrite, notices, is_running = None, _notices(state), run.status == "running"
    if state.rewrite:
        rewrite = Rewrite(**state.rewrite.model_dump(), status=run.status, error=run.error)
        if not is_running:
            notices.append(
                f"No new synthesis was written under {rewrite.strategy_name}, so the one under "
                f"{state.strategy_name} stands. {run.error}"
            )
    return Council(
        **{name: getattr(state, name) for name in _AS_STORED},
        **run.model_dump(include={"created_by", "created_at", "project_id"}),
        status="finished" if rewrite and not is_running else run.status,
        stage="synthesis" if rewrite and is_running else state.stage,
        error=None if rewrite else run.error,
        chair=state.writer,
        rewrite=rewrite,
        distinct_models=len({answer.model for answer in state.answers if answer.content}),
        files=files,
        snapshot=run.snapshot_id,
        members=state.seats,
        rankings=[_ranking(state, ballot) for ballot in state.ballots],
        standing=tally.standing(state.said, _counted(state)),
        agreement=tally.agreement(_counted(state)),
        draft=draft,
        minority_report=[_dissent(state, one, one.dissent) for one in state.ballots if one.dissent],
        notices=notices,
        usage=usage,
        last_event=run.last_event,
    )


def _ranking(state: State, ballot: Ballot) -> Ranking:
    labels = ballots.named_in(ballot.reasons, ballot.labels)
    return Ranking(**ballot.model_dump(), legend=ballots.legend(state, labels))


def _dissent(state: State, ballot: Ballot, text: str) -> Dissent:
    labels = ballots.named_in(text, ballot.labels)
    legend = ballots.legend(state, labels)
    return Dissent(member=ballot.member, dissent=text, labels=labels, legend=legend)


def _counted(state: State) -> list[list[str]]:
    """The ballots to count: none until all are in, since the first alone would mislead."""
    return [] if state.stage == "rankings" else state.orders


def _notices(state: State) -> list[str]:
    notices = [
        f"{state.seat(answer.member).name} ({answer.model}) did not answer. {answer.error}"
        for answer in state.answers
        if answer.error
    ]
    notices += state.notices
    if state.stand_in:
        notices.append(state.stand_in.notice)
    if used := re.findall(r"\bAnswer \d+\b", state.synthesis or ""):
        labels = blinding.chairs_labels(state.said, state.id)
        if legend := ballots.legend(state, {one: labels[one] for one in used if one in labels}):
            notices.append(f"In the synthesis, {legend}")
    if state.stage != "answers" and len(state.said) == 1:
        notices.append("Only one member answered, so this is one opinion, not a council's.")
    elif state.stage != "answers" and len(state.said) < tally.FEWEST_TO_RANK:
        notices.append("Only two members answered, so their answers were not ranked.")
    return notices + [
        f"The ranking by {state.seat(ballot.member).name} was left out. {ballot.error}"
        for ballot in state.ballots
        if ballot.error
    ]
