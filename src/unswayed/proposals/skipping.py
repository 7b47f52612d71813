"""The files of a change that model seats do not read. An approval names them."""

from collections.abc import Iterable

from unswayed.errors import Invalid
from unswayed.proposals.resources import Skipped
from unswayed.text import diffs
from unswayed.text.kinds import TextKind
from unswayed.text.skipping import reason_to_skip


def skipped(
    text: str, kind: TextKind, named: Iterable[Skipped], *, by_seats: bool
) -> list[Skipped]:
    """`named` are those whose hunks the author left out. Refuses a change that has no other."""
    if kind != "diff" or not by_seats:
        return []
    text = diffs.readable(text)
    changed, binary = diffs.changed_files(text), diffs.binary_files(text)
    with_hunks = {row.path for row in diffs.rows(text)}
    reasons = {path: "binary" if path in binary else reason_to_skip(path) for path in changed}
    reasons |= {one.path: one.reason for one in named if one.path in reasons.keys() - with_hunks}
    found = [Skipped(path=path, reason=reason) for path, reason in reasons.items() if reason]
    if found and len(found) == len(changed):
        listed = ", ".join(f"{one.path} ({one.reason})" for one in found[:10])
        raise Invalid(
            f"Seats would skip every file of this change, so they cannot approve it: {listed}.",
            field="description",
        )
    return found
