from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from unswayed.config import MAX_PANEL
from unswayed.text.fields import Body, Dollars, Id, ModelName, Name

Kind = Literal["person", "external", "model"]
Role = Literal["admin", "member", "viewer"]

# The ids of the agents that need no key: the holder of the data folder, and an MCP client there.
OWNER, MCP_AGENT = "owner", "mcp"

# An id names a folder, and a schema whose name has room for 63 bytes.
OrgId = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,58}$")]


class Org(BaseModel):
    id: str
    allowed_models: list[str] | None
    default_models: list[str] | None = Field(default=None, description="Null is the server's.")
    monthly_budget: float | None
    created_at: datetime


class OrgWithSpend(Org):
    spend: float = Field(description="US dollars in this calendar month, UTC.")


class OrgChange(Body):
    """Null lifts a limit, or goes back to the server's default panel."""

    allowed_models: Annotated[list[ModelName], Field(max_length=200)] | None = None
    default_models: Annotated[list[ModelName], Field(max_length=MAX_PANEL)] | None = None
    monthly_budget: Dollars | None = None


class NewOrg(OrgChange):
    id: OrgId


class Agent(BaseModel):
    id: str
    name: str
    kind: Kind
    role: Role
    active: bool
    instance_admin: bool
    persona: str | None
    model: str | None
    created_at: datetime


class AgentWithKey(Agent):
    key: str | None = Field(description="Shown this once. A model seat has none.")


class NewAgent(Body):
    name: Name
    kind: Kind
    role: Role = "member"
    persona: Id | None = None
    model: ModelName | None = None
    instance_admin: bool = False


class AgentChange(Body):
    role: Role | None = None
    active: bool | None = None


class Invitation(BaseModel):
    url: str
    expires_at: datetime
