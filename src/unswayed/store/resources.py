from datetime import datetime
from typing import Any

from pydantic import BaseModel


class Event(BaseModel):
    """Something that happened. It holds only what the whole organisation may see."""

    id: int
    name: str
    subject: str
    at: datetime
    data: dict[str, Any]
