"""How well reviewers' findings are grouped: python -m benchmarks.findings FILE

FILE is `recorded_findings.jsonl`, which docs/text-checks.md describes. Pull requests are sorted and
dealt in turn to two halves. Each panel of tools has its own findings grouped, as in a round, but
with no diff and no places, since the data has neither.
"""

import argparse
import json
import random
import statistics
from itertools import combinations
from pathlib import Path

from benchmarks.text_checks import Row, embed, report
from unswayed.text import grouping

SOURCE = "Review this change"
PANELS = 60
PARTS = {"All": slice(None), "First half": slice(0, None, 2), "Second half": slice(1, None, 2)}

Groups = list[list[Row]]


def findings_of(change: Row, tools: tuple[str, ...]) -> list[Row]:
    return [finding for finding in change["findings"] if finding["tool"] in tools]


def grouped(findings: list[Row]) -> Groups:
    groups = grouping.group([finding["text"] for finding in findings], SOURCE, embed)
    return [[findings[index] for index in members] for members in groups]


def faults(findings: list[Row]) -> set[int]:
    return {finding["matches"] for finding in findings} - {None}


def joined(groups: Groups, one_fault: bool) -> list[bool]:
    """For each pair about one known fault, or about two, whether it shares a group."""
    known = [
        (n, finding["matches"])
        for n, members in enumerate(groups)
        for finding in members
        if finding["matches"] is not None
    ]
    return [a == b for (a, x), (b, y) in combinations(known, 2) if (x == y) == one_fault]


def shared(groups: Groups) -> Groups:
    return [members for members in groups if len({finding["tool"] for finding in members}) > 1]


def f1(changes: list[Row], reported: list[Groups], once: bool = False) -> float:
    """A group is right if any member is. It finds each member's fault, or one at most if `once`."""
    right = found = 0
    for groups in reported:
        matched = [faults(members) for members in groups if faults(members)]
        right += len(matched)
        found += len({fault for some in matched for fault in ([min(some)] if once else some)})
    if not right:
        return 0.0
    precision = (found if once else right) / sum(map(len, reported))
    return statistics.harmonic_mean([precision, found / sum(row["known"] for row in changes)])


def single_tools(changes: list[Row], tools: list[str]) -> None:
    scores = [
        f1(changes, [[[one] for one in findings_of(row, (tool,))] for row in changes])
        for tool in tools
    ]
    print(f"F1 of one tool: mean {statistics.mean(scores):.3f}, best {max(scores):.3f}")


def panels(rounds: list[list[Groups]], changes: list[Row], size: int) -> None:
    """`rounds` has, for each panel, the groups on each change."""
    for one_fault, name in ((True, "one fault"), (False, "two faults")):
        scores = (
            (row["id"], together)
            for results in rounds
            for row, groups in zip(changes, results, strict=True)
            for together in joined(groups, one_fault)
        )
        report(f"{size} tools: pairs about {name} joined", scores)
    lenient, strict = (
        statistics.mean(f1(changes, list(map(shared, results)), once) for results in rounds)
        for once in (False, True)
    )
    print(f"{size} tools: F1 of shared findings {lenient:.3f}, one to one {strict:.3f}")


def draw(changes: list[Row], tools: list[str], size: int) -> list[list[Groups]]:
    possible = list(combinations(tools, size))
    drawn = random.Random(0).sample(possible, min(PANELS, len(possible)))
    return [[grouped(findings_of(row, panel)) for row in changes] for panel in drawn]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    lines = parser.parse_args().file.read_text("utf-8").splitlines()
    changes = sorted(map(json.loads, lines), key=lambda row: row["id"])
    tools = sorted({finding["tool"] for row in changes for finding in row["findings"]})
    rounds = {size: draw(changes, tools, size) for size in (3, 5, len(tools))}
    for name, part in PARTS.items():
        print(name)
        single_tools(changes[part], tools)
        for size, results in rounds.items():
            panels([groups[part] for groups in results], changes[part], size)


if __name__ == "__main__":
    main()
