from collections.abc import Sequence
from typing import Any, Literal

from unswayed.catalog.resources import (
    Entry,
    ListedPersona,
    Pack,
    Persona,
    PersonaChoice,
    Strategy,
    Version,
)
from unswayed.client.calls import AsyncCalls, given, route

Plural = Literal["strategies", "personas", "packs"]

_STRATEGIES, _PERSONAS, _PACKS = (
    f"/api/config/{kind}" for kind in ("strategies", "personas", "packs")
)


class AsyncCatalog(AsyncCalls):
    """An update changes the fields that it names, and is refused if its `etag` is stale."""

    async def list_strategies(self, limit: int | None = None) -> list[Entry]:
        return await self._many(Entry, _STRATEGIES, limit)

    async def list_personas(self, limit: int | None = None) -> list[ListedPersona]:
        return await self._many(ListedPersona, _PERSONAS, limit)

    async def list_packs(self, limit: int | None = None) -> list[Pack]:
        return await self._many(Pack, _PACKS, limit)

    async def get_strategy(self, id: str) -> Strategy:
        return await self._one(Strategy, "GET", route(_STRATEGIES + "/{}", id))

    async def get_persona(self, id: str) -> Persona:
        return await self._one(Persona, "GET", route(_PERSONAS + "/{}", id))

    async def get_pack(self, id: str) -> Pack:
        return await self._one(Pack, "GET", route(_PACKS + "/{}", id))

    async def create_strategy(
        self,
        display_name: str,
        prompt_content: str,
        *,
        id: str | None = None,
        description: str | None = None,
    ) -> Strategy:
        body = given(id=id, display_name=display_name, description=description)
        return await self._one(
            Strategy, "POST", _STRATEGIES, body | {"prompt_content": prompt_content}
        )

    async def create_persona(
        self,
        display_name: str,
        prompt_content: str,
        *,
        id: str | None = None,
        description: str | None = None,
        model: str | None = None,
    ) -> Persona:
        body = given(id=id, display_name=display_name, description=description, model=model)
        return await self._one(
            Persona, "POST", _PERSONAS, body | {"prompt_content": prompt_content}
        )

    async def create_pack(
        self,
        display_name: str,
        personas: Sequence[PersonaChoice | dict[str, str]],
        *,
        id: str | None = None,
        description: str | None = None,
        strategy: str | None = None,
        chair: str | None = None,
    ) -> Pack:
        body = given(id=id, display_name=display_name, description=description)
        body |= given(personas=personas, strategy=strategy, chair=chair)
        return await self._one(Pack, "POST", _PACKS, body)

    async def update_strategy(
        self, /, id: str, *, etag: str | None = None, **fields: Any
    ) -> Strategy:
        path = route(_STRATEGIES + "/{}", id)
        return await self._one(Strategy, "PUT", path, fields, headers=_if_match(etag))

    async def update_persona(
        self, /, id: str, *, etag: str | None = None, **fields: Any
    ) -> Persona:
        path = route(_PERSONAS + "/{}", id)
        return await self._one(Persona, "PUT", path, fields, headers=_if_match(etag))

    async def update_pack(self, /, id: str, *, etag: str | None = None, **fields: Any) -> Pack:
        path = route(_PACKS + "/{}", id)
        return await self._one(Pack, "PUT", path, fields, headers=_if_match(etag))

    async def list_versions(self, kind: Plural, id: str) -> list[Version]:
        return await self._many(Version, route("/api/config/{}/{}/versions", kind, id))

    async def restore(self, kind: Plural, id: str, version: int) -> Entry:
        """Save that version's content as a new one."""
        path = route("/api/config/{}/{}/versions/{}/restore", kind, id, str(version))
        return await self._one(Entry, "POST", path)

    async def delete_strategy(self, id: str) -> None:
        await self._send("DELETE", route(_STRATEGIES + "/{}", id))

    async def delete_persona(self, id: str) -> None:
        await self._send("DELETE", route(_PERSONAS + "/{}", id))

    async def delete_pack(self, id: str) -> None:
        await self._send("DELETE", route(_PACKS + "/{}", id))


def _if_match(etag: str | None) -> dict[str, str]:
    return {} if etag is None else {"If-Match": etag}
