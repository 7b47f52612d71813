"""How well rewordings are found and concerns grouped: python -m benchmarks.text_checks DATA

Topics are sorted and dealt in turn to a tuning half and a held-out half. Intervals are 95%, from
resampling whole topics, since rows on one topic are not independent.
"""

import argparse
import json
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from unswayed.text import embeddings, grouping, overlap, rewording, sentences

REVIEWS = Path(__file__).parent.parent / "tests" / "text" / "reviews.yaml"

Row = dict[str, Any]
_vectors: dict[str, Any] = {}


def embed(texts: Sequence[str]) -> Any:
    """The product's model, asked once for each text."""
    new = [text for text in dict.fromkeys(texts) if text not in _vectors]
    vectors = embeddings.embed(new)
    if vectors is None:
        raise SystemExit("The embedding model could not be had, so nothing was measured.")
    _vectors.update(zip(new, vectors, strict=True))
    return np.array([_vectors[text] for text in texts])


def half(path: Path, tuning: bool) -> list[Row]:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    topics = set(sorted({row["topic"] for row in rows})[0 if tuning else 1 :: 2])
    return [row for row in rows if row["topic"] in topics]


def report(name: str, scores: Iterable[tuple[str, float]]) -> None:
    by_topic = defaultdict(list)
    for topic, score in scores:
        by_topic[topic].append(score)
    totals = np.array([(sum(found), len(found)) for found in by_topic.values()], float)
    drawn = np.random.default_rng(0).choice(totals, (5000, len(totals))).sum(axis=1)
    low, high = np.percentile(drawn[:, 0] / drawn[:, 1], [2.5, 97.5])
    total, count = totals.sum(axis=0)
    print(
        f"{name:58} {total / count:.3f} ({low:.3f} to {high:.3f})"
        f"  n={count:.0f}, {len(totals)} topics"
    )


def flagged(a: str, b: str, source: str) -> bool:
    return bool(rewording.rewordings([a, b], source, embed))


def short_rewordings(rows: list[Row]) -> None:
    methods = {
        "product": lambda row: flagged(row["a"], row["b"], row["topic"]),
        "cosine over 0.75": lambda row: embed([row["a"], row["b"]]).prod(axis=0).sum() > 0.75,
        "80% of words": lambda row: overlap.share(row["a"], row["b"]) > 0.8,
    }
    for method, flags in methods.items():
        for label, name in ((1, "Rewordings flagged"), (0, "False alarms")):
            chosen = [row for row in rows if row["label"] == label]
            report(f"{name}, {method}", ((row["topic"], flags(row)) for row in chosen))


def paragraph(lines: Iterable[str]) -> str:
    return " ".join(line.strip().rstrip(".") + "." for line in lines)


def long_rewordings(pairs: list[Row], sets: list[Row]) -> None:
    """Paragraphs made of three rows each."""
    reworded = [row for row in pairs if row["label"]]
    scores = []
    for rows in zip(reworded[::3], reworded[1::3], reworded[2::3], strict=False):
        a, b, source = ([row[key] for row in rows] for key in ("a", "b", "topic"))
        scores.append((source[0], flagged(paragraph(a), paragraph(b[::-1]), paragraph(source))))
    report("Three-sentence rewordings flagged", scores)

    scores = []
    for row in sets:
        ordered = sorted(zip(row["groups"], row["concerns"], strict=True))
        first = ordered[:3]
        second = [entry for entry in ordered if entry[0] not in dict(first)][-3:]
        if len(second) == 3:
            a, b = (paragraph(text for _, text in side) for side in (first, second))
            scores.append((row["topic"], flagged(a, b, row["topic"])))
    report("False alarms, three sentences of other points on one side", scores)


def joined(row: Row) -> list[bool]:
    groups = grouping.group(row["concerns"], row["topic"], embed)
    place = {index: n for n, members in enumerate(groups) for index in members}
    return [place[a] == place[b] for a, b in combinations(range(len(place)), 2)]


def adjusted_rand(row: Row) -> float:
    ours, true = (
        np.array(joined(row)),
        np.array([a == b for a, b in combinations(row["groups"], 2)]),
    )
    chance = ours.sum() * true.sum() / len(true)
    best = (ours.sum() + true.sum()) / 2
    return float(((ours & true).sum() - chance) / (best - chance)) if best != chance else 1.0


def groups(name: str, rows: list[Row]) -> None:
    report(f"Adjusted Rand index, {name}", ((row["topic"], adjusted_rand(row)) for row in rows))
    scores = []
    for row in rows:
        one_each = list(dict(zip(row["groups"], row["concerns"], strict=True)).values())
        scores += [(row["topic"], merged) for merged in joined({**row, "concerns": one_each})]
    report(f"Pairs merged when all differ, {name}", scores)


def reviews(data: Path, tuning: bool) -> Iterator[Row]:
    """Panels of nine concerns, drawn from the model-labelled reviews."""
    draw = random.Random(0)
    for review in yaml.safe_load(REVIEWS.read_text("utf-8"))[0 if tuning else 1 :: 2]:
        source = review.get("proposal") or (data / review["file"]).read_text("utf-8")
        concerns = [(text, n) for n, point in enumerate(review["points"]) for text in point]
        for _ in range(10):
            texts, points = zip(*draw.sample(concerns, 9), strict=True)
            yield {"topic": source, "concerns": texts, "groups": points}


def timings(data: Path) -> None:
    """The work at a reveal with nothing cached, at the usual size and at the limits."""
    peps = "\n\n".join(path.read_text("utf-8") for path in sorted(data.glob("peps/*.rst")))
    rows = half(data / "same_point_groups.jsonl", tuning=False)
    lines = [text for row in rows for text in row["concerns"]]
    lines = [paragraph([a, b]) for a, b in zip(lines * 2, lines[1:] + lines[2:], strict=False)]
    prose = sentences.split(paragraph(lines))
    draw = random.Random(0)
    for seats, length, concerns, size in ((3, 5, 9, 6_000), (50, 150, 1_000, 200_000)):
        source = (peps * 4)[:size]
        opinions = [" ".join(draw.sample(prose, length)) for _ in range(seats)]
        for check, texts in ((rewording.rewordings, opinions), (grouping.group, lines[:concerns])):
            taken = []
            for _ in range(3 if seats == 3 else 1):
                began = time.process_time()
                check(texts, source, embeddings.embed)
                taken.append(time.process_time() - began)
            print(
                f"{check.__name__}: {len(texts)} texts on {size:,} characters, "
                f"{statistics.median(taken):.2f} s of CPU"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/text-checks.md describes")
    parser.add_argument("--tuning", action="store_true", help="use the tuning half")
    parser.add_argument("--timings", action="store_true", help="measure CPU time instead")
    options = parser.parse_args()
    embed(["Fail now if there is no model."])
    if options.timings:
        timings(options.data)
        return
    pairs = half(options.data / "paraphrase_short.jsonl", options.tuning)
    sets = half(options.data / "same_point_groups.jsonl", options.tuning)
    short_rewordings(pairs)
    long_rewordings(pairs, sets)
    groups("ArgKP", sets)
    groups("reviews", list(reviews(options.data, options.tuning)))


if __name__ == "__main__":
    main()
