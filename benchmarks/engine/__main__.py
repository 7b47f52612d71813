"""What an engine adds to a council's calls: `python -m benchmarks.engine --peers PYTHON`. Linux."""

import argparse
import statistics
import sys

from benchmarks.engine import contest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="one that has requirements.txt")
    parser.add_argument("--singles", type=int, default=15, help="councils, one after another")
    parser.add_argument("--burst", type=int, default=200, help="councils at once")
    parser.add_argument("--repeats", type=int, default=3, help="bursts, of which the median counts")
    parser.add_argument("--long", type=int, default=2000, help="one more for Unswayed; 0 for none")
    given = parser.parse_args()
    peers = dict.fromkeys(["langgraph", "autogen"], given.peers) if given.peers else {}
    pythons = {"bare_calls": sys.executable, **peers, "unswayed": sys.executable}

    print(f"| | One council | To bare | {given.burst} at once | A second | CPU for one | Memory |")
    print("| --- " * 7 + "|")
    with contest.model() as model:
        bare = None
        for name, python in pythons.items():
            sizes = [given.burst] * given.repeats
            sizes += [given.long] if name == "unswayed" and given.long else []
            found = contest.measure(model, name, python, given.singles, sizes)
            bare = bare or found["one"]
            bursts = found["bursts"][: given.repeats]
            seconds, cpu = (statistics.median(b[key] for b in bursts) for key in ("seconds", "cpu"))
            print(
                f"| {name} | {found['one'] * 1000:.0f} ms | {found['one'] / bare:.3f} "
                f"| {seconds:.1f} s | {given.burst / seconds:.1f} "
                f"| {cpu / given.burst * 1000:.0f} ms | {bursts[-1]['megabytes']:.0f} MB |",
                flush=True,
            )
    if given.long:
        long = found["bursts"][-1]
        print(
            f"\nUnswayed, {given.long} at once: {long['seconds']:.1f} s, "
            f"{long['seconds'] / seconds:.1f} times as long, in {long['megabytes']:.0f} MB."
        )


main()
