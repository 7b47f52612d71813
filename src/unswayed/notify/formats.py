"""A notice as each kind of target wants it. A title stays text: it can ping and link nothing."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Any

import httpx2
from standardwebhooks import Webhook

from unswayed.notify.resources import Delivery, Notice, TargetKind

_DISCORD_MARKUP = re.compile(r"[\\*~|`\[\]<>]|_(?![^\W_])|(?<![^\W_])_|:(?=//)")
_SLACK_MENTIONS = {
    r"(here|channel|everyone)": r"<!\1>",
    r"([UW][A-Z0-9]{8,})": r"<@\1>",
    r"(S[A-Z0-9]{8,})": r"<!subteam^\1>",
}
_AGENT = {"user-agent": f"Unswayed/{version('unswayed')}"}


@dataclass(frozen=True)
class Address:
    kind: TargetKind
    url: str
    secret: str | None
    mention: str | None


def request(to: Address, delivery: Delivery, server: str, now: datetime) -> httpx2.Request:
    notice = delivery.notice
    page = f"proposals/{notice.proposal_id}" if notice.proposal_id else "projects"
    link = f"{server}/{page}"
    if to.kind == "discord":
        url = httpx2.URL(to.url).copy_set_param("wait", "true")
        message = _discord(notice, link, to.mention or "")
        return httpx2.Request("POST", url, headers=_AGENT, json=message)
    if to.kind == "slack":
        message = _slack(notice, link, to.mention or "")
        return httpx2.Request("POST", to.url, headers=_AGENT, json=message)

    data = notice.model_dump(exclude={"occasion"}) | {"url": link}
    sent_for = delivery.created_at.isoformat()
    body = json.dumps({"type": notice.occasion, "timestamp": sent_for, "data": data})
    headers = _AGENT | {
        "content-type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
    }
    if to.secret:
        headers["webhook-signature"] = signer(to.secret).sign(delivery.id, now, body)
    return httpx2.Request("POST", to.url, headers=headers, content=body)


def signer(secret: str) -> Webhook:
    """The scheme's own form is `whsec_` and base64. Any other secret is used as its bytes."""
    return Webhook(secret if secret.startswith("whsec_") else secret.encode())


def _discord(notice: Notice, link: str, mention: str) -> dict[str, Any]:
    def text(raw: str, limit: int) -> str:
        # Discord counts in UTF-16.
        units = _DISCORD_MARKUP.sub(r"\\\g<0>", raw).encode("utf-16-le")
        shown = (
            units[: 2 * limit - 2] + "…".encode("utf-16-le") if len(units) > 2 * limit else units
        )
        return shown.decode("utf-16-le", errors="ignore")

    pings_all = re.search(r"@(here|everyone)\b", mention)
    allowed: dict[str, Any] = {"parse": ["everyone"] if pings_all else []}
    for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
        if ids := re.findall(pattern, mention):
            allowed[kind] = ids
    embed = {"title": text(notice.title, 256), "description": text(notice.message, 4096)}
    if "." in httpx2.URL(link).host:
        embed["url"] = link
    else:  # Discord would refuse the whole message for such an embed's URL.
        mention = f"{mention} <{link}>".strip()
    return {"content": mention, "embeds": [embed], "allowed_mentions": allowed}


def _slack(notice: Notice, link: str, mention: str) -> dict[str, Any]:
    def text(raw: str) -> str:
        return raw.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    for typed, slacks_own in _SLACK_MENTIONS.items():
        mention = re.sub(rf"(?<![\w<|])@{typed}(?![\w-])", slacks_own, mention)
    lines = [mention, f"<{link}|{text(notice.title)}>", text(notice.message)]
    # Without `parse`, Slack makes a link of whatever reads like an address.
    return {"text": "\n".join(filter(None, lines)), "unfurl_links": False, "parse": "none"}
