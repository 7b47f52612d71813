"""What proposals, debates and councils all offer: files, download, delete, stop and retry."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, Response

from unswayed import reports
from unswayed.attachments import service as attachments
from unswayed.councils import service as councils
from unswayed.debates import service as debates
from unswayed.orgs.callers import Caller
from unswayed.pages.forms import Form, body
from unswayed.pages.rendering import HEADERS
from unswayed.pages.visits import Visit
from unswayed.proposals import reading
from unswayed.proposals import service as proposals
from unswayed.runs import service as runs
from unswayed.runs.resources import Retry

router = APIRouter()


@router.get("/files/{id}")
def file(visit: Visit, id: str) -> Response:
    return visit.page("file.html", file=attachments.get(visit.me, id))


def _add_routes(
    noun: str, get: Callable[[Caller, str], Any], delete: Callable[[Caller, str], None]
) -> None:
    one = f"/{noun}s/{{id}}"

    @router.get(f"{one}/download")
    def download(visit: Visit, id: str, format: Literal["md", "html"] = "md") -> Response:
        result = get(visit.me, id)
        name = reports.filename(result, format)
        headers = HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
        if format == "html":
            return Response(reports.html(result), 200, headers, "text/html")
        return Response(reports.markdown(result), 200, headers, "text/markdown")

    @router.post(f"{one}/delete")
    def remove(visit: Visit, id: str, sent: Form) -> Response:
        delete(visit.me, id)
        return sent.done(f"/{noun}s", f"The {noun} is deleted.")

    @router.post(f"{one}/stop")
    def stop(visit: Visit, id: str, sent: Form) -> Response:
        runs.cancel(visit.me, id)
        return sent.stay(one.format(id=id))

    @router.post(f"{one}/retry")
    def retry(visit: Visit, id: str, sent: Form) -> Response:
        runs.retry(visit.me, id, body(Retry, **sent.filled("max_cost")))
        return sent.stay(one.format(id=id))


_add_routes("proposal", reading.get, proposals.delete)
_add_routes("debate", debates.get, debates.delete)
_add_routes("council", councils.get, councils.delete)
