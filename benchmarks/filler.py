"""Seeded text with the words of real prose, for benchmarks in which only its size matters."""

import random
import re
from pathlib import Path

_WORDS = re.findall(r"[a-z]+", (Path(__file__).parents[1] / "docs/proposals.md").read_text())
_chance = random.Random(0)


def prose(characters):
    sentences = (" ".join(_chance.choices(_WORDS, k=15)) for _ in range(characters // 40))
    return ". ".join(sentences)[:characters].strip()
