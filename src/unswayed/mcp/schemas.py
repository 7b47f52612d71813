"""A tool's JSON Schema, in the plain form that every client's model takes."""

from typing import Any

# Each would take room in every agent's context, and a refusal tells the rare one who needs it.
_UNSAID = {"title", "maxLength", "additionalProperties"}


def written_out(schema: dict[str, Any], *, is_output: bool = False) -> dict[str, Any]:
    """With no `$ref` or `oneOf`. An argument is never offered as null: it can be left out."""
    unsaid = _UNSAID | {"required"} if is_output else _UNSAID

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        node = {key: one for key, one in node.items() if key not in unsaid and one is not None}
        if ref := node.pop("$ref", None):
            return plain(schema["$defs"][ref.rpartition("/")[2]] | node)
        if choices := node.pop("anyOf", None) or node.pop("oneOf", None):
            choices = [plain(one) for one in choices if is_output or one != {"type": "null"}]
            return (choices[0] if len(choices) == 1 else {"anyOf": choices}) | node
        if "items" in node:
            node["items"] = plain(node["items"])
        if "properties" in node:
            node["properties"] = {name: plain(one) for name, one in node["properties"].items()}
        return node

    return plain({key: value for key, value in schema.items() if key != "$defs"})
