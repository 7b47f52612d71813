"""The user's TOML file, which `UNSWAYED_CONFIG` names."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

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


class Config(Table):
    models: Annotated[list[_Model], AfterValidator(panel_sized)] = []
    fast_model: _Model | None = None
    profiles: dict[_Model, ProfileOverride] = {}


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
    except ValidationError as error:
        fault = error.errors()[0]
        cause = _PLAINER.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        steps = [step for step in fault["loc"] if step != "[key]"]
        if isinstance(unknown := fault.get("ctx", {}).get("error"), _UnknownKey):
            steps.append(unknown.key)
        place = "".join(f", entry {s + 1}" if isinstance(s, int) else f".{s}" for s in steps)
        where = f"{name}, {place[1:]}" if place else name
        raise Invalid(f"In {where}: {cause}{'' if cause.endswith('?') else '.'}") from None
