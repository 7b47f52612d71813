"""Who is in a private project. An admin may join one, but never unseen."""

from collections.abc import Collection, Sequence

import sqlalchemy as sa

from unswayed.errors import Conflict, Invalid, NotFound
from unswayed.orgs import agents
from unswayed.orgs.tables import members
from unswayed.proposals.resources import Joining, Project, Voter
from unswayed.store.tables import events
from unswayed.store.tenant import Tx

JOINED = "project.joined"


def of(tx: Tx, projects: Collection[str]) -> dict[str, list[str]]:
    query = sa.select(members).where(members.c.project_id.in_(projects))
    found = tx.grouped(query.order_by(members.c.agent_id), "project_id")
    return {id: [row["agent_id"] for row in found[id]] for id in projects}


def joinings(tx: Tx, projects: Collection[str]) -> dict[str, list[Joining]]:
    query = sa.select(events).where(events.c.subject.in_(projects), events.c.name == JOINED)
    found = tx.grouped(query.order_by(events.c.id), "subject")
    return {
        id: [Joining(agent_id=row["data"]["by"], at=row["at"]) for row in found[id]]
        for id in projects
    }


def replace(tx: Tx, project: str, names: Sequence[str], *, private: bool) -> None:
    if private and project == "default":
        raise Conflict("The project default is everyone's. Add another.", field="private")
    try:
        ids = {agents.named(tx, name).id for name in names}
    except NotFound as absent:
        raise Invalid(absent.detail, field="members") from None
    if private and not ids:
        raise Invalid("A private project needs a member.", field="members")
    tx.execute(members.delete().where(members.c.project_id == project))
    for id in ids:
        tx.execute(members.insert().values(project_id=project, agent_id=id))


def check_voters(project: Project, voters: Sequence[Voter]) -> None:
    outside = [one.name for one in voters if one.kind != "model" and one.id not in project.members]
    if project.private and outside:
        raise Invalid(
            f"{project.name} is private, and these voters are not among its members: "
            f"{', '.join(outside)}. Add them to it first.",
            field="required",
        )
