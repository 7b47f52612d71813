from unswayed.client.calls import AsyncCalls, given, route
from unswayed.orgs.resources import (
    Agent,
    AgentWithKey,
    AuditEntry,
    Invitation,
    Kind,
    MailKind,
    OrgWithSpend,
    Role,
)


class AsyncOrgs(AsyncCalls):
    """An `agent` is a name or an id. `org` is for instance admins: others work in their own."""

    async def me(self) -> Agent:
        return await self._one(Agent, "GET", "/api/me")

    async def mute(self, *kinds: MailKind) -> Agent:
        """Turn these kinds of mail off for me, and the others on."""
        return await self._one(Agent, "PATCH", "/api/me", {"muted": kinds})

    async def audit_log(self, *, limit: int | None = None) -> list[AuditEntry]:
        return await self._many(AuditEntry, "/api/audit-log", limit)

    async def add_org(
        self,
        id: str,
        *,
        allowed_models: list[str] | None = None,
        default_models: list[str] | None = None,
        monthly_budget: float | None = None,
    ) -> OrgWithSpend:
        body = given(id=id, allowed_models=allowed_models, monthly_budget=monthly_budget)
        body |= given(default_models=default_models)
        return await self._one(OrgWithSpend, "POST", "/api/orgs", body)

    async def change_org(self, /, id: str, **limits: object) -> OrgWithSpend:
        """Sets `allowed_models`, `default_models`, `monthly_budget` or `sign_on`. None unsets."""
        return await self._one(OrgWithSpend, "PATCH", route("/api/orgs/{}", id), limits)

    async def list_agents(self, *, org: str | None = None) -> list[Agent]:
        return await self._many(Agent, "/api/agents", org=org)

    async def add_agent(
        self,
        name: str,
        kind: Kind,
        *,
        role: Role | None = None,
        persona: str | None = None,
        model: str | None = None,
        instance_admin: bool = False,
        email: str | None = None,
        org: str | None = None,
    ) -> AgentWithKey:
        body = given(name=name, kind=kind, role=role, persona=persona, model=model, email=email)
        body["instance_admin"] = instance_admin
        return await self._one(AgentWithKey, "POST", "/api/agents", body, params=given(org=org))

    async def renew_key(self, agent: str, *, org: str | None = None) -> AgentWithKey:
        path = route("/api/agents/{}/key", agent)
        return await self._one(AgentWithKey, "POST", path, params=given(org=org))

    async def invite(self, agent: str, *, org: str | None = None) -> Invitation:
        path = route("/api/agents/{}/invite", agent)
        return await self._one(Invitation, "POST", path, params=given(org=org))
