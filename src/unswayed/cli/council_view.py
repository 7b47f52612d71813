"""A council in the terminal: as it runs, on stderr, and as a result, on stdout."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.markdown import Markdown
from rich.segment import Segment, Segments
from rich.table import Table

from unswayed.cli.terminal import cost_line, count, err, out, plain, tell, visible
from unswayed.client import Client
from unswayed.councils.resources import Council
from unswayed.councils.wording import who_answered
from unswayed.models.embedded import speed
from unswayed.models.embedded.known import WINDOW
from unswayed.models.names import is_embedded

_STAGES = {
    "answers": "1/3 The members answer, each alone.",
    "rankings": "2/3 They rank each other's answers, blind.",
    "synthesis": "3/3 The chair writes.",
}
_NEWS = {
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
            elif news := _NEWS.get(event.name):
                name = council.name_of(event.data["member"])
                tell(f"    {name} {news}.", "yellow" if event.data["error"] else "dim")
            elif event.name == "synthesis.started":
                write(None)
            elif event.name == "synthesis.delta":
                write(event.data["text"])
    return client.get_council(id)


def show(council: Council) -> None:
    for notice in council.notices:
        _line(f"! {notice}", "yellow")
    if council.status != "finished":
        state = "is still running" if council.status == "running" else f"stopped. {council.error}"
        _line(f"! This council {state}", "yellow")
    _section("Question", council.question)
    if council.synthesis:
        _section(f"Synthesis ({council.strategy_name}, by {council.chair})", council.synthesis)
    else:
        for earlier in council.earlier_syntheses[-1:]:
            _section(f"Earlier synthesis ({earlier.strategy_name})", earlier.content)
        for answer in council.answers:
            if answer.content:
                _section(f"The opinion of {council.name_of(answer.member)}", answer.content)
    if council.minority_report:
        _line("\nMinority report", "bold")
        for one in council.minority_report:
            _line(f"{council.name_of(one.member)}: {one.dissent}")
            for label, member in one.labels.items():
                _line(f"  ({label} is by {council.name_of(member)}.)", "dim")
    if council.standing:
        _line("\nStanding (share of pairings won)", "bold")
        out.print(_standing(council))
    if council.agreement is not None:
        _line(f"The rankers agreed on {council.agreement:.0%} of the pairs that they shared.")
    _line(f"\nCouncil {council.id}: {who_answered(council)}", "dim")
    out.print(cost_line(council.usage))


def _line(text: str, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=not out.is_terminal)


def _section(title: str, text: str) -> None:
    _line(f"\n{title}", "bold")
    # Markdown would drop what looks like HTML, such as List<String>.
    if out.is_terminal and "<" not in text:
        out.print(Markdown(visible(text), hyperlinks=False))
    else:
        _line(text)


def _panel(council: Council) -> str:
    models = {member.model for member in council.members}
    return f"{count(len(council.members), 'member')} on {count(len(models), 'model')}"


def _standing(council: Council) -> Table:
    models = {member.id: member.model for member in council.members}
    table = Table.grid(padding=(0, 2))
    for place in council.standing:
        score = "not ranked" if place.score is None else f"{place.score:4.0%}"
        name, model = plain(council.name_of(place.member)), plain(models[place.member], "dim")
        table.add_row(str(place.rank or "-"), name, score, model)
    return table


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
