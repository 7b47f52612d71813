"""The `UNSWAYED_*` variables."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from unswayed.config import Config, panel_sized, read
from unswayed.errors import Invalid

EMBEDDED_MODEL = "local:HuggingFaceTB/SmolLM3-3B"
PROVIDERS = ("local", "openai", "anthropic", "google", "openrouter", "ollama")
# Coding agents on `PATH`. `models/programs/known.py` describes each.
PROGRAM_PREFIXES = ("claude-code", "codex", "gemini-cli")
_GO_TOGETHER = (
    ("oidc_issuer", "oidc_client_id"),
    ("oidc_client_id", "oidc_issuer"),
    ("smtp_url", "mail_from"),
)


def is_program(model: str) -> bool:
    return model.partition(":")[0] in PROGRAM_PREFIXES


class Price(BaseModel, extra="forbid"):
    """US dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    # Without these, cached tokens cost as much as any input.
    cache_read: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    cache_write: float | None = Field(default=None, ge=0, allow_inf_nan=False)


class Endpoint(BaseModel, extra="forbid"):
    url: str
    key: SecretStr | None = None
    free: bool = False
    price: Price | None = None

    @model_validator(mode="after")
    def _free_or_priced(self) -> Self:
        if self.free and self.price:
            raise ValueError("an endpoint cannot be both free and priced")
        return self


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="UNSWAYED_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("unswayed"))
    database_url: SecretStr | None = None
    config: Path = Field(
        default_factory=lambda: platformdirs.user_config_path("unswayed") / "config.toml"
    )
    chosen_models: Annotated[list[str], NoDecode] = Field([], alias="UNSWAYED_MODEL")
    fast_model: str | None = None
    model_timeout: float | None = Field(default=None, gt=0)
    model_concurrency: int | None = Field(default=None, ge=1)
    serve_programs: bool = False
    defaults: Path | None = None
    public_url: str | None = None
    webhook_hosts: Annotated[list[str], NoDecode] = []
    endpoints: dict[str, Endpoint] = {}
    url: str | None = None
    key: SecretStr | None = None
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    smtp_url: SecretStr | None = None
    mail_from: str | None = None
    log_format: Literal["text", "json"] = "text"

    @field_validator("home", "defaults", "config")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("chosen_models", "webhook_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, given: str | list[str]) -> list[str]:
        listed = given.split(",") if isinstance(given, str) else given
        return [item.strip() for item in listed if item.strip()]

    @field_validator("chosen_models")
    @classmethod
    def _panel_sized(cls, models: list[str]) -> list[str]:
        return panel_sized(models)

    @field_validator("webhook_hosts")
    @classmethod
    def _lower_case(cls, hosts: list[str]) -> list[str]:
        return [host.lower() for host in hosts]

    @field_validator("endpoints")
    @classmethod
    def _own_names(cls, endpoints: dict[str, Endpoint]) -> dict[str, Endpoint]:
        for name in endpoints:
            if name.strip().lower() in (*PROVIDERS, *PROGRAM_PREFIXES):
                raise ValueError(f"{name!r} names a built-in provider. Give the entry another name")
        return endpoints

    @field_validator("public_url", "url", "oidc_issuer")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("it must start with http:// or https://")
        return url and url.rstrip("/")

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: SecretStr | None) -> SecretStr | None:
        with suppress(ValueError):
            parts = urlsplit(url.get_secret_value() if url else "")
            if not url or (
                parts.scheme in ("smtp", "smtps") and parts.hostname and parts.port != 0
            ):
                return url
        raise ValueError("write it as smtp://USER:PASSWORD@HOST:PORT, or with smtps://")

    @field_validator("mail_from")
    @classmethod
    def _sender(cls, sender: str | None) -> str | None:
        if sender and not ("@" in sender and sender.isprintable()):
            raise ValueError("write it as Unswayed <unswayed@example.com>")
        return sender

    @property
    def defaults_folder(self) -> Path:
        return self.defaults or self.home / "defaults"

    @cached_property
    def file(self) -> Config:
        return read(self.config)

    @property
    def models(self) -> list[str]:
        """Seats with no model of their own take these in turn."""
        return self.chosen_models or self.file.models or [EMBEDDED_MODEL]

    @property
    def model(self) -> str:
        return self.models[0]

    @property
    def judge(self) -> str:
        """The model for detection and other small judgements."""
        return self.fast_model or self.file.fast_model or self.model

    def with_panel(self, models: Sequence[str], judge: str | None = None) -> Self:
        """A copy with another default panel. With no `judge`, its first model judges."""
        panel = {"chosen_models": list(models), "fast_model": judge or models[0]}
        return self.model_copy(update=panel)

    def without_programs(self) -> Self:
        """A copy whose panel and judge are no coding agents, unless it has no other model."""
        others = [model for model in self.models if not is_program(model)]
        if not others or not any(map(is_program, [*self.models, self.judge])):
            return self
        return self.with_panel(others, None if is_program(self.judge) else self.judge)


def load(*, needs_file: bool = True) -> Settings:
    """Read the environment. An error names the variable, and never its value: it may be a key."""
    try:
        settings = Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        variable, *inside = map(str, fault["loc"])
        place = f" at {'.'.join(inside)}" if inside else ""
        variable = variable.upper().removeprefix("UNSWAYED_")
        raise Invalid(f"UNSWAYED_{variable} is not valid{place}: {cause}.") from None
    except SettingsError:
        raise Invalid('UNSWAYED_ENDPOINTS must be JSON such as {"lab": {"url": "…"}}.') from None
    for given, needed in _GO_TOGETHER:
        if getattr(settings, given) and not getattr(settings, needed):
            raise Invalid(f"UNSWAYED_{given.upper()} is set, so set UNSWAYED_{needed.upper()} too.")
    _ = settings.file  # A fault in it is told at the start, and not in the middle of a run.
    if needs_file and "config" in settings.model_fields_set and not settings.config.exists():
        raise Invalid(
            f"UNSWAYED_CONFIG names {settings.config}, which does not exist. "
            "Mend the path, or make the file with: unswayed setup"
        )
    return settings
