"""Questions with known answers, from JSON Lines or CSV."""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from unswayed.errors import Invalid
from unswayed.text import files

SHIPPED = Path(__file__).with_name("questions.csv")


@dataclass(frozen=True)
class Question:
    text: str
    choices: dict[str, str]
    answer: str


class _Fault(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def load(path: Path) -> list[Question]:
    text = files.decode(str(path), files.read_bytes(path))
    rows = _json_rows(text) if text.lstrip().startswith(("{", "[")) else _csv_rows(text)
    try:
        questions = [_question(line, row) for line, row in rows]
    except _Fault as fault:
        raise Invalid(f"{path}, {fault}") from None
    if not questions:
        raise Invalid(f"{path} holds no questions.")
    return questions


def _json_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, written in enumerate(text.split("\n"), 1):
        if written.strip():
            try:
                row = json.loads(written)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise _Fault(line, "this is not one JSON object. Put each on a line of its own.")
            yield line, row


def _csv_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    # A spreadsheet's separator depends on its language, and the header shows which it was.
    named = next((line for line in text.split("\n") if "question" in line.casefold()), "")
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=named.count), strict=True)
    header: list[str] = []
    line = 1
    try:
        for cells in reader:
            if header and "".join(cells).strip():
                if "".join(cells[len(header) :]).strip():
                    raise _Fault(line, "it has more cells than the header. Quote the long ones.")
                yield line, dict(zip(header, cells, strict=False))
            elif "".join(cells).strip() and not cells[0].startswith("sep="):
                header = _header(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise _Fault(line, f"its quotes are broken ({error}).") from None


def _header(line: int, cells: list[str]) -> list[str]:
    names = [cell.strip().casefold() for cell in cells]
    while not names[-1]:
        names.pop()
    if not {"question", "answer"} <= set(names):
        raise _Fault(line, "the header must name question, answer, and the choices A, B and so on.")
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise _Fault(line, f"the header names {twice[0]} twice.")
    return names


def _question(line: int, row: dict[str, Any]) -> Question:
    row = {name.strip().casefold(): value for name, value in row.items()}
    text, answer, choices = _cell(row.get("question")), _cell(row.get("answer")), _choices(row)
    if not text:
        raise _Fault(line, "the question is missing.")
    if not 2 <= len(choices) <= 26:
        raise _Fault(line, "give from 2 to 26 choices, as A, B and so on, or as `choices`.")
    if not answer:
        raise _Fault(line, "the answer is missing.")
    meant = [letter for letter in choices if letter == answer.upper()] or [
        letter for letter, choice in choices.items() if choice.casefold() == answer.casefold()
    ]
    if len(meant) != 1:
        raise _Fault(line, f"the answer {answer!r} is not one of {', '.join(choices)}.")
    return Question(text, choices, meant[0])


def _choices(row: dict[str, Any]) -> dict[str, str]:
    listed = row.get("choices") or {name: row[name] for name in row if len(name) == 1}
    if isinstance(listed, str):
        listed = listed.split("|")
    if isinstance(listed, list):
        listed = dict(zip(ascii_uppercase + "!", listed, strict=False))
    if not isinstance(listed, dict):
        return {}
    lettered = sorted((name.strip().upper(), _cell(choice)) for name, choice in listed.items())
    return {letter: choice for letter, choice in lettered if choice}


def _cell(value: Any) -> str:
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
