"""The council that every contender holds: five answers, five rankings and a synthesis."""

from typing import Literal

from pydantic import BaseModel

MODEL = "scripted"
QUESTION = "Which queue should we use for billing jobs?"
BRIEFS = {
    "Analyst": "You want numbers before opinions.",
    "Operator": "You carry the pager.",
    "Sceptic": "You look for what will go wrong.",
    "Strategist": "You think three years ahead.",
    "Treasurer": "You watch what it costs.",
}


class Ranking(BaseModel):
    reasons: str
    order: list[Literal["A", "B", "C", "D"]]
    has_dissent: bool


def to_rank(member: str, answers: dict[str, str]) -> str:
    others = [answer for name, answer in answers.items() if name != member]
    listed = "\n\n".join(f"{label}: {text}" for label, text in zip("ABCD", others, strict=True))
    return f"{QUESTION}\n\n{listed}\n\nRank these answers, best first."


def to_synthesise(answers: dict[str, str], rankings: list[object]) -> str:
    return "\n\n".join([QUESTION, *answers.values(), *map(str, rankings), "Write the synthesis."])
