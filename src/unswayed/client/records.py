import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from unswayed.client.proposals import AsyncProposals
from unswayed.client.runs import Folder

if TYPE_CHECKING:
    from unswayed.repos.records import Written


class AsyncRecords(AsyncProposals):
    async def write_records(self, folder: Folder, project: str | None = None) -> "Written":
        """Write a page for each decision of one project, by default `default`, and an index."""
        from unswayed.repos import records

        resolved = await self.list_proposals(status="resolved", project=project or "default")
        decisions = [one for one in resolved if one.resolution != "withdrawn"]
        return await asyncio.to_thread(records.write, Path(folder), decisions)
