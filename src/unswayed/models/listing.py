"""The models that each provider says it has. A list is asked for in a thread, and kept a while."""

import re
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

import httpx2
from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    Field,
    JsonValue,
    TypeAdapter,
    ValidationError,
)

from unswayed.errors import Invalid
from unswayed.models import names, prices, proxy
from unswayed.models.names import Address
from unswayed.settings import Price, Settings

SECONDS = 5.0
KEPT_SECONDS, FAULT_KEPT_SECONDS = 600, 30
MAX_BYTES, MAX_MODELS = 16 * 2**20, 1000

# Most lists do not say what a model is for.
_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|minilm|\bbge\b|whisper|transcribe|\btts\b|audio|realtime|\blive\b|moderation"
    r"|guard|image|dall-e|\bsora\b|\bveo\b|lyria|banana|davinci|babbage|\baqa\b"
)
_OLLAMA_CLOUD = re.compile(r"ollama:.*[:-]cloud")


@dataclass(frozen=True)
class Listed:
    model: str
    # In seconds since 1970, or zero if the list does not say.
    released: float = 0
    price: Price | None = None


@dataclass(frozen=True)
class ModelList:
    provider: str
    models: tuple[Listed, ...] = ()
    fault: str | None = None
    # Whether a server answered, and knew the key. Its models may then work unlisted.
    is_reachable: bool = True


class _Entry(BaseModel):
    """One model, under the names that any of the providers gives its fields."""

    id: str = Field(validation_alias=AliasChoices("id", "name"), max_length=200)
    created: datetime | None = Field(None, validation_alias=AliasChoices("created", "created_at"))
    methods: list[str] | None = Field(None, validation_alias="supportedGenerationMethods")
    input: float | None = Field(None, validation_alias=AliasPath("pricing", "prompt"))
    output: float | None = Field(None, validation_alias=AliasPath("pricing", "completion"))
    remote_host: str | None = None


class _Page(BaseModel):
    # Ollama with no models sends null.
    entries: list[JsonValue] | None = Field(validation_alias=AliasChoices("data", "models"))


_ANSWER = TypeAdapter[_Page | list[JsonValue]](_Page | list[JsonValue])

_lock = threading.Lock()
_asked: dict[tuple[str, Address], tuple[float, Future[ModelList]]] = {}


def is_ollama_cloud(model: str) -> bool:
    """Whether the user's own Ollama would pass the text on to ollama.com."""
    return bool(_OLLAMA_CLOUD.fullmatch(model))


def configured(settings: Settings) -> dict[str, Address]:
    """The providers that have a key or need none. Ollama is among them, though it may not run."""
    found = {}
    for provider in (*names.HOSTED, *settings.endpoints, "ollama"):
        with suppress(Invalid):
            found[provider] = names.address(provider, settings)
    return found


def of(providers: dict[str, Address]) -> list[ModelList]:
    """Asks all at once, and waits at most `SECONDS`."""
    futures = {provider: _asking(provider, address) for provider, address in providers.items()}
    wait(futures.values(), SECONDS)
    late = f"It sent no list in {SECONDS:g} s."
    return [
        future.result() if future.done() else ModelList(provider, fault=late, is_reachable=False)
        for provider, future in futures.items()
    ]


def read(provider: str, body: bytes) -> tuple[Listed, ...]:
    """The models for chat in a provider's answer. An entry that makes no sense is passed over."""
    answer = _ANSWER.validate_json(body)
    entries = answer if isinstance(answer, list) else answer.entries or []
    listed = {one.model: one for entry in entries if (one := _listed(provider, entry))}
    return tuple(listed.values())[:MAX_MODELS]


def from_price_table(provider: str) -> tuple[Listed, ...]:
    """The models for chat that genai-prices knows, for a provider that will not list its own."""
    from genai_prices.data_snapshot import get_snapshot

    table = get_snapshot().find_provider(None, provider, None)
    listed = (_listed(provider, {"id": one.id}) for one in table.models if not one.deprecated)
    return tuple(filter(None, listed))


