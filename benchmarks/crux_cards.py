"""Do rooms find a planted cause? Beside them, one call that reads the chat and writes the card.

Replies are kept in the file given, so the benchmark can be stopped and run again, whole or by case.
"""

import argparse
import asyncio
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from benchmarks.staging import ALONE, stage, staged
from unswayed.crux.resources import DisagreementType
from unswayed.debates import channel, service
from unswayed.instance.instance import Instance
from unswayed.models import replies
from unswayed.models.calls import Prompt
from unswayed.orgs.service import owner
from unswayed.prompts.builder import render
from unswayed.settings import EMBEDDED_MODEL

CASES = yaml.safe_load(Path(__file__).with_name("crux_cases.yaml").read_text("utf-8"))

BASELINE = """Kinds of difference:
{kinds}

Write a card on the root of this disagreement. A falsifier is a measurable result that would \
prove that speaker wrong. At most 20 words each.
JSON: {{"question": the specific point in dispute, as a yes-or-no question narrower than the \
topic, "difference": "They have different …" in at most 8 words, "kind": one of the kinds, \
"diagnosis": a full sentence that names both speakers and says what divides them, \
"first_falsifier": "I would change my mind if …", \
"second_falsifier": "I would change my mind if …"}}"""


class OneCall(BaseModel):
    question: str
    difference: str
    kind: DisagreementType
    diagnosis: str
    first_falsifier: str
    second_falsifier: str


async def try_case(instance: Instance, case: dict[str, Any], baseline: bool) -> dict[str, Any]:
    caller = owner(instance)
    start = staged(caller, case["topic"], case["personas"], case["chat"])
    await instance.do("advance", caller.org.id, start.id, ALONE)
    debate = service.get(caller, start.id)
    result: dict[str, Any] = {"case": case["id"], "split": case["split"], "planted": case["kind"]}
    result["confidence"] = [candidate.confidence for candidate in debate.candidates]
    result["calls"] = debate.usage.calls
    for room in debate.rooms:
        result["room"] = [f"{line.persona_id}: {line.content}" for line in room.transcript]
        result["stalled"] = room.stalled_because
    for card in debate.cards:
        result["card"] = {
            "question": card.question,
            "diagnosis": card.diagnosis,
            "kind": card.disagreement_type,
            "falsifiers": [side.falsifier for side in card.personas.values()],
            "resolution": card.resolution,
        }
    if baseline and case["kind"]:
        kinds = render("crux/kinds", kinds=DisagreementType.__args__)
        task = BASELINE.format(kinds=kinds)
        size = (await instance.models.profile(instance.settings.model)).size
        said = channel.transcript(start.chat)
        chat = render("debates/channel", size, topic=start.topic, messages=said)
        prompt = Prompt.of(chat, task, 400, 0.3, seed=1)
        schema = OneCall.model_json_schema()
        reply = await instance.models.call(instance.settings.model, prompt, schema)
        result["baseline"] = replies.parse(reply.text, OneCall).model_dump()
    return result


def summarise(results: list[dict[str, Any]]) -> None:
    for split in ("tune", "held-out"):
        if planted := [r for r in results if r["split"] == split and r["planted"]]:
            counts = {
                "rooms": sum("room" in r for r in planted),
                "cards": sum("card" in r for r in planted),
            } | {
                f"planted kind ({by})": sum(
                    r[by]["kind"] == r["planted"] for r in planted if by in r
                )
                for by in ("card", "baseline")
                if any(by in r for r in planted)
            }
            print(f"{split}, of {len(planted)}: {counts}")
    if calm := [r for r in results if not r["planted"]]:
        print(f"no disagreement, of {len(calm)}: {sum('room' in r for r in calm)} rooms")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path)
    parser.add_argument("cases", nargs="*", help="Ids from crux_cases.yaml. Default: all.")
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    given = parser.parse_args()
    cases = [case for case in CASES if not given.cases or case["id"] in given.cases]
    at_once = asyncio.Semaphore(4)
    async with stage(given.model, given.replies) as instance:

        async def in_turn(case: dict[str, Any]) -> dict[str, Any]:
            async with at_once:
                result = await try_case(instance, case, case["split"] == "held-out")
            print(
                yaml.safe_dump([result], sort_keys=False, allow_unicode=True, width=200), flush=True
            )
            return result

        results = await asyncio.gather(*map(in_turn, cases))
    summarise(results)


if __name__ == "__main__":
    asyncio.run(main())
