from fastapi import APIRouter, UploadFile

from unswayed.api.access import Me
from unswayed.attachments import service
from unswayed.attachments.resources import File

router = APIRouter(prefix="/api/files", tags=["files"])


@router.post("", status_code=201)
def upload_file(me: Me, file: UploadFile) -> File:
    """PDF, DOCX, Markdown or plain text. Name its id in a council's or a proposal's `files`."""
    return service.upload(me, file.filename or "", file.file.read())
