"""Texts, times and sums as a page shows them."""

import re
import zlib
from datetime import datetime

from markupsafe import Markup

from unswayed.pages import diff_view
from unswayed.reports import prose
from unswayed.store.stamps import now
from unswayed.text.kinds import TextKind
from unswayed.text.showing import count

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60))
HUES = 8


def markdown(text: str) -> Markup:
    return Markup('<div class="prose" dir="auto">{}</div>').format(prose.html(text, on_page=True))


def document(text: str, kind: TextKind) -> Markup:
    """A text as its kind is shown. Markdown would drop signs from any other kind."""
    if kind == "markdown":
        return markdown(text)
    if kind == "plain":
        return Markup('<div class="as-written" dir="auto">{}</div>').format(text)
    return Markup('<pre class="diff">{}</pre>').format(diff_view.lines(text))


def span(moment: datetime) -> str:
    """How far it is from now, either way."""
    seconds = abs((now() - moment).total_seconds())
    for unit, length in _UNITS:
        if seconds >= length:
            return count(round(seconds / length), unit)
    return "under a minute"


def when(moment: datetime) -> Markup:
    words = f"in {span(moment)}" if moment > now() else f"{span(moment)} ago"
    return Markup('<time datetime="{}" title="{}">{}</time>').format(
        moment.isoformat(timespec="seconds"),
        f"{moment:%Y-%m-%d %H:%M} UTC",
        "just now" if words == "under a minute ago" else words,
    )


def dollars(amount: float | None) -> str:
    if amount is None:
        return "cost unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"\w+", name)[:2]).upper() or name[:1]


def hue(name: str) -> int:
    return zlib.crc32(name.encode()) % HUES
