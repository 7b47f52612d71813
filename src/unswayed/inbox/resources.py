from datetime import datetime
from typing import Literal

from pydantic import BaseModel


class StoppedRun(BaseModel):
    """A council or a debate that failed, reached a cap or was interrupted, and can be retried."""

    id: str
    kind: Literal["council", "debate"]
    title: str
    error: str | None
    created_at: datetime
