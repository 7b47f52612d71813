"""Ids and times for new rows."""

import base64
import secrets
import time
from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)


def new_id() -> str:
    """Ids sort by age, so one index serves lookups and pages."""
    microseconds = time.time_ns() // 1000
    stamp = microseconds << 28 | secrets.randbits(28)
    return base64.b32hexencode(stamp.to_bytes(10)).decode().lower()


def ordinal(id: str) -> int:
    """An id's first 63 bits, for an index that can sort only by integers."""
    return int(id[:13], 32) >> 2
