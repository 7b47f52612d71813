"""The track record, and a backtest's progress, in the terminal."""

from unswayed.cli import printing
from unswayed.cli.terminal import print_json, tell
from unswayed.client.track_record import Backtest
from unswayed.proposals.resources import Proposal
from unswayed.reports import track_record
from unswayed.text.showing import one_line
from unswayed.track_record.resources import TrackRecord


def show(record: TrackRecord, as_json: bool) -> None:
    if as_json:
        print_json(record)
    else:
        printing.show(track_record.outline(record))


def progress(done: Backtest, case: Proposal) -> None:
    round, number = case.rounds[0], len(done.finished) + len(done.failed)
    failures = " ".join(dict.fromkeys(one.error for one in round.failed))
    known = case.outcome.stance if case.outcome else ""
    said = f"{round.summary} Known: {known}." if round.revealed else f"It failed. {failures}"
    tell(
        f"{number} of {done.total}. {one_line(case.title, 50)}: {said}",
        "red" * (not round.revealed),
    )
