"""What a panel's record earns it, on recorded answers: python -m benchmarks.replay FILE

Each line of FILE has a `question`, its `answer`, and the `answers` of named models. It becomes a
backtest whose options are the panel's answers and the right one, and a scripted server votes as
each model answered, or abstains where it gave no answer. The stored cases then meet the product's
bound in many orders.
"""

import argparse
import json
import os
import random
import re
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.proposals.scripts import ballot
from tests.servers import environment
from tests.standins.openai import OpenAIStandIn
from unswayed.client import Client
from unswayed.proposals.error_bound import error_bound
from unswayed.proposals.policy import Policy
from unswayed.track_record import wording

PANELS = {
    "Three strong makers": [
        "gpt-4o-2024-08-06",
        "claude-3-5-sonnet-20241022",
        "gemini-1.5-pro-exp-0827",
    ],
    "One model on three hosts": [
        "Llama-3.1-405B-Inst-fp8",
        "Llama-3.1-405B-Inst@sambanova",
        "Meta-Llama-3.1-405B-Instruct@hyperbolic",
    ],
    "Three small models": ["Meta-Llama-3.1-8B-Instruct", "gemma-2-9b-it", "Qwen2.5-7B-Instruct"],
}
ORDERS, MAX_ERRORS = 100, (0.1, 0.05)


def options(row, models):
    """For each answer, its option. They are numbered, since two may differ only in case."""
    answers = {row["answer"], *(row["answers"][model] for model in models)} - {None}
    answers |= {f"not {row['answer']}"} if len(answers) == 1 else set()
    return {one: f"{n}: {ascii(one)[:200]}" for n, one in enumerate(sorted(answers), 1)}


def backtest(rows, models, home):
    """The panel's record, and for each case whether its unanimous vote was right, or None."""

    def script(request):
        row = rows[int(re.search(r"Question (\d+)\.", request.text)[1])]
        choice = options(row, models).get(row["answers"][request.model])
        return ballot(request, "approve" if choice else "abstain", choice=choice)

    def case(number, row):
        offered, text = options(row, models), f"Question {number}.\n\n{row['question']}"
        right = {"outcome": "approved", "choice": offered[row["answer"]]}
        return json.dumps({"text": text, "options": [*offered.values()], **right})

    home.mkdir(parents=True)
    (file := home / "cases.jsonl").write_text("\n".join(case(*one) for one in enumerate(rows)))
    with (
        OpenAIStandIn(script) as server,
        patch.dict(os.environ, environment(home, server, UNSWAYED_CONFIG=os.devnull)),
        Client() as client,
    ):
        done = client.backtest(file, models=[f"openai:{model}" for model in models])
        assert not done.left, done.failed[0].rounds[0].failed
        record = client.track_record()
    return record, [
        one.rounds[0].choice == one.choice
        if len(models) in one.rounds[0].choices.values()
        else None
        for one in sorted(done.finished, key=lambda one: one.description)
    ]


def passed_in_order(results, max_error, dice):
    """Whether each case that passed with no person was right, and if it was ever trusted."""
    checked, passed, is_trusted, was_trusted = [], [], False, False
    for is_right in (one for one in dice.sample(results, len(results)) if one is not None):
        if is_trusted and dice.random() >= Policy().spot_checks:
            passed.append(is_right)
        else:
            checked.append(is_right)
            is_trusted = error_bound(checked) < max_error
            was_trusted |= is_trusted
    return passed, was_trusted


def report(name, record, results):
    [panel] = record.panels
    print(f"{name}, worth {panel.independent_votes} independent votes")
    for model in record.models:
        print(f"  {model.model}: {wording.rate(model.blind)}")
    for label, share in wording.rates(panel)[:3]:
        print(f"  {label}: {wording.rate(share)}")
    for max_error in MAX_ERRORS:
        orders = [passed_in_order(results, max_error, random.Random(n)) for n in range(ORDERS)]
        shares, passed = (
            [len(one) / len(results) for one, _ in orders],
            [r for one, _ in orders for r in one],
        )
        too_many = sum(one.count(False) > max_error * len(one) for one, _ in orders)
        print(
            f"  With max_error {max_error:.0%}: trusted in {sum(was for _, was in orders)} orders "
            f"of {ORDERS}. {fmean(shares):.1%} passed (median {median(shares):.1%}), and "
            f"{passed.count(False) / max(1, len(passed)):.1%} of those were wrong. In {too_many} "
            "orders more were wrong than that.",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--keep", type=Path, help="A new folder for the data, to look at its pages."
    )
    given = parser.parse_args()
    rows = [json.loads(line) for line in given.file.read_text("utf-8").split("\n") if line]
    with TemporaryDirectory() as passing:
        for number, (name, models) in enumerate(PANELS.items()):
            report(name, *backtest(rows, models, (given.keep or Path(passing)) / str(number)))
