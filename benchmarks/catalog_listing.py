"""Listing 1,000 strategies against listing 100, as rows and as files."""

import os
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from unswayed.client import Client

TEXT = "Weigh the legal exposure of each option, and name the clause that it turns on. " * 25


def seconds_to_list(source: str, count: int) -> float:
    elsewhere = dict.fromkeys(("UNSWAYED_URL", "UNSWAYED_DATABASE_URL", "UNSWAYED_DEFAULTS"), "")
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, elsewhere, UNSWAYED_HOME=home),
        Client() as client,
    ):
        folder = Path(home, "defaults", "consensus")
        folder.mkdir(parents=True)
        for number in range(count - len(client.list_strategies())):
            if source == "rows":
                client.create_strategy(f"Review {number:04}", TEXT)
            else:
                text = f"---\nname: Review {number}\n---\n{TEXT}"
                (folder / f"review_{number}.md").write_text(text)
        taken = []
        for _ in range(9):
            started = time.perf_counter()
            listed = client.list_strategies()
            taken.append(time.perf_counter() - started)
            assert len(listed) == count
    return median(taken)


def main() -> None:
    for source in ("rows", "files"):
        few, many = seconds_to_list(source, 100), seconds_to_list(source, 1000)
        print(f"{source}: 100 in {few * 1000:.1f} ms, 1,000 in {many * 1000:.1f}: {many / few:.1f}")
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
