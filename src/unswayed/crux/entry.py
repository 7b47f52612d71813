"""A room begins by naming the disagreement as a yes-or-no question, narrower than the topic."""

import re

from pydantic import BaseModel

from unswayed.crux.talk import Talk
from unswayed.models.replies import Unusable
from unswayed.text.overlap import stock, words
from unswayed.text.subject import terms

_OPEN_ENDED = stock("what which who why how where")
_EITHER_OR = re.compile(r"[^,]+, or (?!not\b)[^,]+")


class Question(BaseModel):
    question: str


async def name_question(talk: Talk) -> str:
    if talk.lines:
        return talk.lines[0].content
    seat, topic = talk.setting.seats[0], talk.setting.topic
    asked = await talk.ask(
        seat, "entry", Question, lambda asked: check(asked.question, topic), aside=True
    )
    await talk.add(seat, asked.question)
    return asked.question


def check(question: str, topic: str) -> None:
    if _OPEN_ENDED.intersection(words(question)[:1]) or _EITHER_OR.fullmatch(question):
        raise Unusable("The question must be one that yes or no answers.")
    if terms(question) <= terms(topic):
        raise Unusable("The question only repeats the topic. Ask about one point within it.")
