"""The user's TOML file, which `UNSWAYED_CONFIG` names."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator

from unswayed.errors import Invalid

Size = Literal["small", "capable"]
# A debate has no more seats than this, and each model of a default panel gets one.
MAX_PANEL = 8

_PLAINER = {
    "list_type": 'Write a list, such as ["one", "two"]',
    "dict_type": "Write a table, under a [heading] of its own",
    "model_type": "Write a table, under a [heading] of its own",
}


class Table(BaseModel, extra="forbid"):
    """A table of a settings file. A misspelt key is refused, and the nearest right one named."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise _UnknownKey(key, _advice(key, given[key], list(cls.model_fields)))
        return given


class _UnknownKey(ValueError):
    def __init__(self, key: str, advice: str) -> None:
        super().__init__(f"There is no such setting. {advice}")
        self.key = key


def _advice(key: str, value: object, known: list[str]) -> str:
    if key in Config.model_fields and key not in known and not isinstance(value, dict):
        return "It belongs in the user's file, above the first [heading]"
    if nearest := difflib.get_close_matches(key.lower(), known, 1):
        return f"Did you mean {nearest[0]}?"
    if re.search("key|secret|password", key, re.IGNORECASE):
        return "Keys go in variables, and never in this file"
    quotes = ". A name that holds a dot needs quotes" if isinstance(value, dict) else ""
    return f"Use one of: {', '.join(known)}{quotes}"


class ProfileOverride(Table, strict=True):
    size: Size | None = None
    window: int | None = Field(default=None, ge=512)
    tools: bool | None = None
    structured_output: bool | None = None


def _whole_name(model: str) -> str:
    if not re.fullmatch(r"[^\s:]+:\S(.*\S)?", model):
        raise ValueError('Name the model with its provider, as in "ollama:llama3.2"')
    if re.search(r",\s*[\w-]+:", model):
        raise ValueError("Put each model in quotes of its own")
    return model


def panel_sized(models: list[str]) -> list[str]:
    if len(models) > MAX_PANEL:
        raise ValueError(f"A default panel has at most {MAX_PANEL} models; got {len(models)}")
    return models


_Model = Annotated[str, AfterValidator(_whole_name)]


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("Give the name of a variable, such as WIKI_TOKEN, and never its value")
    return name


def _server_name(name: str) -> str:
    """It begins the names of its tools, which must differ from `read_file` and `list_files`."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,23}", name) or name in ("read", "list"):
        raise ValueError("Name it with up to 24 letters, digits, - or _, and not read or list")
    return name


Variable = Annotated[str, AfterValidator(_variable)]


class ToolServer(Table, strict=True):
    """An MCP server, and those of its tools that seats are offered."""

    offer: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1, max_length=32)
    command: list[str] | None = Field(default=None, min_length=1)
    # The variables that the command gets, besides the few that any program needs.
    env: list[Variable] = []
    url: str | None = None
    # The variable whose value the URL gets as a bearer token.
    key_variable: Variable | None = None
    timeout: float = Field(default=60, gt=0, le=3600)

    @model_validator(mode="after")
    def _one_way_to_reach_it(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("Give either command or url")
        if self.env if self.url else self.key_variable:
            raise ValueError("env goes with command, and key_variable with url")
        if self.url is not None and not re.fullmatch(r"https?://[^\s/@]+(/\S*)?", self.url):
            raise ValueError("The url must start with http:// or https://, and hold no login")
        return self


class Config(Table):
    models: Annotated[list[_Model], AfterValidator(panel_sized)] = []
    fast_model: _Model | None = None
    profiles: dict[_Model, ProfileOverride] = {}
    tools: dict[Annotated[str, AfterValidator(_server_name)], ToolServer] = {}

    @property
    def offered_tools(self) -> dict[str, tuple[str, str]]:
        """Each server and tool, by a name that every provider takes."""
        return {
            re.sub(r"[^A-Za-z0-9_-]", "_", f"{name}_{tool}")[:64]: (name, tool)
            for name, server in self.tools.items()
            for tool in server.offer
        }

    @model_validator(mode="after")
    def _tools_differ(self) -> Self:
        if len(self.offered_tools) < sum(len(set(server.offer)) for server in self.tools.values()):
            raise ValueError("Two tools would be offered under one name. Rename a [tools] entry")
        return self


T = TypeVar("T", bound=Table)


def read(path: Path) -> Config:
    """An absent file holds no settings."""
    try:
        return parse(str(path), path.read_bytes(), Config)
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None


def parse(name: str, data: bytes, shape: type[T]) -> T:
    """An error names the entry, and never its value: it may be a key."""
    try:
        return shape.model_validate(tomllib.loads(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise Invalid(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"{name} is not valid TOML: {error}.") from None
    except RecursionError:
        raise Invalid(f"{name} nests too deeply to be a settings file.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = _PLAINER.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        steps = [step for step in fault["loc"] if step != "[key]"]
        if isinstance(unknown := fault.get("ctx", {}).get("error"), _UnknownKey):
            steps.append(unknown.key)
        place = "".join(f", entry {s + 1}" if isinstance(s, int) else f".{s}" for s in steps)
        where = f"{name}, {place[1:]}" if place else name
        raise Invalid(f"In {where}: {cause}{'' if cause.endswith('?') else '.'}") from None
