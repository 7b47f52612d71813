"""The proxy that the environment names for a server."""

from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass

from unswayed.errors import Invalid
from unswayed.models.names import Address

_SCHEMES = ("http", "https", "socks5", "socks5h")


@dataclass(frozen=True)
class Proxy:
    variable: str
    url: str = field(repr=False)

    @property
    def is_socks(self) -> bool:
        return self.url.startswith("socks")

    @property
    def shown(self) -> str:
        """Without its login."""
        return f"{self.url.partition('://')[2].rpartition('@')[2].rstrip('/')} ({self.variable})"


def of(address: Address) -> Proxy | None:
    named, (scheme, _, server) = getproxies(), address.shown.partition("://")
    kind = next((kind for kind in (scheme, "all") if named.get(kind)), None)
    if kind is None or proxy_bypass(server) or _is_direct(address.host, named.get("no", "")):
        return None
    scheme, _, rest = named[kind].rpartition("://")
    # Desktops write socks:// for the version that everything now speaks.
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme.lower())
    variable = f"{kind.upper()}_PROXY"
    if scheme not in _SCHEMES:
        raise Invalid(f"Set {variable} to a URL that starts with http://, https:// or socks5://.")
    return Proxy(variable, f"{scheme}://{rest}")


def _is_direct(host: str, no_proxy: str) -> bool:
    """A proxy cannot reach this machine's loopback, and NO_PROXY may hold networks."""
    for network in ("127.0.0.1", "::1", *no_proxy.split(",")):
        with suppress(ValueError):
            if ip_address(host) in ip_network(network.strip(), strict=False):
                return True
    return host == "localhost"
