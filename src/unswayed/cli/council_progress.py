"""A council's progress while it runs, on stderr."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.segment import Segment, Segments

from unswayed.cli.terminal import count, err, plain, tell
from unswayed.client import Client
from unswayed.councils.resources import Council
from unswayed.models.embedded import speed
from unswayed.models.embedded.known import WINDOW
from unswayed.models.names import is_embedded

_STAGES = {
    "answers": "1/3 The members answer, each alone.",
    "rankings": "2/3 They rank each other's answers, blind.",
    "synthesis": "3/3 The chair writes.",
}
_PROGRESS = {
    "answer.finished": "answered",
    "answer.failed": "did not answer",
    "ranking.finished": "ranked the others",
    "ranking.failed": "gave no ranking that counts",
}


def watch(client: Client, id: str, after: int = 0) -> Council:
    """Reports from where a council stands, or from `after` if that is later, until it ends."""
    council = client.get_council(id)
    if council.status != "running":
        return council
    tell(f"Council {id}: {_panel(council)}", "dim")
    if seconds := _embedded_seconds(council):
        minutes = count(max(round(seconds / 60), 1), "minute")
        tell(f"On the embedded model this takes about {minutes}.", "dim")
    tell(_STAGES.get(council.stage, ""))
    with _drafting() as write:
        write(council.draft or "")
        for event in client.follow(id, max(after, council.last_event)):
            if event.name == "stage.started":
                tell(_STAGES[event.data["stage"]])
            elif progress := _PROGRESS.get(event.name):
                name = council.name_of(event.data["member"])
                tell(f"    {name} {progress}.", "yellow" if event.data["error"] else "dim")
            elif event.name == "synthesis.started":
                write(None)
            elif event.name == "synthesis.delta":
                write(event.data["text"])
    return client.get_council(id)


def _panel(council: Council) -> str:
    models = {member.model for member in council.members}
    return f"{count(len(council.members), 'member')} on {count(len(models), 'model')}"


def _embedded_seconds(council: Council) -> float:
    seats = sum(is_embedded(member.model) for member in council.members)
    chair, answers = is_embedded(council.chair), 110 * len(council.members)
    if not (seats or chair):
        return 0
    # The tokens that each stage reads and writes.
    stages = {
        "answers": (140 * seats, 110 * seats),
        "rankings": ((answers + 100) * seats, 130 * seats),
        "synthesis": ((answers + 500) * chair, 400 * chair),
        "done": (0, 0),
    }
    left = list(stages.values())[list(stages).index(council.stage) :]
    shared = (len(council.question) + sum(file.characters for file in council.files)) // 4
    return speed.estimate(min(shared, WINDOW), 0) + sum(speed.estimate(*tokens) for tokens in left)


@contextmanager
def _drafting() -> Iterator[Callable[[str | None], None]]:
    """Shows the synthesis as it grows, and None starts it again. A terminal clears it after."""
    draft = ""
    live = Live(console=err, transient=True, auto_refresh=False)

    def write(more: str | None) -> None:
        nonlocal draft
        if more is None and draft:
            tell("\nThat text does not count. The synthesis starts again.", "yellow")
        draft = "" if more is None else draft + more
        if not err.is_terminal:
            err.print(plain(more or ""), end="", soft_wrap=True)
        elif draft or live.is_started:
            tail = err.render_lines(plain(draft), pad=False)[-max(err.height - 4, 1) :]
            live.update(Segments([part for line in tail for part in (*line, Segment.line())]))
            live.start()
            live.refresh()

    try:
        yield write
    finally:
        live.stop()
        if draft and not err.is_terminal:
            err.print()
