"""A search over 100,000 results against one over 1,000, through the client.

    python -m benchmarks.search [DATABASE_URL]

Each result is a council of 120 made-up words, drawn so that a few are in nearly all and most in
very few. Every search fills its page of 20 in both stores, or finds nothing in either.
"""

import itertools
import os
import random
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import sqlalchemy as sa

from unswayed import settings
from unswayed.client import Client
from unswayed.councils.state import State
from unswayed.councils.tables import councils
from unswayed.instance import offline
from unswayed.runs import search
from unswayed.runs import service as runs
from unswayed.store.stamps import new_id

SIZES, PAGE = (1000, 100_000), 20
WORDS = [f"w{number}" for number in range(50_000)]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SEARCHES = {
    "a word in nearly all": "w0",
    "a word in one of twenty": "w200",
    "three words, together in one of twenty": "w5 w20 w60",
    "a word in the 20 oldest": "zebra",
    "that and a common word": "w0 zebra",
    "a word in none": "w0 okapi",
}


def fill(numbers):
    dice = random.Random(numbers.start)
    names = {"chair": "local:m", "strategy": "balanced", "strategy_name": "Balanced"}
    with (
        offline.opened(settings.load()) as instance,
        instance.tenant("default").write(slowly=True) as tx,
    ):
        for number in numbers:
            id, text = new_id(), " ".join(dice.choices(WORDS, cum_weights=WEIGHTS, k=120))
            text += " w0 zebra" * (number < PAGE)
            one = State(id=id, question=text, text_kind="plain", follows=None, seats=[], **names)
            runs.create(tx, id, "council", by="owner", max_calls=0, max_cost=None, start=False)
            tx.execute(councils.insert(), one.model_dump())
            search.begin(tx, id, "council", text)
        if tx.dialect == "postgresql":
            tx.execute(sa.text("ANALYZE"))  # as autovacuum would have by then


def seconds_to_search(client, words):
    taken = []
    for _ in range(15):
        started = time.perf_counter()
        found = client.list_councils(PAGE, search=words)
        taken.append(time.perf_counter() - started)
        assert len(found) == PAGE * ("okapi" not in words), words
    return median(taken)


def main():
    store = {"UNSWAYED_URL": "", "UNSWAYED_DATABASE_URL": "".join(sys.argv[1:2])}
    times = {name: [] for name in SEARCHES}
    with TemporaryDirectory() as home, patch.dict(os.environ, store, UNSWAYED_HOME=home):
        for start, end in itertools.pairwise((0, *SIZES)):
            with Client() as client:
                client.me()
                fill(range(start, end))
                for name, words in SEARCHES.items():
                    times[name].append(seconds_to_search(client, words))
    for name, (few, many) in times.items():
        print(f"{name:40}{few * 1000:6.1f} ms{many * 1000:6.1f} ms{many / few:6.1f} times")
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
