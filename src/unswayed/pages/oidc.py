"""The provider of single sign-on: OpenID Connect's code flow, with PKCE."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError

from unswayed.errors import NotFound, Unauthorized, Unavailable
from unswayed.orgs.sign_on import Person
from unswayed.settings import Settings
from unswayed.text.fields import Email
from unswayed.text.showing import one_line, visible

TIMEOUT_SECONDS = 10
# For clocks that differ.
LEEWAY_SECONDS = 30

_CLAIMS = {"iss": "issuer", "aud": "audience", "azp": "audience", "nonce": "nonce"}


class Attempt(BaseModel):
    """What the browser keeps while it is with the provider."""

    state: str
    nonce: str
    code_verifier: str


async def begin(settings: Settings, callback: str) -> tuple[str, Attempt]:
    """The address to send the browser to."""
    with _explained():
        client, about = await _provider(settings)
        scope = "openid email profile" + " groups" * ("groups" in about.get("scopes_supported", ()))
        asked = await client.create_authorization_url(callback, scope=scope)
    return asked["url"], Attempt(**asked)


async def finish(settings: Settings, callback: str, attempt: Attempt, code: str) -> Person:
    with _explained():
        client, about = await _provider(settings)
        token = await client.fetch_access_token(
            callback, code=code, code_verifier=attempt.code_verifier
        )
        required = {"aud": {"essential": True, "value": settings.oidc_client_id}}
        claims = await client.parse_id_token(token, attempt.nonce, required, leeway=LEEWAY_SECONDS)
        if not claims:
            raise Unauthorized("The provider sent no ID token. Allow this client the scope openid.")
        if "userinfo_endpoint" in about and "email" not in claims:
            claims = {**await client.userinfo(token={**token, "userinfo": claims}), **claims}
    return _person(claims)


def _person(claims: Mapping[str, Any]) -> Person:
    try:
        email = TypeAdapter(Email).validate_python(claims.get("email"))
    except ValidationError:
        raise Unauthorized("The provider gave no mail address for you.") from None
    if str(claims.get("email_verified")).lower() != "true":
        raise Unauthorized(
            f"The provider has not verified {email}. Verify it there, and try again."
        )
    groups = claims.get("groups") or []
    return Person(
        issuer=claims["iss"],
        subject=str(claims["sub"]),
        email=email,
        name=one_line(visible(str(claims.get("name") or "")), 90) or email.partition("@")[0][:90],
        groups=groups if isinstance(groups, list) else [groups],
    )


async def _provider(settings: Settings) -> tuple[Any, Mapping[str, Any]]:
    if not settings.oidc_issuer:
        raise NotFound("Single sign-on is not set up on this server.")
    secret = settings.oidc_client_secret and settings.oidc_client_secret.get_secret_value()
    client = _client(settings.oidc_issuer, settings.oidc_client_id, secret)
    about = await client.load_server_metadata()
    if str(about.get("issuer")).rstrip("/") != settings.oidc_issuer:
        raise Unauthorized("The provider names another issuer than UNSWAYED_OIDC_ISSUER does.")
    return client, about


@cache
def _client(issuer: str, id: str, secret: str | None) -> Any:
    from authlib.integrations.starlette_client import OAuth

    return OAuth().register(
        "provider",
        client_id=id,
        client_secret=secret,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"code_challenge_method": "S256", "timeout": TIMEOUT_SECONDS},
    )


@contextmanager
def _explained() -> Iterator[None]:
    from authlib.common.errors import AuthlibBaseError

    try:
        yield
    except AuthlibBaseError as error:
        said = one_line(f"{error.error}: {error.description}", 200)
        wrong = next((name for claim, name in _CLAIMS.items() if f"'{claim}'" in said), None)
        cause = f"its token has the wrong {wrong}" if wrong else said
        raise Unauthorized(f"The provider's answer was not accepted: {cause}.") from None
    except (httpx2.HTTPError, ValueError) as error:
        raise Unavailable(
            f"The provider of single sign-on does not answer ({type(error).__name__}). "
            "Try again later, or sign in with a key or a link."
        ) from None
