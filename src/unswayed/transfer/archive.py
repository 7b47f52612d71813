"""The export file: JSON lines. A header, one line for each row, and a checksum of all before it."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, TextIO

import sqlalchemy as sa
from pydantic import BaseModel, ValidationError
from pydantic_core import to_jsonable_python

from unswayed.errors import Invalid
from unswayed.orgs.resources import Org, OrgId

FORMAT, VERSION = "unswayed-export", 1
# Another file's first line may be as long as the file.
_LONGEST_HEADER = 1_000_000

Row = tuple[str, Mapping[str, Any]]


class ExportedOrg(Org):
    id: OrgId


class Header(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    release: str
    # Of the tables, which says what the rows hold.
    revision: str
    exported_at: datetime
    org: ExportedOrg


def write(file: TextIO, header: Header, rows: Iterable[Row]) -> int:
    """In ASCII, which no editor or mail program changes. Gives the number of rows."""
    checksum, count = hashlib.sha256(), 0

    def put(value: object) -> None:
        line = json.dumps(value, separators=(",", ":"), default=_as_json)
        checksum.update(line.encode())
        file.write(f"{line}\n")

    put(header)
    for table, row in rows:
        put({"table": table, "row": dict(row)})
        count += 1
    put({"rows": count, "sha256": checksum.hexdigest()})
    return count


def _as_json(value: object) -> Any:
    return to_jsonable_python(value, bytes_mode="base64")


class Reader:
    """The rows are known to be whole and true only once `rows` has run to its end."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._number, self._checksum = file, 0, hashlib.sha256()
        try:
            first = self._next(_LONGEST_HEADER)
        except json.JSONDecodeError as error:
            if FORMAT in error.doc:
                raise self.damaged("is not a whole header") from None
            first = None
        except RecursionError:
            first = None
        if not isinstance(first, dict) or first.get("format") != FORMAT:
            raise refusal("This file does not start as one from `unswayed export` does")
        if isinstance(version := first.get("version"), int) and version > VERSION:
            raise too_new(first.get("release"))
        try:
            self.header = Header(**first)
        except ValidationError:
            raise self.damaged("is not a whole header") from None

    def rows(self) -> Iterator[Row]:
        try:
            while True:
                so_far = self._checksum.hexdigest()
                match self._next():
                    case {"table": str(table), "row": dict(row)}:
                        yield table, row
                    case {"sha256": stated} if stated != so_far:
                        raise refusal("The file has changed since its export: its checksum differs")
                    case {"sha256": _} if self._next() is None:
                        return
                    case None:
                        raise refusal(f"The file is cut off after line {self._number}")
                    case _:
                        raise self.damaged("does not belong there")
        except json.JSONDecodeError:
            raise self.damaged("is not whole JSON") from None

    def damaged(self, how: str) -> Invalid:
        return refusal(f"The file is damaged or cut off: line {self._number} {how}")

    def _next(self, most: int = -1) -> Any:
        try:
            while line := self._file.readline(most):
                self._number += 1
                if line := line.strip():
                    self._checksum.update(line.encode())
                    return json.loads(line)
        except UnicodeDecodeError:
            raise refusal(
                "The file is not UTF-8 text. It is packed, damaged, or saved in another encoding"
            ) from None
        return None


def stored(table: sa.Table, row: Mapping[str, Any]) -> dict[str, Any]:
    """A row of the file, as a table without our own column types takes it."""
    if row.keys() != set(table.c.keys()):
        raise ValueError("The columns differ.")
    moments = {
        name: datetime.fromisoformat(value).astimezone(UTC).replace(tzinfo=None)
        for name, value in row.items()
        if value is not None and isinstance(table.c[name].type, sa.DateTime)
    }
    binary = {
        name: base64.urlsafe_b64decode(value)
        for name, value in row.items()
        if isinstance(table.c[name].type, sa.LargeBinary)
    }
    return {**row, **moments, **binary}


def refusal(cause: str) -> Invalid:
    return Invalid(f"{cause}. Nothing was imported. Use the file as exported, or export it again.")


def too_new(release: object) -> Invalid:
    return Invalid(
        f"This file is from a newer release of Unswayed ({release}). Nothing was imported. "
        "Upgrade Unswayed first."
    )
