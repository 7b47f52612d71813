"""A room begins by naming the disagreement as a yes-or-no question, narrower than the topic."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from unswayed.crux.resources import Phase
from unswayed.crux.talk import Step, Talk
from unswayed.models.replies import Unusable
from unswayed.text import sentences
from unswayed.text.overlap import stock, words
from unswayed.text.subject import terms

_OPEN_ENDED = stock("what which who why how where")
_EITHER_OR = re.compile(r"[^,]+, or (?!not\b)[^,]+")
# In terms. A question can be narrower than a longer topic, and use none but its words.
_SHORT_TOPIC = 10


class Question(BaseModel):
    question: str


class Reply(BaseModel):
    reply: str


class PutQuestion(Step):
    task = "entry"
    phase: ClassVar[Phase] = "entry"

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Question

    def check(self, talk: Talk, answer: Question) -> None:
        setting = talk.setting
        check(answer.question, setting.topic)
        # Such a seat is shown examples, and may answer with one of them.
        if not talk.limits(self.seat).follows_a_room:
            said = [setting.topic, setting.challenge or "", *setting.views.values()]
            said += talk.notes.grounds.values()
            if not terms(answer.question) & terms(" ".join(said)):
                raise Unusable("Ask about the last text, in its own words.")

    async def take(self, talk: Talk, answer: Question) -> Sequence[Step]:
        talk.notes.question = answer.question
        await talk.add(self, answer.question)
        return ()


@dataclass(frozen=True)
class SettleQuestion(PutQuestion):
    """The card's question, once the room knows where the sides part."""

    # All gave the same answer to the last one, for reasons of their own.
    again: bool = False

    task, phase = "question", "resolution"

    def check(self, talk: Talk, answer: Question) -> None:
        super().check(talk, answer)
        if self.again and words(answer.question) == words(talk.notes.question):
            raise Unusable("All gave the same answer to that question. Put another.")


class AnswerChallenge(Step):
    task, phase, cites = "answer", "entry", True

    def shape(self, talk: Talk) -> type[BaseModel]:
        return Reply

    async def take(self, talk: Talk, answer: Reply) -> Sequence[Step]:
        talk.notes.answers[self.seat.id] = answer.reply
        await talk.add(self, answer.reply)
        return ()


def check(question: str, topic: str) -> None:
    if _OPEN_ENDED.intersection(words(question)[:1]) or _EITHER_OR.fullmatch(question):
        raise Unusable("The question must be one that yes or no answers.")
    asked, headline = terms(question), terms(next(iter(sentences.split(topic)), ""))
    if asked <= headline and len(headline) <= max(_SHORT_TOPIC, 2 * len(asked)):
        raise Unusable("The question only repeats the topic. Ask about one point within it.")