def price(model: str, settings: Settings) -> Price | None:
    """For a short call. A list that has come wins over the price table, and none is asked for."""
    provider = model.partition(":")[0]
    with _lock:
        lists = [future for (name, _), (_, future) in _asked.items() if name == provider]
    for future in filter(Future.done, lists):
        if listed := next(
            (one.price for one in future.result().models if one.model == model), None
        ):
            return listed
    # For a thousand tokens, since some models charge more for each token of a long prompt.
    read, written = (prices.forecast(model, settings, *used) for used in ((1000, 0), (0, 1000)))
    if read is None or written is None:
        return None
    return Price(input=round(read * 1000, 6), output=round(written * 1000, 6))


def _listed(provider: str, sent: JsonValue) -> Listed | None:
    try:
        entry = _Entry.model_validate(sent)
        name = entry.id.removeprefix("models/") if provider == "google" else entry.id
        names.split(model := f"{provider}:{name}")
    except (ValidationError, Invalid):
        return None
    if entry.remote_host or is_ollama_cloud(model):
        return None  # It looks local and free, and is neither.
    if _NOT_FOR_CHAT.search(name.lower()):
        return None
    if entry.methods is not None and "generateContent" not in entry.methods:
        return None
    stated = None
    if provider == "openrouter" and entry.input is not None and entry.output is not None:
        with suppress(ValidationError):  # A price that varies is given as -1.
            stated = Price(input=round(entry.input * 1e6, 6), output=round(entry.output * 1e6, 6))
    return Listed(model, entry.created.timestamp() if entry.created else 0, stated)


def _asking(provider: str, address: Address) -> Future[ModelList]:
    with _lock:
        if known := _asked.get((provider, address)):
            since, future = known
            is_sound = future.done() and not future.result().fault
            if time.monotonic() - since < (KEPT_SECONDS if is_sound else FAULT_KEPT_SECONDS):
                return future
        future = Future()
        _asked[provider, address] = time.monotonic(), future
    # A daemon, so that a provider that stalls cannot keep a command from ending.
    threading.Thread(
        target=lambda: future.set_result(_fetch(provider, address)), daemon=True
    ).start()
    return future


def _fetch(provider: str, address: Address) -> ModelList:
    try:
        return ModelList(provider, read(provider, _download(provider, address)))
    except httpx2.HTTPStatusError as error:
        if (status := error.response.status_code) == 401:
            fault = f"It refused the key. Check {address.key_variable}."
            return ModelList(provider, fault=fault, is_reachable=False)
        return ModelList(provider, fault=f"It gave no list (HTTP {status}).")
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError):
        return ModelList(provider, fault=f"Nothing answers at {address.shown}.", is_reachable=False)
    except Invalid as error:
        return ModelList(provider, fault=error.detail, is_reachable=False)
    except ValueError:
        return ModelList(provider, fault="Its answer is no list of models.")


def _download(provider: str, address: Address) -> bytes:
    urls, headers = _request(provider, address)
    through = proxy.of(address)
    give_up, body = time.monotonic() + FAULT_KEPT_SECONDS, bytearray()
    with httpx2.Client(
        headers=headers,
        timeout=SECONDS,
        trust_env=False,
        proxy=through.url if through else None,
        verify=httpx2.create_ssl_context(),
    ) as http:
        for url in urls:
            with http.stream("GET", url) as response:
                if response.status_code == 404 and url != urls[-1]:
                    continue
                for chunk in response.raise_for_status().iter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES or time.monotonic() > give_up:
                        raise ValueError
                break
    return bytes(body)


def _request(provider: str, address: Address) -> tuple[list[str], dict[str, str]]:
    """The URLs to try in turn, and the headers."""
    url, key = address.url.rstrip("/"), address.key or ""
    if provider == "anthropic":
        headers = {"x-api-key": key, "anthropic-version": "2023-06-01"}
        return [f"{url}/v1/models?limit={MAX_MODELS}"], headers
    if provider == "google":
        return [f"{url}/v1beta/models?pageSize={MAX_MODELS}"], {"x-goog-api-key": key}
    # Only Ollama's own list tells which of its models run elsewhere. A proxy may hide that one.
    own = [f"{url.removesuffix('/v1')}/api/tags"] if provider == "ollama" else []
    return [*own, f"{url}/models"], {"Authorization": f"Bearer {key}"} if key else {}
