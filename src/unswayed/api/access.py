"""From a request to its caller, within the rate limits."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from limits import RateLimitItemPerMinute, storage, strategies

from unswayed.errors import TooFast, Unauthorized
from unswayed.instance.instance import Instance
from unswayed.models.gateway import Models
from unswayed.orgs import keys
from unswayed.orgs.callers import Caller, Directory

REQUESTS = RateLimitItemPerMinute(6000)
FAILED_SIGN_INS = RateLimitItemPerMinute(10)
_ONCE = RateLimitItemPerMinute(1)

# Whom a request with no key stands for.
Keyless = Callable[[Directory], Caller]


class Gate:
    """Identifies a request's caller. Its rate limits are counted in each server process."""

    def __init__(self, instance: Instance, keyless: Keyless | None) -> None:
        self.instance = instance
        self._keyless = keyless
        self._limiter = strategies.FixedWindowRateLimiter(storage.MemoryStorage())

    def admit(self, secret: str | None, address: str, kind: keys.KeyKind = "key") -> Caller:
        if secret is None and self._keyless:
            return self._keyless(self.instance)
        if not secret:
            raise Unauthorized("Send your key in a header: Authorization: Bearer KEY.")
        try:
            caller = keys.identify(self.instance, secret, kind)
        except Unauthorized:
            # One dead key, tried again, is no guess: its holder should keep hearing why.
            if self._limiter.hit(_ONCE, "tried", address, keys.fingerprint(secret)):
                self.count_failure(address)
            raise
        if not self._limiter.hit(REQUESTS, caller.org.id, caller.agent.id):
            raise TooFast(
                f"A key may make {REQUESTS.amount:,} requests a minute. Wait, then retry."
            )
        return caller

    def count_failure(self, address: str) -> None:
        """Limits an address's wrong keys. A valid one still works, since many may share a proxy."""
        if not self._limiter.hit(FAILED_SIGN_INS, address):
            raise TooFast("Too many failed sign-ins from this address. Wait a minute.")


def gate_of(request: Request) -> Gate:
    gate: Gate = request.app.state.gate
    return gate


def models_of(request: Request) -> Models:
    return gate_of(request).instance.models


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


async def _key(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str | None:
    return bearer.credentials if bearer else None


Key = Annotated[str | None, Depends(_key)]


def _caller(request: Request, key: Key) -> Caller:
    return gate_of(request).admit(key, address_of(request))


Me = Annotated[Caller, Depends(_caller)]
