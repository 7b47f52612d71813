from fastapi import APIRouter, Response

from unswayed.pages.choices import Choices
from unswayed.pages.forms import Form, body
from unswayed.pages.visits import Visit
from unswayed.proposals import projects
from unswayed.proposals.bodies import ProjectChange
from unswayed.track_record import service, wording

router = APIRouter(prefix="/track-record")


@router.get("")
def track_record(visit: Visit, project: str | None = None) -> Response:
    record, choices = service.get(visit.me, project), Choices(visit.me)
    return visit.page(
        "track_record.html", record=record, says=wording, project=project, choices=choices
    )


@router.post("/{project}/trust")
def turn_on_trust(visit: Visit, project: str, sent: Form) -> Response:
    change = body(ProjectChange, policy={"max_error": wording.USUAL_MAX_ERROR})
    projects.change(visit.me, project, change)
    return sent.stay("/track-record", "Trust is on, for proposals that open from now on.")
