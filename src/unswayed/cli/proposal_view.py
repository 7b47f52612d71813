"""A proposal in the terminal: the verdict first, and what to do next last."""

from collections.abc import Iterator
from typing import NoReturn

import typer
from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from unswayed.cli.terminal import cost_line, out, plain, print_json, tell
from unswayed.proposals import wording
from unswayed.proposals.amendments import amendments
from unswayed.proposals.resources import Opinion, Proposal, Round

NARROWEST_COLUMN = 26

_COLOURS = {"approved": "green", "rejected": "red", "escalated": "yellow"}
_VOTES = {"approve": "green", "reject": "red", "abstain": "yellow"}
_EXITS = {"approved": 0, "rejected": 3, "withdrawn": 3, "escalated": 4, None: 5}
_MARKS = {"same": ("{}", ""), "del": ("[-{}-]", "red"), "ins": ("{{+{}+}}", "green")}


def finish(
    proposal: Proposal,
    as_json: bool,
    *,
    advisory: bool = False,
    brief: bool = False,
    text: str | None = None,
) -> NoReturn:
    """`text` is what a gate asked about, which an approval of another text does not pass."""
    if as_json:
        print_json(proposal)
        if advisory and wording.advisory_verdict(proposal):
            tell(wording.verdict(proposal), "yellow")
        for other in proposal.other_attempts:
            tell(wording.other_attempt(other), "yellow")
    else:
        for part in _parts(proposal, brief):
            # Rich would break a long line, and a command could then not be copied.
            out.print(part, soft_wrap=isinstance(part, Text))
    if _has_failed(proposal):
        for failure in proposal.rounds[-1].failed:
            tell(f"{proposal.names[failure.agent_id]} failed: {failure.error}", "red")
        tell(f"Nothing is lost. Go on with: unswayed retry {proposal.id}")
        tell("To check your models: unswayed doctor")
    code = exit_code(proposal, advisory)
    if code == 0 and text not in (None, proposal.description):
        tell("The voters approved an amended text, which does not cover this one.", "yellow")
        code = _EXITS["rejected"]
    raise typer.Exit(code)


def exit_code(proposal: Proposal, advisory: bool = False) -> int:
    if _has_failed(proposal):
        return 1
    if advisory and (agreed := wording.advisory_verdict(proposal)):
        return _EXITS[agreed]
    return _EXITS[proposal.resolution]


def _has_failed(proposal: Proposal) -> bool:
    return proposal.status in ("open", "debating") and proposal.run in ("failed", "cancelled")


def _verdict(proposal: Proposal) -> Iterator[RenderableType]:
    yield plain(wording.verdict(proposal), f"bold {_COLOURS.get(proposal.resolution or '', '')}")
    yield plain(proposal.title)
    for line in wording.tallies(proposal):
        yield plain(line)
    if proposal.history and (note := proposal.history[-1].note):
        yield plain(f"Note: {note}")
    for line in [*map(wording.other_attempt, proposal.other_attempts), *proposal.obstacles]:
        yield plain(line, "yellow")


def _amendments(proposal: Proposal) -> Iterator[RenderableType]:
    for amendment in amendments(proposal).values():
        yield _heading(amendment.heading)
        for passage in amendment.passages:
            marked = Text().join(
                plain(_MARKS[mark][0].format(words), _MARKS[mark][1]) for mark, words in passage
            )
            marked.rstrip()
            yield marked


