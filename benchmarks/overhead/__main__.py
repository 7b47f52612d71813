"""What Unswayed adds: `python -m benchmarks.overhead --peers PYTHON --release FOLDER`. Linux."""

import argparse
from pathlib import Path

from benchmarks.overhead import commands, councils, disk, reveal

PARTS = {"commands": commands, "councils": councils, "disk": disk, "reveal": reveal}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--peers", metavar="PYTHON", help="one that has engine/requirements.txt")
    parser.add_argument("--release", type=Path, metavar="FOLDER", help="a checkout of 0.1.0")
    parser.add_argument("--repeats", type=int, default=9, help="of each command")
    given = parser.parse_args()

    print("| Measure | Unswayed | Against | Which takes | Ratio |\n" + "| --- " * 5 + "|")
    for part in given.parts or PARTS:
        for name, ours, floor_name, floor, unit in PARTS[part].rows(given):
            print(
                f"| {name} | {ours:.3g} {unit} | {floor_name} | {floor:.3g} {unit} "
                f"| {ours / floor:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
