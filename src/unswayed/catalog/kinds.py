"""All that differs between strategies, personas and packs."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from unswayed.catalog import tables
from unswayed.catalog.resources import (
    Draft,
    Entry,
    NewPack,
    NewPersona,
    NewStrategy,
    Pack,
    Persona,
    Strategy,
)

D = TypeVar("D", bound=Draft)
E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Kind(Generic[D, E]):
    noun: str
    draft: type[D]
    resource: type[E]
    table: sa.Table
    folder: str
    suffixes: tuple[str, ...]


STRATEGIES = Kind(
    "strategy", NewStrategy, Strategy, tables.consensus_strategies, "consensus", (".md",)
)
PERSONAS = Kind("persona", NewPersona, Persona, tables.personas, "personas", (".md",))
PACKS = Kind("pack", NewPack, Pack, tables.packs, "packs", (".yaml", ".yml"))
KINDS: tuple[Kind[Any, Any], ...] = (STRATEGIES, PERSONAS, PACKS)


@dataclass(frozen=True)
class Stored(Generic[D]):
    """An entry as its file or its row has it. Only a row has times."""

    id: str
    content: D
    is_overlaid: bool = False
    created_at: datetime | None = None
    updated_at: datetime | None = None

    @property
    def is_system(self) -> bool:
        return self.created_at is None
