"""What a form sent, as the bodies that the services take, and the answer to it."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from fastapi import Depends, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile

from unswayed.api.guard import MAX_UPLOAD
from unswayed.api.problems import upload_failed
from unswayed.attachments import service as attachments
from unswayed.errors import Invalid
from unswayed.orgs.callers import Caller
from unswayed.pages import forgery
from unswayed.pages.visits import Visit
from unswayed.store.stamps import now
from unswayed.text import files
from unswayed.text.fields import MAX_ITEMS, Body, refusal
from unswayed.text.kinds import TextKind

B = TypeVar("B", bound=Body)

MAX_FIELDS, MAX_FILES = 5000, 20
# No pack has this id.
_DEFAULT_PANEL = "*"


class Sent:
    def __init__(self, request: Request, data: FormData) -> None:
        self._request, self._data = request, data

    def texts(self, name: str) -> list[str]:
        # A browser sends each line end as CRLF, which would make an unchanged text look amended.
        values = self._data.getlist(name)
        return [value.replace("\r\n", "\n") for value in values if isinstance(value, str)]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def optional(self, name: str) -> str | None:
        return self.text(name) if self.text(name).strip() else None

    def filled(self, *names: str) -> dict[str, str]:
        """A field left blank keeps its default."""
        return {name: self.text(name).strip() for name in names if self.optional(name)}

    def lines(self, name: str) -> list[str] | None:
        lines = self.text(name).split("\n", MAX_ITEMS)
        if len(lines) > MAX_ITEMS:
            raise Invalid(f"It has more than {MAX_ITEMS:,} lines. Send fewer.", field=name)
        return [line.strip() for line in lines if line.strip()] or None

    def ticked(self, name: str) -> bool:
        return name in self._data

    def files(self, name: str) -> list[tuple[str, bytes]]:
        chosen = [file for file in self._data.getlist(name) if isinstance(file, UploadFile)]
        if len(chosen) > MAX_FILES:
            raise Invalid(f"Choose at most {MAX_FILES} files; got {len(chosen)}.", field=name)
        return [(file.filename, file.file.read()) for file in chosen if file.filename]

    def attachments(self, me: Caller, name: str = "files", field: str = "files") -> list[str]:
        try:
            return [attachments.upload(me, *file).id for file in self.files(name)]
        except Invalid as error:
            raise Invalid(error.detail, field=field) from None

    def description(self, name: str = "description") -> tuple[str, TextKind | None]:
        """What was typed and then the files' text, with the first file's kind."""
        try:
            read = [files.read_document(*file) for file in self.files("document")]
        except Invalid as error:
            raise Invalid(error.detail, field="document") from None
        texts = [self.optional(name), *(file.text for file in read)]
        return "\n\n".join(filter(None, texts)), read[0].kind if read else None

    def deadline(self) -> datetime | None:
        """The deadline, which the form gives as hours from now, so that it needs no time zone."""
        hours = self.text("deadline")
        if hours and not (hours.isdecimal() and len(hours) < 6):
            raise Invalid("Choose a deadline from the list.", field="deadline")
        return now() + timedelta(hours=int(hours)) if hours else None

    def personas(self) -> list[Any]:
        """Those ticked in the catalog, those given a model, and then those typed in."""
        parts = ("name", "brief", "model")
        rows = zip(*(self.texts(f"persona_{part}") for part in parts), strict=False)
        typed = [
            {"name": name, "brief": brief, "model": model.strip() or None}
            for name, brief, model in rows
            if (name + brief + model).strip()
        ]
        pairs = zip(self.texts("saved_persona"), self.texts("saved_model"), strict=False)
        on_models = {id: {"persona": id, "model": model.strip() or None} for id, model in pairs}
        ticked = [on_models.pop(id, id) for id in self.texts("personas")]
        return [*ticked, *on_models.values(), *typed]

    def panel(self) -> dict[str, Any]:
        """The fields that say who sits in a debate or a council."""
        chosen = {"personas": self.personas() or None, "models": self.lines("models")}
        return chosen | self.filled("pack")

    def voters(self) -> dict[str, Any]:
        """The fields that say who votes on a proposal."""
        pack = {"seats": True} if self.text("pack") == _DEFAULT_PANEL else self.filled("pack")
        return {"required": self.texts("required"), "models": self.lines("models"), **pack}

    def done(self, url: str, notice: str = "") -> Response:
        """Go to this page."""
        if not is_scripted(self._request):
            return RedirectResponse(url, 303)
        return Response(None, 204, {"HX-Redirect": url, "Unswayed-Notice": quote(notice)})

    def stay(self, url: str, notice: str = "") -> Response:
        """The page that sent the form brings itself up to date, and keeps its place."""
        if not is_scripted(self._request):
            return RedirectResponse(url, 303)
        return Response(None, 204, {"Unswayed-Notice": quote(notice)})


def is_scripted(request: Request) -> bool:
    return "hx-request" in request.headers


def body(shape: type[B], /, **values: object) -> B:
    """Validates a form. The first fault is shown beside its field, so it does not name that."""
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        fault = refusal(error.errors()[:1])
        *outer, last = (fault.field or "").split(".")
        cause = fault.detail.removeprefix(f"{fault.field}: ")
        if any(part.isdecimal() for part in outer):
            cause = f"Check each {last}. {cause}"
        raise Invalid(cause, field=fault.field) from None


async def _sent(request: Request) -> AsyncIterator[Sent]:
    try:
        data = await request.form(max_fields=MAX_FIELDS, max_part_size=MAX_UPLOAD)
    except OSError as error:
        raise upload_failed(error) from error
    try:
        yield Sent(request, data)
    finally:
        await data.close()


AnonymousForm = Annotated[Sent, Depends(_sent)]


async def _genuine(visit: Visit, sent: AnonymousForm) -> Sent:
    if visit.kind == "browser":
        forgery.check(visit.request, visit.secret, sent.text("form_token"))
    return sent


Form = Annotated[Sent, Depends(_genuine)]
