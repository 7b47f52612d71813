"""What proposals, debates and councils all offer: files, download, move, delete, stop, retry."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, Response

from unswayed import reports
from unswayed.councils import service as councils
from unswayed.debates import service as debates
from unswayed.orgs.callers import Caller
from unswayed.pages.forms import Form, body
from unswayed.pages.rendering import HEADERS
from unswayed.pages.visits import Visit
from unswayed.proposals import reading
from unswayed.proposals import service as proposals
from unswayed.runs import headers
from unswayed.runs import service as runs
from unswayed.runs.resources import Move, Retry, RunKind

router = APIRouter()


@router.get("/files/{id}")
def file(visit: Visit, id: str) -> Response:
    return visit.page("file.html", file=headers.file(visit.me, id))


def _add_routes(noun: RunKind, get: Callable[[Caller, str], Any]) -> None:
    one = f"/{noun}s/{{id}}"

    @router.get(f"{one}/download")
    def download(visit: Visit, id: str, format: Literal["md", "html"] = "md") -> Response:
        result = get(visit.me, id)
        name = reports.filename(result, format)
        saving = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
        if format == "html":
            return Response(reports.html(result), 200, saving, "text/html")
        return Response(reports.markdown(result), 200, saving, "text/markdown")

    @router.post(f"{one}/delete")
    def remove(visit: Visit, id: str, sent: Form) -> Response:
        headers.delete(visit.me, id, noun)
        return sent.done(f"/{noun}s", f"The {noun} is deleted.")

    @router.post(f"{one}/move")
    def move(visit: Visit, id: str, sent: Form) -> Response:
        run = headers.move(visit.me, id, body(Move, project=sent.optional("project")))
        return sent.done(one.format(id=id), "Shared." if run.project_id else "It is yours alone.")

    @router.post(f"{one}/stop")
    def stop(visit: Visit, id: str, sent: Form) -> Response:
        runs.cancel(visit.me, id)
        return sent.stay(one.format(id=id))

    @router.post(f"{one}/retry")
    def retry(visit: Visit, id: str, sent: Form) -> Response:
        seats = zip(sent.texts("seat"), sent.texts("replace"), strict=False)
        replace = {seat: model.strip() for seat, model in seats if model.strip()}
        proposals.retry(visit.me, id, body(Retry, replace=replace, **sent.filled("max_cost")))
        return sent.stay(one.format(id=id))


_add_routes("proposal", reading.get)
_add_routes("debate", debates.get)
_add_routes("council", councils.get)
