"""A tool's JSON Schema, in the plain form that every client's model takes."""

from typing import Any

# Each would take room in every agent's context, and a refusal tells the rare one who needs it.
_UNSAID = {"title", "maxLength", "additionalProperties"}


def without_empty(given: Any) -> Any:
    """An object without its empty fields, since some models fill in every one."""
    if isinstance(given, dict):
        return {name: value for name, value in given.items() if value != ""}
    return given


def written_out(schema: dict[str, Any]) -> dict[str, Any]:
    """With no `$ref` or `oneOf`. An argument is never offered as null: it can be left out."""

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        node = {key: one for key, one in node.items() if key not in _UNSAID and one is not None}
        if ref := node.pop("$ref", None):
            # A class's docstring is written for the code's reader. Its fields tell an agent enough.
            named = schema["$defs"][ref.rpartition("/")[2]] | {"description": None}
            return plain(named | node)
        if choices := node.pop("anyOf", None) or node.pop("oneOf", None):
            choices = [plain(one) for one in choices if one != {"type": "null"}]
            return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | node
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(one) for name, one in node["properties"].items()}
        return node

    return plain({key: value for key, value in schema.items() if key != "$defs"})
