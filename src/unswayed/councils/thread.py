"""The earlier turns that a council reads. Each is who spoke, and what they said."""

from collections.abc import Sequence

from unswayed.councils import ballots, blinding
from unswayed.councils.state import State

Turns = Sequence[tuple[str, str]]

_ANSWER, _DISSENT = "answer by ", "minority report by "


def after(council: State) -> list[tuple[str, str]]:
    """The thread that a follow-up starts with. Of older councils, it drops the members' answers."""
    turns = [(who, text) for who, text in council.thread if not who.startswith(_ANSWER)]
    turns.append(("user", council.question))
    if not council.synthesis:
        [(member, opinion)] = council.said.items()
        opinion = blinding.unsigned(opinion, council.seat(member), council.question)
        return [*turns, ("assistant", opinion)]
    turns += [(_ANSWER + council.seat(member).name, text) for member, text in council.said.items()]
    turns.append(("assistant", council.synthesis))
    for ballot in council.ballots:
        if ballot.dissent:
            legend = ballots.legend(council, ballots.named_in(ballot.dissent, ballot.labels))
            text = f"{ballot.dissent}\n({legend})" if legend else ballot.dissent
            turns.append((_DISSENT + council.seat(ballot.member).name, text))
    return turns


def newest(turns: Turns, count: int) -> Turns:
    """The last `count` turns. A system message holds for the whole conversation, so it stays."""
    by_age = list(range(len(turns)))
    for place, (who, _) in enumerate(turns):
        if who.startswith(_ANSWER):  # The members' answers go before their question does.
            by_age[place - 1], by_age[place] = by_age[place], by_age[place - 1]
    kept = set(by_age[len(turns) - count :])
    return [turn for place, turn in enumerate(turns) if place in kept or turn[0] == "system"]


def spoken(turns: Turns) -> list[str]:
    """The conversation itself, without what single members wrote."""
    return [text for who, text in turns if not who.startswith((_ANSWER, _DISSENT))]
