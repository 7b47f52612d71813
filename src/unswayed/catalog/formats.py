"""An entry as a file: YAML, or Markdown with front matter. A fault names its line."""

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from unswayed.catalog.resources import Draft
from unswayed.errors import Invalid
from unswayed.text import files
from unswayed.text.fields import MAX_DOCUMENT, refusal

D = TypeVar("D", bound=Draft)
Place = tuple[str | int, ...]

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|\Z)", re.DOTALL)
# Where YAML needs a space. It comes with text that is copied from a web page, and looks the same.
_NO_BREAK_SPACE = re.compile(r"^ *(?:- *)?(?:[a-z_]+:)?\xa0", re.MULTILINE)
_CUT_AT_A_NUMBER = re.compile(r" #\d")  # As in: brief: Weigh risk #2 first.
_BRANCHES = ("Id", "InlinePersona", "PersonaOnModel")
_UNCLOSED = re.compile(r"\s*---[ \t]*\n\s*\w+:")


def parse(name: str, data: bytes, draft: type[D]) -> D:
    text, body = files.decode(name, data), {}
    if name.lower().endswith(".md") and "prompt_content" in draft.model_fields:
        found = _FRONT_MATTER.match(text)
        if not found and _UNCLOSED.match(text):
            raise Invalid(f"{name}, line 1: The front matter never ends. Close it with ---.")
        body = {"prompt_content": text[found.end() :] if found else text}
        text = found[1] if found else ""
    lines: dict[Place, int] = {}
    fields = _fields(name, text, lines)
    if not fields and not body.get("prompt_content", "").strip():
        wanted = "its text" if body else "its personas, such as `personas: [sceptic, tester]`"
        raise Invalid(f"{name} is empty. Write {wanted}.")
    if "name" not in fields and not fields.get("display_name"):
        fields["display_name"] = re.sub("[_-]+", " ", PurePath(name).stem).title()[:100]
    try:
        return draft.model_validate(fields | body)
    except ValidationError as error:
        # A misspelt field explains a missing one, so it is told first.
        fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")
        place = tuple(step for step in fault["loc"] if step not in _BRANCHES)
        while place and place not in lines:
            place = place[:-1]
        where = f"{name}, line {lines[place]}" if place else name
        raise Invalid(f"{where}: {refusal([fault]).detail}") from None


def comments(name: str, data: bytes) -> list[str]:
    """The YAML comments of a file that parses: what stands between its tokens."""
    text = files.decode(name, data)
    if name.lower().endswith(".md"):
        text = found[1] if (found := _FRONT_MATTER.match(text)) else ""
    kept, end = [], 0
    for token in yaml.scan(text, yaml.SafeLoader):
        kept += re.findall("#.*", text[end : token.start_mark.index])
        end = max(end, token.end_mark.index)
    return kept


def dump(content: Draft, comments: Sequence[str] = ()) -> bytes:
    fields = content.model_dump(exclude={"id"}, exclude_none=True)
    body = fields.pop("prompt_content", None)
    head = "".join(f"{comment}\n" for comment in comments)
    head += yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100)
    return (head if body is None else f"---\n{head}---\n{body}").encode()


def _fields(name: str, text: str, lines: dict[Place, int]) -> dict[str, Any]:
    if len(text) > MAX_DOCUMENT:
        raise Invalid(f"{name} has more than {MAX_DOCUMENT:,} characters of YAML. Shorten it.")
    if found := _NO_BREAK_SPACE.search(text):
        line = text.count("\n", 0, found.end()) + 1
        raise Invalid(f"{name}, line {line}: There is a no-break space. Type a plain one.")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        fields = root and _value(root, (), lines, set())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        if mark is None or mark.index >= len(text.rstrip()) or "simple key" in str(error.context):
            mark = error.context_mark or mark
        line = mark.line + 1 if mark else 1
        raise Invalid(f"{name}, line {line}: {_explained(error.problem or '')}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Invalid(f"{name}, line {line}: There is a control character. Remove it.") from None
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply.") from None
    if not isinstance(fields, dict | None):
        raise Invalid(f"{name}, line 1: Write fields, such as `display_name: Legal Review`.")
    return fields or {}


def _value(node: yaml.Node, place: Place, lines: dict[Place, int], seen: set[yaml.Node]) -> Any:
    """Every value is text, so that a persona can be named No or 1984."""
    lines.setdefault(place, node.start_mark.line + 1)
    if isinstance(node, yaml.ScalarNode):
        end = node.end_mark
        if not node.style and _CUT_AT_A_NUMBER.match(end.buffer or "", end.pointer):
            raise _fault(node, "a # after a space starts a comment. Put the text in quotes")
        return None if node.tag.endswith(":null") and place[-1:] != ("name",) else node.value
    if node in seen:
        raise _fault(node, "an alias may repeat a text, but not a list or fields. Write them out")
    seen.add(node)
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, (*place, n), lines, seen) for n, item in enumerate(node.value)]
    fields = {}
    for key, item in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise _fault(key, "put a text that begins with { or [ in quotes")
        if key.value in fields:
            raise _fault(key, f"`{key.value}` is given twice. Keep one, or begin a persona with -")
        lines[(*place, key.value)] = key.start_mark.line + 1
        fields[key.value] = _value(item, (*place, key.value), lines, seen)
    return fields


def _fault(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


def _explained(problem: str) -> str:
    if "'\\t'" in problem:
        return "YAML is indented with spaces. Replace the tab."
    if "mapping values" in problem:
        return "Put a text that holds a colon in quotes, and check the indentation."
    if "'`'" in problem:
        return "Remove the code fence, or put a text that begins with ` in quotes."
    if "another document" in problem:
        return "A file holds one pack. Remove the --- and what follows it."
    return f"{problem[:1].upper()}{problem[1:]}."
