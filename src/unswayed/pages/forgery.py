"""A browser sends its cookie with another site's form too, so a change must prove its origin."""

import hmac
from urllib.parse import urlsplit

from fastapi import Request

from unswayed.api.access import gate_of
from unswayed.errors import Forbidden


def token(cookie: str) -> str:
    return hmac.new(cookie.encode(), b"form", "sha256").hexdigest()


def check(request: Request, cookie: str | None = None, sent_token: str = "") -> None:
    """Refuses a cross-site form, by its headers or, if a proxy stripped those, by its token."""
    if site := request.headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    elif origin := request.headers.get("origin"):
        public = urlsplit(gate_of(request).instance.settings.public_url or "")
        host = request.headers.get("host")
        is_ours = origin in (
            f"{public.scheme}://{public.netloc}",
            f"http://{host}",
            f"https://{host}",
        )
    else:
        is_ours = not cookie or hmac.compare_digest(sent_token.encode(), token(cookie).encode())
    if not is_ours:
        raise Forbidden(
            "This form was not sent from Unswayed's own page, so nothing was changed. Open the "
            "page and send it again. Behind a proxy, set UNSWAYED_PUBLIC_URL."
        )
