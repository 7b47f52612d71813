"""How many tokens the embedded model reads and writes in each stage of a council with a file."""

import argparse
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from unswayed import reports
from unswayed.cli import council_progress, printing
from unswayed.client import Client
from unswayed.models.calls import Reply
from unswayed.models.gateway import Models
from unswayed.settings import EMBEDDED_MODEL

replies: list[Reply] = []
real_call = Models.call


async def counted_call(*arguments: Any, **options: Any) -> Reply:
    replies.append(await real_call(*arguments, **options))
    return replies[-1]


def report(label: str, calls: slice) -> None:
    sent = sum(reply.input_tokens for reply in replies[calls])
    read = [reply.input_tokens - reply.cached_tokens for reply in replies[calls]]
    wrote = [reply.output_tokens for reply in replies[calls]]
    print(f"{label}: {sent} sent; read {read}; wrote {wrote}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question")
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default=EMBEDDED_MODEL)
    parser.add_argument("--again", action="append", default=[], metavar="STRATEGY")
    given = parser.parse_args()
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, UNSWAYED_HOME=home, UNSWAYED_MODEL=given.model),
        patch.dict(os.environ, UNSWAYED_URL="", UNSWAYED_DATABASE_URL=""),
        patch.object(Models, "call", counted_call),
        Client() as client,
    ):
        id = client.start_council(given.question, files=[client.upload(given.file).id]).id
        for strategy in (None, *given.again):
            started, before = time.perf_counter(), len(replies)
            if strategy:
                client.synthesise(id, strategy)
            council = council_progress.watch(client, id)
            printing.show(reports.of(council).short())
            print(f"{time.perf_counter() - started:.0f} s, load {os.getloadavg()[0]:.1f}")
            if not strategy:
                print(council.model_dump_json(include={"answers", "rankings"}, indent=2))
                before = len(council.members)
                report("answers", slice(before))
            report("synthesis" if strategy else "rankings and synthesis", slice(before, None))


if __name__ == "__main__":
    main()
