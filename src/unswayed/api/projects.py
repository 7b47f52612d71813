from fastapi import APIRouter

from unswayed.api.access import Me
from unswayed.api.catalog import IfMatch
from unswayed.api.lists import Pager
from unswayed.notify.resources import Delivery
from unswayed.proposals import projects
from unswayed.proposals.bodies import NewProject, ProjectChange
from unswayed.proposals.resources import Project

router = APIRouter(prefix="/api/projects", tags=["projects"])


@router.get("")
def list_projects(me: Me, pager: Pager) -> list[Project]:
    return pager.items(projects.listing(me, pager.paging))


@router.post("", status_code=201)
def add_project(me: Me, new: NewProject) -> Project:
    return projects.add(me, new)


@router.get("/{id}")
def get_project(me: Me, id: str) -> Project:
    return projects.get(me, id)


@router.patch("/{id}")
def change_project(me: Me, id: str, change: ProjectChange, if_match: IfMatch = None) -> Project:
    """A new policy applies to the proposals that open afterwards."""
    return projects.change(me, id, change, if_match)


@router.delete("/{id}", status_code=204)
def delete_project(me: Me, id: str) -> None:
    """With all that is in it. Admins only."""
    projects.delete(me, id)


@router.post("/{id}/join")
def join_project(me: Me, id: str) -> Project:
    """An admin becomes a member of a private project, which its members then see."""
    return projects.join(me, id)


@router.get("/{id}/deliveries")
def list_deliveries(me: Me, id: str, pager: Pager) -> list[Delivery]:
    """Each notification, with the cause if it failed. Admins only."""
    return pager.items(projects.deliveries(me, id, pager.paging))


@router.post("/{id}/deliveries", status_code=201)
def send_test(me: Me, id: str) -> list[Delivery]:
    """Sends a test to each of the project's targets."""
    return projects.send_test(me, id)
