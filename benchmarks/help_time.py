"""`unswayed --help` against importing the two libraries that it cannot do without."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

COMMANDS = {
    "help": [Path(sys.executable).with_name("unswayed"), "--help"],
    "floor": [sys.executable, "-c", "import typer, rich.console"],
}


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    pairs = [[seconds(command) for command in COMMANDS.values()] for _ in range(15)]
    help, floor = map(statistics.median, zip(*pairs, strict=True))
    print(f"--help {help * 1000:.0f} ms, floor {floor * 1000:.0f} ms, ratio {help / floor:.2f}")
