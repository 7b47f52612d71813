from fastapi import APIRouter, UploadFile

from unswayed.api.access import Me
from unswayed.attachments import service
from unswayed.attachments.resources import File, FileText
from unswayed.runs import headers

router = APIRouter(prefix="/api/files", tags=["files"])


@router.post("", status_code=201)
def upload_file(me: Me, file: UploadFile) -> File:
    """PDF, DOCX, Markdown or plain text. Name its id in a council's or a proposal's `files`."""
    return service.upload(me, file.filename or "", file.file.read())


@router.get("/{id}")
def get_file(me: Me, id: str) -> FileText:
    """One of a proposal's or a council's `files`, with the text that was read from it."""
    return headers.file(me, id)
