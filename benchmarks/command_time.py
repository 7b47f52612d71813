"""The CPU time of a command on the data folder, and the share of each layer's imports in it."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile

# Each step also does those before it.
STEPS = {
    "command line and client": "import unswayed.cli, unswayed.client",
    "store and services": "import unswayed.instance.inline",
    "FastAPI and the routes": "import unswayed.client.local",
    "`list proposals` itself": "unswayed.cli.app(['list', 'proposals'])",
}


def seconds(code, env):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-c", code], env=env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    steps = list(STEPS.values())
    tuned = "import unswayed.cli; unswayed.cli.collect_less()"
    programs = {name: "; ".join([tuned, *steps[: n + 1]]) for n, name in enumerate(STEPS)}
    programs["the same, with the collector's defaults"] = "; ".join(steps)
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"UNSWAYED_HOME": home, "UNSWAYED_URL": "", "UNSWAYED_DATABASE_URL": ""}
        rows = [[seconds(code, env) for code in programs.values()] for _ in range(6)]
    # The first row made the data folder.
    for name, taken in zip(programs, zip(*rows[1:], strict=True), strict=True):
        print(f"{statistics.median(taken):.2f} s  {name}")
