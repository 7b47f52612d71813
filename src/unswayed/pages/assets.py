"""One style sheet and one script, each named by its content, so that browsers keep them."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from unswayed.errors import NotFound, Unavailable

router = APIRouter()

_HERE = Path(__file__).parent
_SOURCES = {
    "css": ("text/css", "basecoat.css", "styles/*.css"),
    "js": ("text/javascript", "htmx.js", "scripts/*.js"),
    "svg": ("image/svg+xml", None, "templates/mark.svg"),
}


@dataclass(frozen=True)
class Bundle:
    url: str
    media_type: str
    plain: bytes
    compressed: bytes


@cache
def bundle(suffix: str) -> Bundle:
    media_type, library, ours = _SOURCES[suffix]
    parts = [_library(library)] if library else []
    plain = b"\n".join(parts + [path.read_bytes() for path in sorted(_HERE.glob(ours))])
    url = f"/assets/{hashlib.sha256(plain).hexdigest()[:16]}.{suffix}"
    return Bundle(url, media_type, plain, gzip.compress(plain))


@router.get("/assets/{name}")
def asset(request: Request, name: str) -> Response:
    suffix = name.rpartition(".")[2]
    if suffix not in _SOURCES:
        raise NotFound("There is no such file.")
    found = bundle(suffix)
    # During an upgrade, a page from one server may ask another for its version.
    keeping = "public, max-age=31536000, immutable" if found.url.endswith(name) else "no-store"
    headers = {"Cache-Control": keeping, "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(found.plain, 200, headers, found.media_type)
    return Response(found.compressed, 200, headers | {"Content-Encoding": "gzip"}, found.media_type)


@cache
def icon(name: str) -> Markup:
    """One of Lucide's. It is decoration: words beside it carry the meaning."""
    shapes = Markup().join(
        Markup("<{} {}/>").format(
            tag, Markup(" ").join(Markup('{}="{}"').format(*pair) for pair in attributes.items())
        )
        for tag, attributes in _icons()[name]
    )
    return Markup('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{}</svg>').format(
        shapes
    )


@cache
def _icons() -> dict[str, list[tuple[str, dict[str, str]]]]:
    return dict(json.loads(_library("lucide.json")))


def _library(name: str) -> bytes:
    try:
        return (_HERE / "libraries" / name).read_bytes()
    except FileNotFoundError:
        raise Unavailable(
            "The pages' browser libraries are missing. Installing the package fetches them."
        ) from None
