"""What one more idle organisation costs: `python -m benchmarks.engine.organisations`."""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.postgres import Cluster
from unswayed.instance import schema
from unswayed.store import databases

ORGS = 50


def add(home: Path, url: str | None) -> str:
    with closing(databases.connect(home, url)) as stores:
        began = time.perf_counter()
        for number in range(ORGS):
            schema.migrate(stores.of_org(f"org-{number}"), schema.TENANT)
        return f"{(time.perf_counter() - began) / ORGS * 1000:.0f} ms to make"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Cluster(durable=True) as cluster:
        took = add(home := Path(folder), None)
        size = sum(file.stat().st_size for file in home.rglob("*.db"))
        print(f"SQLite: {took}, {size / ORGS / 1024:.0f} kB")

        url = cluster.empty_database()
        query = "SELECT pg_database_size(current_database()), count(*) FROM pg_class"
        [before], took, [after] = cluster.sql(query, url), add(home, url), cluster.sql(query, url)
        size, relations = ((now - then) / ORGS for now, then in zip(after, before, strict=True))
        print(f"PostgreSQL: {took}, {size / 1024:.0f} kB in {relations:.0f} relations")


if __name__ == "__main__":
    main()
