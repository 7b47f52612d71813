"""The user's TOML file, which `UNSWAYED_CONFIG` names."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from unswayed.errors import Invalid

Size = Literal["small", "capable"]


class ProfileOverride(BaseModel, extra="forbid", strict=True):
    size: Size | None = None
    window: int | None = Field(default=None, ge=512)
    tools: bool | None = None
    structured_output: bool | None = None


def _whole_name(model: str) -> str:
    """A profile under any other name would fit no model, and be ignored."""
    if not re.fullmatch(r"[^\s:]+:\S(.*\S)?", model):
        raise ValueError('Name the model with its provider, as in [profiles."ollama:llama3.2"]')
    return model


class Config(BaseModel, extra="forbid"):
    models: list[str] = []
    fast_model: str | None = None
    profiles: dict[Annotated[str, AfterValidator(_whole_name)], ProfileOverride] = {}


def read(path: Path) -> Config:
    """An error names the entry, and never its value: it may be a key."""
    try:
        return Config.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return Config()
    except OSError as error:
        raise Invalid(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Invalid(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            cause = (
                "There is no such setting. A model's name needs quotes, and keys go in variables"
            )
        place = ".".join(map(str, fault["loc"])).removesuffix(".[key]")
        raise Invalid(f"In {path}, {place}: {cause}.") from None
