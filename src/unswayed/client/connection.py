"""How a client reaches the API, and the form in which that is a server."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Protocol

import httpx2

from unswayed import errors
from unswayed.settings import Settings
from unswayed.store.resources import Event

_ERRORS = {
    kind.status: kind
    for kind in errors.UnswayedError.__subclasses__()
    if kind is not errors.WrongServer
}
RECONNECT_SECONDS, PAUSE_SECONDS = 120, 0.5

log = logging.getLogger(__name__)


class Connection(Protocol):
    async def request(self, request: httpx2.Request) -> httpx2.Response:
        """The request's URL is a path."""

    def events(self, subject: str | None, after: int) -> AsyncGenerator[Event]: ...

    async def aclose(self) -> None: ...


def checked(response: httpx2.Response) -> httpx2.Response:
    kind = response.headers.get("content-type", "")
    if response.status_code == 204 or (response.is_success and "application/json" in kind):
        return response
    problem = response.json() if "application/problem+json" in kind else None
    # A route that does not exist, as when the URL ends in /api, is not a resource that is absent.
    if problem and not str(problem.get("detail")).startswith("Not Found: "):
        error = _ERRORS.get(response.status_code, errors.UnswayedError)
        raise error(problem.get("detail", response.reason_phrase), field=problem.get("field"))
    url = response.request.url.copy_with(userinfo=b"", query=None)
    answered = f"{url} answered {response.status_code} {response.reason_phrase}"
    if response.status_code in (502, 503, 504):
        raise errors.Unavailable(f"{answered}. The server behind it may be down.")
    if response.status_code == 413:
        raise errors.TooLarge(f"{answered}. A proxy in front of the server has a lower limit.")
    moved = f" It points to {response.headers['location']}." if response.next_request else ""
    raise errors.WrongServer(f"{answered}, which is not Unswayed's API.{moved} Check the URL.")


def chosen_key(settings: Settings, url: str | None = None, key: str | None = None) -> str | None:
    """The key given, or else the environment's. An empty one is refused, not taken for none:
    a secret that failed to load would make its holder the data folder's owner."""
    source = "The key"
    # A key from the environment belongs to the server named there, and goes to no other.
    if key is None and (not url or url.rstrip("/") == settings.url):
        source = "UNSWAYED_KEY"
        key = settings.key.get_secret_value() if settings.key else os.environ.get(source)
    if key is not None and not key.strip():
        raise errors.Unauthorized(
            f"{source} is empty. Give an agent's key, or leave it unset to use none."
        )
    return key


def credentials(key: str | None) -> dict[str, str]:
    key = (key or "").strip()
    if not (key.isascii() and key.isprintable()):
        raise errors.Unauthorized("The key holds characters that no key has. Copy it again.")
    return {"Authorization": f"Bearer {key}"} if key else {}


class Remote:
    def __init__(self, url: str, key: str | None) -> None:
        self._url = url.rstrip("/")
        try:
            address = httpx2.URL(self._url)
        except httpx2.InvalidURL:
            address = httpx2.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise errors.WrongServer("The server's URL must look like http://HOST:PORT.")
        self._shown = address.copy_with(userinfo=b"")
        self._headers = credentials(key)
        self._http = httpx2.AsyncClient(timeout=httpx2.Timeout(120, connect=10))

    async def request(self, request: httpx2.Request) -> httpx2.Response:
        outgoing = self._http.build_request(
            request.method,
            f"{self._url}{request.url}",
            headers={**request.headers, **self._headers},
            content=request.read(),
            extensions=request.extensions,
        )
        try:
            return await self._http.send(outgoing)
        except httpx2.TransportError as error:
            raise self._down(error) from error

    async def events(self, subject: str | None, after: int) -> AsyncGenerator[Event]:
        """A lost connection is made again from the last event, so none is missed or repeated."""
        response = await self._stream(subject, after)
        while True:
            try:
                async for sent in httpx2.EventSource(response):
                    if sent.data:
                        event = Event.model_validate_json(sent.data)
                        after = event.id
                        yield event
            except httpx2.TransportError:
                pass
            finally:
                await response.aclose()
            response = await self._reconnect(subject, after)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _reconnect(self, subject: str | None, after: int) -> httpx2.Response:
        with suppress(errors.Unavailable):
            return await self._stream(subject, after)
        log.warning(
            "%s does not answer. Waiting up to %d s for it.", self._shown, RECONNECT_SECONDS
        )
        give_up = time.monotonic() + RECONNECT_SECONDS
        while time.monotonic() < give_up:
            await asyncio.sleep(PAUSE_SECONDS)
            with suppress(errors.Unavailable):
                return await self._stream(subject, after)
        return await self._stream(subject, after)

    async def _stream(self, subject: str | None, after: int) -> httpx2.Response:
        request = self._http.build_request(
            "GET",
            f"{self._url}/api/events",
            params={"subject": subject} if subject else {},
            headers=self._headers | {"Last-Event-ID": str(after)},
        )
        try:
            response = await self._http.send(request, stream=True)
            if "text/event-stream" not in response.headers.get("content-type", ""):
                await response.aread()
                checked(response)
                raise errors.WrongServer(f"{self._shown} sent no event stream. Check the URL.")
        except httpx2.TransportError as error:
            raise self._down(error) from error
        return response

    def _down(self, error: httpx2.TransportError) -> errors.Unavailable:
        return errors.Unavailable(
            f"No answer from {self._shown} ({str(error) or type(error).__name__}). "
            "Check the URL, and that `unswayed serve` is running there."
        )
