import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from unswayed.config import MAX_PANEL
from unswayed.text.fields import Body, Dollars, Email, Id, ModelName, Name, Title

Kind = Literal["person", "external", "model"]
Role = Literal["admin", "member", "viewer"]
MailKind = Literal["invitation", "waiting", "reminder", "result"]

# The ids of the agents that need no key: the holder of the data folder, and an MCP client there.
OWNER, MCP_AGENT = "owner", "mcp"

# An id names a folder, and a schema whose name has room for 63 bytes.
_ORG_ID = r"[a-z0-9][a-z0-9_-]{0,58}"


def _org_id(id: str) -> str:
    if not re.fullmatch(_ORG_ID, id):
        raise ValueError("Use up to 59 lower-case letters, digits, - and _, as in legal-team.")
    return id


OrgId = Annotated[
    str, AfterValidator(_org_id), Field(json_schema_extra={"pattern": f"^{_ORG_ID}$"})
]


class SignOnRule(Body):
    """Who joins through single sign-on. With a domain and a group, it takes both."""

    domain: Name | None = None
    group: Title | None = None
    role: Role = "member"

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        self.domain = self.domain and self.domain.lower().removeprefix("@")
        if self.domain is not None and not re.fullmatch(r"[\w-]+(\.[\w-]+)*", self.domain):
            raise ValueError("Write one whole domain, such as example.com.")
        if not (self.domain or self.group):
            raise ValueError("A rule needs a domain or a group.")
        return self


class Org(BaseModel):
    id: str
    allowed_models: list[str] | None
    default_models: list[str] | None = Field(default=None, description="Null is the server's.")
    monthly_budget: float | None
    sign_on: list[SignOnRule] | None = None
    created_at: datetime


class OrgWithSpend(Org):
    spend: float = Field(description="US dollars in this calendar month, UTC.")


class OrgChange(Body):
    """Null lifts a limit, or goes back to the server's default panel."""

    allowed_models: Annotated[list[ModelName], Field(max_length=200)] | None = None
    default_models: Annotated[list[ModelName], Field(max_length=MAX_PANEL)] | None = None
    monthly_budget: Dollars | None = None
    sign_on: Annotated[list[SignOnRule], Field(max_length=100)] | None = None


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
    email: str | None = None
    muted: list[MailKind] = Field(default=[], description="The kinds of mail that it turned off.")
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
    email: Email | None = Field(default=None, description="A person's, for mail and sign-on.")


class AgentChange(Body):
    role: Role | None = None
    active: bool | None = None
    email: Email | None = Field(
        default=None, description="Null removes it, and unlinks single sign-on."
    )


class OwnChange(Body):
    muted: Annotated[list[MailKind], Field(max_length=20)]


class AuditEntry(BaseModel):
    id: str
    at: datetime
    by: str
    by_name: str
    action: str
    subject: str
    detail: str


class Invitation(BaseModel):
    url: str
    expires_at: datetime
