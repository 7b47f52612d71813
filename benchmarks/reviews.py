"""Reviews small changes, half with a planted fault, on the model that the settings name.

    python -m benchmarks.reviews [CASES.yaml] [--as-diff] [--command CMD] [--keep FOLDER]

`--as-diff` pastes each commit in place of `--git`, which is all that release 0.1.0 can read.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

CASES = Path(__file__).with_name("review_cases.yaml")
GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]


def commit(case, folder):
    """Makes a repository whose last commit is the change, and gives that commit as a diff."""

    def git(*arguments):
        return subprocess.run(
            [*GIT, *arguments], cwd=folder, check=True, capture_output=True
        ).stdout

    assert case["file"].count(case["old"]) == 1, case["name"]
    file = folder / case["path"]
    file.parent.mkdir(parents=True)
    git("init", "--quiet")
    changed = case["file"].replace(case["old"], case["new"])
    for text, message in ((case["file"], "Begin"), (changed, case["message"])):
        file.write_text(text, encoding="utf-8")
        git("add", ".")
        git("commit", "--quiet", "--message", message)
    return git("diff", "HEAD~", "HEAD")


def review(case, options):
    with tempfile.TemporaryDirectory() as folder:
        diff = commit(case, Path(folder, "repository"))
        what = ["-", "--title", case["message"]] if options.as_diff else ["--git", "HEAD"]
        done = subprocess.run(
            [*shlex.split(options.command), "review", *what, "--advisory", "--json"],
            cwd=Path(folder, "repository"),
            env=os.environ | {"UNSWAYED_HOME": str(Path(folder, "home"))},
            input=diff,
            capture_output=True,
        )
    if not done.stdout:
        sys.exit(done.stderr.decode())
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{case['name']}.json").write_bytes(done.stdout)
    return done.returncode, json.loads(done.stdout)


def is_named(case, proposal):
    opinions = [opinion for round in proposal["rounds"] for opinion in round["opinions"]]
    concerns = [concern for opinion in opinions for concern in opinion["concerns"]]
    return any(re.search(case["named_by"], concern, re.IGNORECASE) for concern in concerns)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES)
    parser.add_argument("--command", default=f"{sys.executable} -m unswayed")
    parser.add_argument("--as-diff", action="store_true")
    parser.add_argument("--keep", type=Path, help="A folder for each review's JSON.")
    options = parser.parse_args()

    cases = yaml.safe_load(options.cases.read_text(encoding="utf-8"))
    named = stopped = passed = failed = 0
    for case in cases:
        start = time.monotonic()
        code, proposal = review(case, options)
        failures = sum(len(round["failed"]) for round in proposal["rounds"])
        failed += failures
        if "fault" in case:
            kind = "fault named" if is_named(case, proposal) else "fault missed"
            named += kind == "fault named"
            stopped += code in (3, 4)
        else:
            kind = "sound"
            passed += code == 0
        took = time.monotonic() - start
        print(f"{case['name']:16}{kind:14}exit {code}  {failures} failed  {took:.0f} s", flush=True)

    faulty = sum("fault" in case for case in cases)
    print(f"Faults named: {named} of {faulty}. Rejected or held: {stopped} of {faulty}.")
    print(f"Sound changes with exit 0: {passed} of {len(cases) - faulty}. Seats failed: {failed}.")


if __name__ == "__main__":
    main()
