from typing import Annotated

from pydantic import BaseModel, Field

from unswayed.text.fields import Id

SnapshotId = Annotated[
    Id | None, Field(description="The snapshot of a repository that the models may read, by id.")
]


class StoredSnapshot(BaseModel):
    id: str = Field(description="A digest of its files, so the same files have the same id.")
    files: int
