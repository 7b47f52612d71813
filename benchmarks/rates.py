from collections.abc import Sequence

from unswayed.shares import share


def rate(happened: Sequence[bool]) -> str:
    """With Wilson's 95% interval."""
    found = share(happened)
    if not found.of:
        return "0 of 0"
    interval = f"{found.low:.0%} to {found.high:.0%}"
    return f"{found.count} of {found.of}, {found.count / found.of:.0%} ({interval})"
