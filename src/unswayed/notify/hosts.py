"""Where a webhook may go. A message never repeats the URL, which is itself a secret."""

import httpx2

from unswayed.errors import Invalid

KNOWN = {
    "discord.com",
    "discordapp.com",
    "canary.discord.com",
    "ptb.discord.com",
    "hooks.slack.com",
}


def check(url: str, also_allowed: list[str]) -> None:
    try:
        address = httpx2.URL(url)
        host, port = address.host, address.port
    except (httpx2.InvalidURL, UnicodeError):
        raise Invalid("The webhook's URL is not a URL.", field="notify") from None
    if address.scheme not in ("http", "https") or not host:
        raise Invalid("A webhook's URL must start with https://.", field="notify")
    if host in also_allowed or address.netloc.decode() in also_allowed:
        return
    if host not in KNOWN:
        raise Invalid(
            f"Webhooks may not go to {host}. Add it to the server's UNSWAYED_WEBHOOK_HOSTS.",
            field="notify",
        )
    if address.scheme != "https" or port:
        raise Invalid(f"A webhook to {host} must use https:// and no port.", field="notify")
