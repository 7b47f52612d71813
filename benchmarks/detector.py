"""The detector's precision and recall on pairs of claims that people labelled.

Each row of the data is JSON: `topic`, `first`, `second` and `label` (agree or disagree). A pair
is shorter than any chat that opens a room, so this measures the model's judgement alone.
"""

import argparse
import asyncio
import json
import random
from pathlib import Path

from benchmarks.rates import rate
from benchmarks.staging import stage, staged
from unswayed.debates import detector, judging
from unswayed.debates.resources import NewDebate
from unswayed.instance.instance import Instance
from unswayed.models import replies
from unswayed.orgs.service import owner
from unswayed.settings import EMBEDDED_MODEL

THRESHOLD = NewDebate.model_fields["threshold"].default
SPEAKERS = {"Chair": "Speaks first.", "Member": "Speaks second."}
AT_ONCE = 4


async def confidence(instance: Instance, row: dict[str, str]) -> float | None:
    """None if the call failed."""
    state = staged(owner(instance), row["topic"], SPEAKERS, [row["first"], row["second"]])
    profile = await instance.models.profile(instance.settings.model)
    asked = judging.question(profile, state, state.chat)
    schema = asked.shape.model_json_schema()
    reply = await instance.models.call(instance.settings.model, asked.prompt, schema)
    try:
        seen = asked.read(replies.parse(reply.text, asked.shape))
    except replies.Unusable:
        return None
    return seen.confidence if len(set(seen.names)) >= detector.MIN_PERSONAS else 0


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("replies", type=Path, help="Kept here, so that a second run goes on.")
    parser.add_argument("--pairs", type=int, default=40, help="Half of them disagree.")
    parser.add_argument("--tune", action="store_true", help="Draw from the topics for tuning.")
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    given = parser.parse_args()
    rows = [json.loads(line) for line in given.data.read_text("utf-8").splitlines()]
    random.Random(1).shuffle(rows)
    rows = [row for row in rows if (random.Random(row["topic"]).random() < 0.2) == given.tune]
    sides = ([row for row in rows if row["label"] == label] for label in ("disagree", "agree"))
    sample = [row for pair in zip(*sides, strict=False) for row in pair][: given.pairs]
    found: list[float | None] = []
    async with stage(given.model, given.replies) as instance:
        for start in range(0, len(sample), AT_ONCE):
            batch = sample[start : start + AT_ONCE]
            found += await asyncio.gather(*(confidence(instance, row) for row in batch))
    judged = [
        (row["label"] == "disagree", seen > THRESHOLD)
        for row, seen in zip(sample, found, strict=True)
        if seen is not None
    ]
    print(f"pairs: {len(sample)}, failed calls: {found.count(None)}")
    print(f"precision: {rate([real for real, flagged in judged if flagged])}")
    print(f"recall: {rate([flagged for real, flagged in judged if real])}")


if __name__ == "__main__":
    asyncio.run(main())