def _parts(proposal: Proposal, brief: bool) -> Iterator[RenderableType]:
    yield from _verdict(proposal)
    yield from _warnings(proposal)
    yield from _amendments(proposal)
    if brief:
        return
    if round := wording.last_readable(proposal):
        yield _heading(f"Opinions in round {round.round_number}")
        yield _opinions(proposal, round)
        yield _heading("Concerns", "word for word; the groups are suggestions")
        yield _matrix(proposal, round)
    for card in (card for round in proposal.rounds for card in round.cards):
        yield _heading("Crux", card.disagreement_type)
        yield Group(plain(card.question), plain(card.diagnosis))
        for id, side in card.personas.items():
            said = f"{side.position}. {side.reasoning} Would change its mind: {side.falsifier}"
            yield Group(plain(f"{proposal.names.get(id, id)}: {said}"))
    if case := proposal.opposing_case:
        yield _heading("The opposing case", "assigned to a model; nobody's vote")
        yield Group(plain(case.content))
    if "vote" in proposal.actions:
        yield _heading(f"The text for round {proposal.debate_round}")
        yield plain(proposal.description)
        if proposal.briefing:
            yield from (_heading("The arguments so far"), plain(proposal.briefing))
    yield Text()
    if independence := wording.independence(proposal):
        yield from (plain(independence, "dim"), cost_line(proposal.usage))
    yield from (plain(line) for line in _next_steps(proposal))


def _warnings(proposal: Proposal) -> Iterator[RenderableType]:
    lines = []
    for flag in proposal.flags:
        state = "holds" if flag.holds else "shown"
        name = plain(f"! {flag.reason} (round {flag.round}, {state}): ", "yellow")
        lines.append(name + plain(flag.evidence))
        if review := wording.review_of(proposal, flag):
            lines.append(plain(f"  {review}"))
    for round in proposal.rounds:
        number = round.round_number
        lines += [plain(f"? {reason} (round {number}): unchecked.") for reason in round.unchecked]
        lines += [plain(f"! Round {number}: {notice}", "yellow") for notice in round.notices]
    if lines:
        yield from (_heading("Flags"), Group(*lines))


def _opinions(proposal: Proposal, round: Round) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, expand=True)
    heads = [_head(proposal, opinion) for opinion in round.opinions]
    bodies = [
        plain(opinion.reasoning)
        + plain(f"\n\nMoved because: {opinion.changed_because}" * bool(opinion.changed_because))
        for opinion in round.opinions
    ]
    if out.width >= NARROWEST_COLUMN * len(heads):
        for head in heads:
            table.add_column(head, ratio=1, overflow="fold")
        table.add_row(*bodies)
    else:
        table.show_header = False
        for head, body in zip(heads, bodies, strict=True):
            table.add_row(head + "\n" + body + "\n")
    return table


def _head(proposal: Proposal, opinion: Opinion) -> Text:
    votes = [
        plain(earlier.vote, _VOTES[earlier.vote])
        for round in proposal.rounds
        for earlier in round.opinions
        if earlier.agent_id == opinion.agent_id
    ]
    return plain(f"{proposal.names[opinion.agent_id]}\n", "bold") + Text(" > ").join(votes)


def _matrix(proposal: Proposal, round: Round) -> Table:
    table = Table.grid(padding=(0, 2))
    for width in (None, 24, None):
        table.add_column(overflow="fold", max_width=width)
    groups = [point.texts for point in round.concerns] or [
        opinion.concerns for opinion in round.opinions
    ]
    for number, texts in enumerate(groups, 1):
        label = str(number)
        for opinion in round.opinions:
            for text in (text for text in opinion.concerns if text in texts):
                table.add_row(label, plain(proposal.names[opinion.agent_id], "bold"), plain(text))
                label = ""
    return table


def _heading(title: str, aside: str = "") -> Text:
    return plain(f"\n{title}", "bold") + plain(f" ({aside})" if aside else "", "not bold dim")


def _next_steps(proposal: Proposal) -> Iterator[str]:
    id = proposal.id
    if "decide" in proposal.actions:
        options = f'--round {proposal.debate_round} --note "why"'
        yield f"Decide it: unswayed decide {id} approve|reject {options}"
    if "vote" in proposal.actions:
        options = f"--round {proposal.debate_round} --reasoning T --concern T --concern T"
        yield f"Vote: unswayed vote {id} approve|reject|abstain {options}"
    yield f"The whole record: unswayed show {id} --format md"
