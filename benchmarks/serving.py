"""A real server's costs: with many proposals stored, with many streams open, and idle.

It reads /proc, so it needs Linux.
"""

import asyncio
import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import aiohttp

from tests.proposals.teams import Team
from tests.servers import Server, environment
from unswayed.instance.queues import Queues
from unswayed.settings import Settings
from unswayed.store.jobs import Job
from unswayed.store.stamps import now

SAMPLES = 60
STREAMS = 200
DEADLINES = 10_000

# The column that ties each table's rows to their proposal.
TIES = {
    "runs": "id",
    "proposals": "id",
    "debate_rounds": "proposal_id",
    "opinions": "proposal_id",
    "inbox": "proposal_id",
    "events": "subject",
}


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def filled(server, home, proposals):
    """Copies of one half-voted proposal, made in SQL, since the API would take an hour."""
    team = Team(server.org())
    team.propose(3)
    team.vote("approve")
    with closing(sqlite3.connect(home / "orgs" / team.org.id / "tenant.db")) as db, db:
        numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n LIMIT {proposals})"
        for table, tie in TIES.items():
            columns = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            copied = {"id": "id + i * 100", tie: "printf('b%015d', i)"}
            values = ", ".join(copied.get(column, f'"{column}"') for column in columns)
            copy = f"{numbers} INSERT INTO {table} SELECT {values} FROM n, {table} WHERE {tie} = ?"
            db.execute(copy, [team.id])
        db.execute("UPDATE head SET last_event = (SELECT max(id) FROM events)")
    return team


def stored(server, home):
    teams = {size: filled(server, home, size) for size in (1_000, 100_000)}
    actions = {
        "submit": lambda team: team.send(1).raise_for_status(),
        "read one": lambda team: team.read(),
        "inbox": lambda team: team.voters[2].ok("GET", "/api/inbox"),
        "list": lambda team: team.admin.ok("GET", "/api/projects/default/proposals"),
    }
    took = {(name, size): [] for name in actions for size in teams}
    for sample in range(1, SAMPLES + 1):
        for name, action in actions.items():
            for size, team in teams.items():
                team.path = f"/api/proposals/b{sample * size // SAMPLES:015}"
                took[name, size].append(timed(lambda: action(team)))  # noqa: B023
    for name in actions:
        few, many = (statistics.median(took[name, size]) * 1000 for size in teams)
        print(
            f"{name}: {few:.1f} ms with 1,000, {many:.1f} ms with 100,000, ratio {many / few:.2f}"
        )
    many = teams[100_000]
    with closing(sqlite3.connect(home / "orgs" / many.org.id / "tenant.db")) as db, db:
        last_open = [f"b{1_000:015}"]
        db.execute("UPDATE proposals SET status = 'resolved' WHERE id > ?", last_open)
        db.execute("DELETE FROM inbox WHERE proposal_id > ?", last_open)
    inbox = statistics.median(timed(lambda: actions["inbox"](many)) for _ in range(SAMPLES))
    print(f"inbox: {inbox * 1000:.1f} ms with 100,000, of which 1,000 are open")


def cpu_seconds(pid):
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


async def streams(server, home):
    team = Team(server.org())
    team.propose()
    team.vote("approve")
    get = statistics.median(timed(team.read) for _ in range(SAMPLES))

    queues = Queues(Settings(home=home))
    for number in range(DEADLINES):
        job = Job("deadline", str(number), now() + timedelta(days=7))
        await asyncio.to_thread(queues.add, team.org.id, job)
    queues.close()

    async def heard(stream, name):
        while name not in await stream.content.readline():
            pass
        return time.perf_counter()

    async with aiohttp.ClientSession(
        server.url,
        headers={"Authorization": f"Bearer {team.admin.key}"},
        connector=aiohttp.TCPConnector(limit=0),
    ) as http:
        opened = [await http.get(f"/api/events?subject={team.id}") for _ in range(STREAMS)]
        await asyncio.gather(*(heard(stream, b"opinion.submitted") for stream in opened))
        before = cpu_seconds(server.process.pid)
        await asyncio.sleep(30)
        share = (cpu_seconds(server.process.pid) - before) / 30
        print(f"{STREAMS} idle streams and {DEADLINES:,} deadlines: {share:.1%} of a core")

        start = time.perf_counter()
        vote = asyncio.create_task(asyncio.to_thread(team.send, 1, "reject"))
        last = max(await asyncio.gather(*(heard(stream, b"round.revealed") for stream in opened)))
        await vote
    print(
        f"from the last vote to {STREAMS} streams: {(last - start) * 1000:.0f} ms, "
        f"one GET {get * 1000:.1f} ms, ratio {(last - start) / get:.0f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(environment(folder)) as server:
        pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
        print(f"idle memory: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB")
        stored(server, Path(folder))
        asyncio.run(streams(server, Path(folder)))
