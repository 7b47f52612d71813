"""The kinds of text that a request may hold, and their limits."""

import re
from email.errors import MessageError
from email.headerregistry import Address
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from unswayed.errors import Invalid

MAX_DOCUMENT = 200_000
MAX_NOTE = 20_000
# Each list has a limit of its own too. These bound what is read before that one is checked.
MAX_ITEMS, MAX_KEYS = 10_000, 100

_LENGTHS = {
    "too_short": "Give at least {min_length}; got {actual_length}",
    "too_long": "Give at most {max_length}; got {actual_length}",
    "string_too_long": "Write at most {max_length:,} characters",
}

# PostgreSQL cannot store the first, and UTF-8 cannot encode the others.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Any) -> Any:
    """Refuses what is not text, and too many items, before any is validated: each wrong one
    would cost an error of its own."""
    found = [value]
    for item in found:
        if isinstance(item, str) and (odd := _UNSTORABLE.search(item)):
            raise ValueError(f"It holds U+{ord(odd[0]):04X}, which is not text. Remove it.")
        if isinstance(item, dict):
            found += [*_few_keys(item), *item.values()]
        elif isinstance(item, list):
            found += item
        if len(found) > MAX_ITEMS:
            raise ValueError(f"It holds more than {MAX_ITEMS:,} items in all. Send fewer.")
    return value


def _few_keys(value: Any) -> Any:
    if isinstance(value, dict) and len(value) > MAX_KEYS:
        raise ValueError(f"An object may have at most {MAX_KEYS} keys; got {len(value):,}.")
    return value


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("It is empty. Write something.")
    return text


def _address(text: str) -> str:
    try:
        return Address(addr_spec=text.strip()).addr_spec.lower()
    except (ValueError, IndexError, MessageError):
        raise ValueError("Write one mail address, such as name@example.com.") from None


def _one_line(text: str) -> str:
    return " ".join(_filled(text).split())


Filled = AfterValidator(_filled)
Name = Annotated[str, Field(max_length=100), AfterValidator(_one_line)]
Title = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
Note = Annotated[str, Field(max_length=MAX_NOTE), Filled]
Document = Annotated[str, Field(max_length=MAX_DOCUMENT), Filled]
Id = Annotated[str, Field(max_length=100)]
ModelName = Annotated[str, Field(max_length=1000), Filled]
Email = Annotated[str, Field(max_length=254), AfterValidator(_address)]
Dollars = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]


class Body(BaseModel):
    """What a caller sends. A misspelt field is refused, so that it is never silently ignored."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, fields: Any) -> Any:
        return _few_keys(fields)

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        return storable(value)


def refusal(error: ValidationError | list[Any]) -> Invalid:
    """Pydantic's faults as one message that names each field, and never repeats its value."""
    faults = error.errors() if isinstance(error, ValidationError) else error
    fields, causes = [], []
    for fault in faults[:5]:
        # The parts with brackets or capitals name the branches of a union.
        parts = [str(part) for part in fault["loc"] if not re.search(r"\[|^[A-Z]", str(part))]
        field = ".".join(parts).encode(errors="replace").decode()[:200]
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if fault["type"] == "extra_forbidden":
            cause = "There is no such field"
        elif fault["type"] in _LENGTHS:
            cause = _LENGTHS[fault["type"]].format(**fault["ctx"])
        fields.append(field)
        causes.append(f"{field}: {cause}." if field else f"{cause}.")
    return Invalid(" ".join(dict.fromkeys(causes)), field=fields[0] or None)
