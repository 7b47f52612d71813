"""The user's TOML file, which `UNSWAYED_CONFIG` names."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from unswayed.errors import Invalid

Size = Literal["small", "capable"]


class ProfileOverride(BaseModel, extra="forbid", strict=True):
    size: Size | None = None
    window: int | None = Field(default=None, ge=512)
    tools: bool | None = None
    structured_output: bool | None = None


class Config(BaseModel, extra="forbid"):
    models: list[str] = []
    fast_model: str | None = None
    profiles: dict[str, ProfileOverride] = {}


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
        cause = fault["msg"]
        if fault["type"] == "extra_forbidden":
            cause = (
                "There is no such setting. A model's name needs quotes, and keys go in variables"
            )
        raise Invalid(f"In {path}, {'.'.join(map(str, fault['loc']))}: {cause}.") from None
