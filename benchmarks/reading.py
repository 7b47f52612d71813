"""CPU time and peak memory to read a usual document of each kind, and one ten times as long."""

import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

WORDS = "the cache holds each price for a day and then asks the billing service again".split()  # noqa: SIM905
RUNS = 3


def paragraphs(scale):
    chance = random.Random(0)
    return [" ".join(chance.choices(WORDS, k=50)) for _ in range(100 * scale)]


def samples(scale):
    from tests import documents

    text = paragraphs(scale)
    pages = ["\n".join(map(textwrap.fill, text[n : n + 10])) for n in range(0, len(text), 10)]
    rows = [[f"r{row}c{column}" for column in range(10)] for row in range(500 * scale)]
    hunk = "--- a/f{0}.py\n+++ b/f{0}.py\n@@ -1,25 +1,25 @@\n" + "-a = b(1)\n+a = b(2)\n" * 25
    picture = f"![](data:image/png;base64,{'iVBORw0K' * 20_000})"
    return {
        "prose.docx": documents.docx(text),
        "table.docx": documents.docx(["Costs"], rows),
        "prose.pdf": documents.pdf(pages),
        "pictures.md": "\n\n".join(text + [picture] * scale).encode(),
        "change.diff": "".join(map(hunk.format, range(20 * scale))).encode(),
    }


def own_peak():
    """Not `ru_maxrss`, which starts at the peak of the process that started this one."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(path):
    """Read the file in this process, which is new, after the imports that a server has made."""
    from unswayed.text import files, titles  # noqa: F401

    before, held = resource.getrusage(resource.RUSAGE_SELF), own_peak()
    found = files.read_document(path.name, path.read_bytes())
    assert found.title
    own, child = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    caller = [sum(own[:2]) - sum(before[:2]), own_peak() - held]
    return [len(found.text), *caller, sum(child[:2]), child.ru_maxrss / 1024]


def main():
    heads = "Caller's CPU | Caller's growth | Child's CPU | Child's peak"
    print(f"| File | Scale | Characters | {heads} |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for scale in (1, 10):
            for name, data in samples(scale).items():
                (path := Path(folder, name)).write_bytes(data)
                command = [sys.executable, "-m", "benchmarks.reading", path]
                runs = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
                row = "| {} | {}× | {:,} | {:.2f} s | {:.0f} MB | {:.2f} s | {:.0f} MB |"
                print(row.format(name, scale, *map(statistics.median, zip(*runs, strict=True))))


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(measure(Path(sys.argv[1]))))
    else:
        main()
