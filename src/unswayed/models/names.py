"""What `provider:name` means, and where that provider is to be found."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from unswayed.errors import Invalid
from unswayed.models.embedded import weights
from unswayed.settings import PROGRAM_PREFIXES, PROVIDERS, Settings

HOSTED = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "google": "https://generativelanguage.googleapis.com",
    "openrouter": "https://openrouter.ai/api/v1",
}


@dataclass(frozen=True)
class Address:
    """A server, and the variables that a message must name when its URL or key is wrong."""

    url: str
    key: str | None = field(default=None, repr=False)
    url_variable: str = ""
    key_variable: str = ""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def shown(self) -> str:
        """The URL without its path and query, which can hold a secret."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc}"

    @property
    def is_private(self) -> bool:
        """Whether it is on this machine or the user's own network, judging by its name alone."""
        try:
            return not ip_address(self.host).is_global
        except ValueError:
            ends = (".localhost", ".local", ".internal", ".lan", ".home.arpa", ".svc")
            return "." not in self.host or self.host.endswith(ends)


def is_embedded(model: str) -> bool:
    return model.startswith("local:")


def split(model: str) -> tuple[str, str]:
    """The provider and its own name for the model, which may hold more colons."""
    provider, _, name = model.partition(":")
    if not provider or not name or name != name.strip() or not model.isprintable():
        raise Invalid(
            f"{model!r} is not a model's name. Write provider:name, such as ollama:llama3.2."
        )
    return provider, name


def check_form(model: str, settings: Settings) -> None:
    """Refuses a name that is being saved, and could never work. Its key may come later."""
    provider, _ = split(model)
    if provider != "local" and "," in model:
        raise Invalid(f"{model!r} is more than one name. Put each model on a line of its own.")
    if provider not in (*PROVIDERS, *PROGRAM_PREFIXES, *settings.endpoints):
        raise _no_provider(provider, settings)


def check(model: str, settings: Settings) -> None:
    """Refuse a model that cannot work, as far as that shows without calling it."""
    provider, name = split(model)
    if provider == "local":
        return _check_embedded(name)
    if provider in PROGRAM_PREFIXES:
        return _check_program(provider, name)
    address(provider, settings)
    if provider == "openrouter" and "/" not in name:
        raise Invalid(f"OpenRouter's names begin with the maker: write openrouter:MAKER/{name}.")
    return None


def address(provider: str, settings: Settings) -> Address:
    if provider in PROVIDERS:
        found = _from_environment(provider)
    elif endpoint := settings.endpoints.get(provider):
        key = endpoint.key.get_secret_value().strip() if endpoint.key else None
        where = f"of {provider} in UNSWAYED_ENDPOINTS"
        found = Address(endpoint.url, key, f"the url {where}", f"the key {where}")
    else:
        raise _no_provider(provider, settings)
    if not _is_web_address(found.url):
        raise Invalid(f"Set {found.url_variable} to a URL that starts with http:// or https://.")
    if "@" in urlsplit(found.url).netloc:
        raise Invalid(f"Take the login out of {found.url_variable}, and set {found.key_variable}.")
    if found.key and not (found.key.isascii() and found.key.isprintable()):
        raise Invalid(f"Set {found.key_variable} again: it holds a character that no key has.")
    return found


def _no_provider(provider: str, settings: Settings) -> Invalid:
    known = ", ".join([*PROVIDERS, *PROGRAM_PREFIXES, *settings.endpoints])
    return Invalid(
        f"There is no provider named {provider!r}. "
        f"Use one of {known}, or add it to UNSWAYED_ENDPOINTS."
    )


def _from_environment(provider: str) -> Address:
    url_variable, key_variable = f"{provider.upper()}_BASE_URL", f"{provider.upper()}_API_KEY"
    if provider == "google":
        url_variable = "GOOGLE_GEMINI_BASE_URL"
        if not _read(key_variable) and _read("GEMINI_API_KEY"):
            key_variable = "GEMINI_API_KEY"
    url, key = _read(url_variable), _read(key_variable)
    if provider == "ollama":
        url = (url or "http://localhost:11434").rstrip("/").removesuffix("/v1") + "/v1"
    elif not key and not (provider == "openai" and url):
        other = ", or OPENAI_BASE_URL for a compatible server" if provider == "openai" else ""
        raise Invalid(f"Models of {provider} need a key. Set {key_variable}{other}.")
    return Address(url or HOSTED[provider], key, url_variable, key_variable)


def _read(variable: str) -> str | None:
    return os.environ.get(variable, "").strip() or None


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _check_program(prefix: str, name: str) -> None:
    """A program that is missing fails only its own seat, so that is not checked here."""
    if name.startswith("-"):
        raise Invalid(f"A model's name cannot begin with a dash. Try {prefix}:default.")


def _check_embedded(name: str) -> None:
    if weights.is_ready(name) or weights.download_notice(name):
        return
    if name.lower().endswith(".gguf"):
        raise Invalid(f"There is no GGUF file at {name}. Check the path after local:.")
    raise Invalid(
        f"local:{name} names no model. Give a GGUF file, or a name on the Hugging Face hub "
        "such as local:HuggingFaceTB/SmolLM3-3B."
    )
