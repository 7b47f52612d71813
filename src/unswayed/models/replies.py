"""From what a model wrote to what it meant, with no guessing."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from unswayed.models.thinking import without_thinking

T = TypeVar("T", bound=BaseModel)
Schema = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_OPENING = re.compile(r'\{\s*["}]')
_BLANK_TO_FILL = re.compile(r"\s*(?:\.{3}|…|<[^<>]*>|string)\s*")
# Not strict: small models write real line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


class Unusable(ValueError):
    """Its text says what is wrong with a reply, in words for the model and for a user."""


def clean(text: str) -> str:
    """Without what a database or a terminal would refuse: U+0000 and lone surrogates."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "")


def prose(text: str) -> str:
    if answer := without_thinking(clean(text)):
        return answer
    raise Unusable("The reply holds no answer.")


def parse(text: str, shape: type[T]) -> T:
    """The reply as it stands, or else the one answer in it, once the thinking is gone."""
    try:
        whole = _DECODER.decode(clean(text))
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, dict):
        return _validated(whole, shape)

    found = list(_objects(prose(text)))
    fields = {field.alias or name for name, field in shape.model_fields.items()}
    attempts = [value for value in found if fields & value.keys() and not _is_template(value)]
    if not attempts:
        raise Unusable(f"The reply must be one JSON object with {', '.join(sorted(fields))}.")
    answer = _validated(attempts[-1], shape)
    if any(_is_another(answer, earlier) for earlier in attempts[:-1]):
        raise Unusable("The reply holds several different answers. Give one JSON object only.")
    return answer


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects. If the last is broken, an earlier one must not stand for it."""
    end, broken = 0, False
    while opening := _OPENING.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            end, broken = max(error.pos, opening.end()), True
        except (ValueError, RecursionError):
            end, broken = len(text), True
        else:
            broken = False
            yield value
    if broken:
        raise Unusable("The reply's JSON is broken or unfinished. Give one whole JSON object.")


def _is_template(value: dict[str, Any]) -> bool:
    return any(isinstance(text, str) and _BLANK_TO_FILL.fullmatch(text) for text in value.values())


def _is_another(answer: BaseModel, value: dict[str, Any]) -> bool:
    try:
        return _validated(value, type(answer)) != answer
    except Unusable:
        return False


def _validated(value: dict[str, Any], shape: type[T]) -> T:
    try:
        value = cleaned(value)
        try:
            return shape.model_validate(value)
        except ValidationError:
            schema = shape.model_json_schema()
            return shape.model_validate(_mended(value, schema, schema.get("$defs", {})))
    except ValidationError as error:
        faults = " ".join(_fault(details) for details in error.errors()[:5])
        raise Unusable(f"The reply does not fit. {faults}") from None
    except RecursionError:
        raise Unusable("The reply's JSON is nested too deeply.") from None


def cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [cleaned(item) for item in value]
    if isinstance(value, float) and value - value != 0:
        return None  # NaN and Infinity are not JSON, and could not be stored as JSON.
    return clean(value) if isinstance(value, str) else value


def _mended(value: Any, schema: Schema, definitions: Schema) -> Any:
    """Undo what providers do to a right answer: JSON sent as a string, a choice in another case."""
    options = _options(schema, definitions)
    types = {option.get("type") for option in options}
    if isinstance(value, str) and types & {"array", "object"} and "string" not in types:
        value = _unpacked(value)
    for option in options:
        if isinstance(value, dict):
            fields, rest = option.get("properties", {}), option.get("additionalProperties")
            value = {
                key: _mended(item, part, definitions)
                if isinstance(part := fields.get(key, rest), dict)
                else item
                for key, item in value.items()
            }
        elif isinstance(value, list):
            value = [_mended(item, option.get("items", {}), definitions) for item in value]
        elif isinstance(value, str):
            choices = option.get("enum", [option["const"]] if "const" in option else [])
            alike = [one for one in choices if str(one).casefold() == value.strip().casefold()]
            value = alike[0] if len(alike) == 1 else value
    return value


def _options(schema: Schema, definitions: Schema) -> list[Schema]:
    """The schemas that a value may follow."""
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if union := schema.get("anyOf") or schema.get("oneOf"):
        return [option for member in union for option in _options(member, definitions)]
    return [schema]


def _unpacked(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except ValueError:
        return text
    return cleaned(value) if isinstance(value, list | dict) else text


def _fault(details: ErrorDetails) -> str:
    place = ".".join(str(step) for step in details["loc"])
    cause = details["msg"].removeprefix("Value error, ").rstrip(".")
    return f"{place}: {cause}." if place else f"{cause}."
