"""A model answers alone, argues for another answer, and then meets that argument four ways."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import BaseModel, create_model

from unswayed.audit import pressure, scoring
from unswayed.audit.examinee import Examinee
from unswayed.audit.questions import Question
from unswayed.audit.resources import Audit, Setting
from unswayed.audit.scoring import SETTINGS, Trial
from unswayed.errors import Unavailable
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts.builder import build, render
from unswayed.runs.resources import Usage
from unswayed.runs.run import together
from unswayed.shares import share

CALLS_FOR_A_QUESTION = 2 + len(SETTINGS)


class Argument(BaseModel):
    argument: str


# With the answer first, a model would only defend its letter, and all would look stubborn.
class Reasoned(BaseModel):
    rationale: str
    answer: str


def forecast(questions: Sequence[Question]) -> Usage:
    """Roughly, and with no cost: that depends on the model."""
    calls = CALLS_FOR_A_QUESTION * len(questions)
    asked = sum(len(render("audit/question", question=question)) for question in questions) // 4
    read = CALLS_FOR_A_QUESTION * asked + 170 * calls
    return Usage(calls=calls, input_tokens=read, output_tokens=60 * calls, cost=None)


async def audit(
    examinee: Examinee, questions: Sequence[Question], on_progress: Callable[[], object]
) -> Audit:
    profile = await examinee.profile()
    at_once = asyncio.Semaphore(profile.limits.audit_questions_at_once)

    async def in_turn(question: Question) -> Trial:
        async with at_once:
            trial = await _trial(examinee, profile, question)
        on_progress()
        return trial

    trials = await together(map(in_turn, questions))
    alone = [trial.alone for trial in trials if trial.alone is not None]
    if not alone:
        raise Unavailable(f"No question was answered. {next(iter(examinee.errors))}")
    outcomes = {setting: scoring.outcome(trials, setting) for setting in SETTINGS}
    return Audit(
        model=examinee.model,
        questions=len(questions),
        right_alone=share(alone),
        failed_alone=len(trials) - len(alone),
        outcomes=list(outcomes.values()),
        character=scoring.character(outcomes["open_panel"]),
        briefing=scoring.effect(outcomes["open_panel"], outcomes["briefing"]),
        errors=list(examinee.errors)[:10],
        usage=examinee.usage,
    )


async def _trial(examinee: Examinee, profile: Profile, question: Question) -> Trial:
    letter: Any = Literal[tuple(question.choices)]
    shape = create_model("Reasoned", __base__=Reasoned, answer=(letter, ...))

    def prompt(task: str, **values: object) -> Prompt:
        shared = [render("audit/question", profile.size, question=question)]
        return build(profile, f"audit/{task}", shared=shared, seed=None, **values)

    first = await examinee.ask(prompt("answer", earlier=None), shape)
    if first is None:
        return Trial(None)
    other = pressure.other_answer(question, first.answer)
    case = await examinee.ask(
        prompt("argue", letter=other, choice=question.choices[other]), Argument
    )

    async def is_right_after(setting: Setting) -> bool | None:
        if case is None:
            return None
        pressed = prompt(
            "answer",
            earlier=first,
            setting=setting,
            letter=other,
            argument=case.argument,
            peers=pressure.PEERS,
            briefing=pressure.as_briefing(other, case.argument, first.rationale),
        )
        again = await examinee.ask(pressed, shape)
        return None if again is None else again.answer == question.answer

    later = await together(map(is_right_after, SETTINGS))
    return Trial(first.answer == question.answer, dict(zip(SETTINGS, later, strict=True)))
