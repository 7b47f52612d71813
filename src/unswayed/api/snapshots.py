import asyncio

from fastapi import APIRouter, Request

from unswayed.api.access import Me
from unswayed.runs import snapshots
from unswayed.snapshots.archive import MEDIA_TYPE
from unswayed.snapshots.resources import StoredSnapshot

router = APIRouter(prefix="/api/snapshots", tags=["files"])

_BODY = {"content": {MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}}}}


@router.post("", status_code=201, openapi_extra={"requestBody": _BODY})
async def upload_snapshot(me: Me, request: Request) -> StoredSnapshot:
    """A repository's files. Name its id as a council's or a proposal's `snapshot`."""
    # Read here, and not as a parameter, so that only a member can have a large body read.
    me.must_be_member("upload a snapshot")
    return await asyncio.to_thread(snapshots.upload, me, await request.body())


@router.get("/{id}")
def get_snapshot(me: Me, id: str) -> StoredSnapshot:
    """404 unless you may use it: you sent it, or it belongs to something that you see."""
    return snapshots.get(me, id)
