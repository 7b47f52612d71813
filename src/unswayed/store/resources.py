from datetime import datetime
from typing import Any

from pydantic import BaseModel


class Event(BaseModel):
    """Something that happened. It holds only what all who see its subject may read."""

    id: int
    name: str
    subject: str
    at: datetime
    data: dict[str, Any]
