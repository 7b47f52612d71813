"""The CPU time of the vote that reveals five voters' twenty longest concerns.

As a script it prints that for whichever release is on the path, so it uses only the manual's names.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.filler import prose
from unswayed.client import Client

ROOT = Path(__file__).parents[2]
VOTES = ["approve", "reject", "approve", "reject", "approve"]


def last_vote():
    """With its child processes."""
    with Client() as author:
        voters = [author.add_agent(f"Voter {n}", "external") for n in range(len(VOTES))]
        proposal = author.propose("Cache prices", prose(2000), voters=[one.id for one in voters])
    for voter, vote in zip(voters, VOTES, strict=True):
        with Client(key=voter.key) as client:
            said = prose(2000), [prose(2000) for _ in range(20)]
            before = sum(os.times()[:4])
            [round] = client.vote(proposal, vote, *said).rounds
            seconds = sum(os.times()[:4]) - before
    assert round.opinions and not round.unchecked, "No text model."
    return seconds


def rows(given):
    from benchmarks.engine.contest import ENVIRONMENT

    def seconds(checkout):
        with tempfile.TemporaryDirectory() as home:
            path = os.pathsep.join(map(str, [checkout / "src", ROOT]))
            env = ENVIRONMENT | {"PYTHONPATH": path, "UNSWAYED_HOME": home}
            return float(subprocess.check_output([sys.executable, "-P", __file__], env=env))

    if given.release:
        yield "CPU of a long reveal", seconds(ROOT), "Release 0.1.0", seconds(given.release), "s"


if __name__ == "__main__":
    print(last_vote())
