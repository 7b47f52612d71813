"""Ids that are made from names."""

import re
import unicodedata
from collections.abc import Container
from itertools import chain, count


def slug(name: str) -> str:
    """Empty for a name with no Latin letter or digit."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    plain = re.sub("[\u0300-\u036f'’]", "", letters)
    return re.sub("[^a-z0-9]+", "_", plain).strip("_")[:56].rstrip("_")


def free(wanted: str, taken: Container[str], joint: str = "_") -> str:
    numbered = (f"{wanted}{joint}{number}" for number in count(2))
    return next(one for one in chain([wanted], numbered) if one not in taken)
