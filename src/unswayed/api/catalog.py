"""The same routes for each kind of entry."""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Response

from unswayed.api.access import Me
from unswayed.api.lists import Pager
from unswayed.catalog import service
from unswayed.catalog.kinds import PACKS, PERSONAS, STRATEGIES, Kind
from unswayed.catalog.resources import (
    Change,
    Entry,
    ListedPersona,
    Pack,
    PackChange,
    PersonaChange,
    StrategyChange,
    Version,
)

router = APIRouter(prefix="/api/config", tags=["catalog"])

IfMatch = Annotated[str | None, Header(description="The ETag that GET gave.")]


def _tagged(response: Response, entry: Entry) -> Entry:
    response.headers["ETag"] = entry.etag
    return entry


def _add_routes(
    plural: str, kind: Kind[Any, Any], listed: type[Entry], change: type[Change]
) -> None:
    every, one, noun, whole = f"/{plural}", f"/{plural}/{{id}}", kind.noun, kind.resource

    @router.get(every, name=f"list_{plural}", response_model=list[listed])  # type: ignore[valid-type]
    def list_entries(me: Me, pager: Pager) -> Any:
        """System and custom entries, in the order of their ids."""
        return pager.items(service.listing(me, kind, pager.paging))

    @router.post(every, name=f"create_{noun}", response_model=whole, status_code=201)
    def create(me: Me, new: kind.draft, response: Response) -> Entry:  # type: ignore[name-defined]
        """Adds a custom entry, for this organisation only."""
        return _tagged(response, service.create(me, kind, new))

    @router.get(one, name=f"get_{noun}", response_model=whole)
    def get(me: Me, id: str, response: Response) -> Entry:
        return _tagged(response, service.get(me, kind, id))

    @router.put(one, name=f"update_{noun}", response_model=whole)
    def update(
        me: Me,
        id: str,
        body: change,  # type: ignore[valid-type]
        response: Response,
        if_match: IfMatch = None,
    ) -> Entry:
        """Admins change custom entries, and instance admins system ones, for everyone."""
        return _tagged(response, service.update(me, kind, id, body, if_match))

    @router.delete(one, name=f"delete_{noun}", status_code=204)
    def delete(me: Me, id: str, if_match: IfMatch = None) -> None:
        service.delete(me, kind, id, if_match)

    @router.get(f"{one}/versions", name=f"list_{noun}_versions")
    def list_versions(me: Me, id: str) -> list[Version]:
        """The newest first."""
        return service.list_versions(me, kind, id)

    @router.post(
        f"{one}/versions/{{version}}/restore", name=f"restore_{noun}", response_model=whole
    )
    def restore(
        me: Me, id: str, version: int, response: Response, if_match: IfMatch = None
    ) -> Entry:
        """Saves that version's content as a new one."""
        return _tagged(response, service.restore(me, kind, id, version, if_match))

    @router.post(f"{one}/reset", name=f"reset_{noun}", response_model=whole)
    def reset(me: Me, id: str, response: Response, if_match: IfMatch = None) -> Entry:
        """Returns a system entry to its packaged text."""
        return _tagged(response, service.reset(me, kind, id, if_match))


_add_routes("strategies", STRATEGIES, Entry, StrategyChange)
_add_routes("personas", PERSONAS, ListedPersona, PersonaChange)
_add_routes("packs", PACKS, Pack, PackChange)
