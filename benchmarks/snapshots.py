"""A snapshot of a 5,000-file repository against `git archive`, and searches in it.

    python -m benchmarks.snapshots [REPOSITORY]

By default the repository is made here, and packed as a clone is. Each of its files is 50 to 350
lines of this project's source. Each time is the median of 7 runs, on a warm disk cache, with
Python's start and imports left out.

    git archive   `git archive HEAD`, as plain tar into a pipe that this process empties
    take          all that the client does: run git, read every file, digest and compress
    store         take, and then the upload to a new data folder, which checks and saves it
    load          what a run does once before its first search: unpack it
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import unswayed
from unswayed.client import Client
from unswayed.repos.reading import snapshot_of
from unswayed.snapshots import archive
from unswayed.snapshots.files import Snapshot

FILES, RUNS = 5000, 7
GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]


def make(folder):
    sources = sorted(Path(unswayed.__file__).parent.rglob("*.py"))
    lines = [line for source in sources for line in source.read_text().splitlines(keepends=True)]
    seeded = random.Random(0)
    for number in range(FILES):
        file = folder / f"package{number % 20}" / f"part{number % 250}" / f"module{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(seeded.choices(lines, k=seeded.randint(50, 350))))
    for command in ("init -q", "add .", "commit -qm Files", "repack -adq --window=0"):
        subprocess.run([*GIT, *command.split()], cwd=folder, check=True)
    return folder


def git_archive(folder):
    with subprocess.Popen(["git", "archive", "HEAD"], cwd=folder, stdout=subprocess.PIPE) as git:
        while git.stdout.read(1 << 18):
            pass


def timed(work):
    """Seconds on the clock, and of CPU with git's included."""
    before, start = sum(os.times()[:4]), time.perf_counter()
    work()
    return time.perf_counter() - start, sum(os.times()[:4]) - before


def store(folder):
    with tempfile.TemporaryDirectory() as home:
        os.environ["UNSWAYED_HOME"] = home
        with Client() as client:
            client.me()
            return timed(lambda: client.upload_snapshot(folder))


def measure(folder):
    taken = snapshot_of(folder)
    contents = archive.unpack(taken.data)
    snapshot, size = Snapshot(taken.id, contents), sum(map(len, filter(None, contents.values())))
    print(
        f"{taken.files:,} files, {size / 1e6:.1f} MB of text, {len(taken.data) / 1e6:.1f} MB sent"
    )
    steps = {
        "git archive": lambda: timed(lambda: git_archive(folder)),
        "take": lambda: timed(lambda: snapshot_of(folder)),
        "store": lambda: store(folder),
        "load": lambda: timed(lambda: Snapshot(taken.id, archive.unpack(taken.data))),
        "search, a name": lambda: timed(lambda: snapshot.search("must_be_member")),
        "search, one letter": lambda: timed(lambda: snapshot.search("e")),
        "search, no match": lambda: timed(lambda: snapshot.search(" " * 8 + "qzx")),
    }
    # In turns, so that a change in the machine's load falls on all alike.
    rounds = [[step() for step in steps.values()] for _ in range(RUNS)]
    medians = [
        map(statistics.median, zip(*runs, strict=True)) for runs in zip(*rounds, strict=True)
    ]
    yardstick = None
    for name, (seconds, cpu) in zip(steps, medians, strict=True):
        yardstick = yardstick or seconds
        print(f"{name:20}{seconds:7.3f} s{seconds / yardstick:6.2f} times{cpu:7.2f} s of CPU")


if __name__ == "__main__":
    for name in ("UNSWAYED_URL", "UNSWAYED_KEY", "UNSWAYED_DATABASE_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]) if sys.argv[1:] else make(Path(scratch)))
