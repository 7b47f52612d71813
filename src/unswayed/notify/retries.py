"""What follows from a target's answer: done, tried again, or the target disabled.

A plain webhook is treated as the Standard Webhooks specification says. Discord and Slack
mean a 4xx as final, and Discord bans those who keep calling a webhook that is gone.
"""

import json
import math
import random
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Literal

import httpx2

from unswayed.notify.resources import TargetKind

# The waits between them double from one second, and add up to three days.
MAX_ATTEMPTS = 19
LONGEST_RETRY_AFTER = 86_400


@dataclass(frozen=True)
class DeliveryResult:
    status: Literal["pending", "delivered", "refused"]
    error: str | None = None
    retry_after: float = 0
    disables: bool = False


def outcome(
    kind: TargetKind, status: int, retry_after: str, body: bytes, now: datetime
) -> DeliveryResult:
    if 200 <= status < 300:
        return DeliveryResult("delivered")
    said = f"The target answered {status} {httpx2.codes.get_reason_phrase(status)}".rstrip()
    said += f": {reason}." if (reason := _reason(kind, body)) else "."
    if 300 <= status < 400:
        said += " Redirects are not followed."
    if status == 410 or (status == 404 and kind != "webhook"):
        return DeliveryResult("refused", said, disables=True)
    if kind == "webhook" or status >= 500 or status in (408, 429):
        return DeliveryResult("pending", said, _seconds_asked(retry_after, body, now))
    return DeliveryResult("refused", said)


def wait(attempts: int, retry_after: float) -> timedelta:
    """How long after this many failures the next try comes. Jitter spreads a backlog."""
    return timedelta(seconds=max(retry_after, 2 ** (attempts - 1) * random.uniform(1, 1.1)))


def _reason(kind: TargetKind, body: bytes) -> str:
    """Slack's error code or Discord's message. Any other page might repeat the secret URL."""
    text = ""
    if kind == "slack":
        text = body.decode(errors="replace")
    elif kind == "discord":
        with suppress(KeyError, ValueError, TypeError, RecursionError):
            text = str(json.loads(body)["message"])
    return text.strip(" .\r\n") if re.fullmatch(r"[\w ,.'-]{1,200}\s*", text) else ""


def _seconds_asked(retry_after: str, body: bytes, now: datetime) -> float:
    asked = [0.0]
    with suppress(ValueError):
        asked.append(float(retry_after))
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(retry_after)
        asked.append((date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds())
    with suppress(KeyError, ValueError, TypeError, OverflowError, RecursionError):
        asked.append(float(json.loads(body)["retry_after"]))
    return min(max(filter(math.isfinite, asked)), LONGEST_RETRY_AFTER)
