"""One round of three seats on the embedded model, against the same three calls made cold."""

import argparse
import asyncio
import os
import resource
import sys
import time
from pathlib import Path

from unswayed.models.calls import Prompt, Reply
from unswayed.models.embedded import weights
from unswayed.models.gateway import Models
from unswayed.settings import EMBEDDED_MODEL, Settings

ROLES = ("a sceptic", "a maintainer", "a teacher of beginners")
OPINION = {
    "type": "object",
    "properties": {
        "concerns": {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 2},
        "rationale": {"type": "string"},
        "vote": {"type": "string", "enum": ["approve", "reject"]},
    },
    "required": ["concerns", "rationale", "vote"],
    "additionalProperties": False,
}


async def on_a_new_server(
    model: str, prompts: list[Prompt]
) -> tuple[float, list[int], list[Reply]]:
    """Seconds, the tokens that each call read, and the replies. Starting up is not timed."""
    models = Models(Settings())
    try:
        await models.call(model, Prompt.of("", "Hello.", max_tokens=1))
        started = time.perf_counter()
        replies = await asyncio.gather(*(models.call(model, p, OPINION) for p in prompts))
        seconds = time.perf_counter() - started
    finally:
        await models.aclose()
    if errors := [reply.error for reply in replies if reply.error]:
        sys.exit(errors[0])
    return seconds, [reply.input_tokens - reply.cached_tokens for reply in replies], replies


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proposal", type=Path)
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    given = parser.parse_args()
    weights.fetch(given.model.removeprefix("local:"), progress=True)
    shared = f"Review this proposal.\n\n{given.proposal.read_text('utf-8')}"
    task = "You are {}. Reply in JSON: two concerns and a rationale, a sentence each, then a vote."
    prompts = [Prompt.of(shared, task.format(role), 400, temperature=0) for role in ROLES]
    seconds = {}
    for label, runs in (("round", [prompts]), ("cold", [[prompt] for prompt in prompts])):
        results = [await on_a_new_server(given.model, run) for run in runs]
        seconds[label] = sum(taken for taken, _, _ in results)
        read = [count for _, counts, _ in results for count in counts]
        written = [reply.output_tokens for _, _, replies in results for reply in replies]
        load = os.getloadavg()[0]
        print(f"{label}: {seconds[label]:.0f} s, read {read}, wrote {written}, load {load:.1f}")
    unit = 1 if sys.platform == "darwin" else 1024
    own, child = (
        resource.getrusage(who).ru_maxrss * unit / 1e9
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    print(f"round / cold: {seconds['round'] / seconds['cold']:.2f}")
    print(f"peak memory: {child:.1f} GB in the model's process, {own:.1f} GB in this one")


if __name__ == "__main__":
    asyncio.run(main())
