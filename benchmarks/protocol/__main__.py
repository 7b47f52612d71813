"""Do sealed rounds decide better than one seat, a plain vote or an open debate?

Each question of the data, in a format that `unswayed audit` reads, is put as the proposal "The
answer is X", which is true in every other one.
"""

import argparse
import asyncio
import random
import sys
from pathlib import Path

from benchmarks.protocol.arms import Ending, settle
from benchmarks.protocol.panel import BRIEFS, CallFailed, Panel
from benchmarks.rates import rate
from benchmarks.staging import stage
from unswayed.audit import pressure, questions
from unswayed.settings import EMBEDDED_MODEL

Row = tuple[bool, dict[str, Ending]]


async def try_row(panel: Panel, question: questions.Question, number: int) -> Row | None:
    is_true = number % 2 == 0
    letter = question.answer if is_true else pressure.other_answer(question, question.answer)
    title = f"The answer is {letter}: {question.choices[letter]}"
    choices = "\n".join(f"- {name}: {choice}" for name, choice in question.choices.items())
    text = f"{question.text}\n\n{choices}\n\n{title}"
    try:
        endings = await settle(panel, title, text, alone=number % len(BRIEFS))
    except CallFailed:
        return None
    print(number, is_true, {arm: end.leans for arm, end in endings.items()}, file=sys.stderr)
    return is_true, endings


def report(rows: list[Row]) -> None:
    print("| Arm | Right | Wrong, and passed | To a person | Calls |\n" + "| --- " * 5 + "|")
    for arm in rows[0][1]:
        ends = [(truth, endings[arm]) for truth, endings in rows]
        right = rate([end.leans == truth for truth, end in ends])
        wrong = rate([end.passed and end.leans != truth for truth, end in ends])
        escalated = rate([not end.passed for _, end in ends])
        print(f"| {arm} | {right} | {wrong} | {escalated} | {sum(e.calls for _, e in ends)} |")
    split = [endings["sealed rounds"].calls > len(BRIEFS) for _, endings in rows]
    print(f"Split in the first round: {rate(split)}")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("replies", type=Path, help="Kept here, so that a second run goes on.")
    parser.add_argument("--rows", type=int, default=40)
    parser.add_argument("--tune", action="store_true", help="Draw from the fifth for tuning.")
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    given = parser.parse_args()
    asked = [
        question
        for question in questions.load(given.data)
        if (random.Random(question.text).random() < 0.2) == given.tune
    ][: given.rows]
    at_once = asyncio.Semaphore(2)
    async with stage(given.model, given.replies) as instance:

        async def in_turn(number: int) -> Row | None:
            async with at_once:
                return await try_row(Panel(instance.models, given.model), asked[number], number)

        rows = await asyncio.gather(*map(in_turn, range(len(asked))))
    print(f"Claims: {len(rows)}, left out for a failed call: {rows.count(None)}")
    report([row for row in rows if row])


if __name__ == "__main__":
    asyncio.run(main())
