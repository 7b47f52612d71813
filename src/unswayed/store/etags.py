"""A change that was made from an outdated read is refused, so that it undoes nobody's save."""

import hashlib

from unswayed.errors import Stale


def of(content: str) -> str:
    return f'"{hashlib.sha256(content.encode()).hexdigest()[:20]}"'


def must_match(etag: str, if_match: str | None) -> None:
    if if_match is None:
        return
    # A proxy that compresses marks the tag as weak, though the content is the same.
    tags = {tag.strip().removeprefix("W/").strip('"') for tag in if_match.split(",")}
    if not tags & {"*", etag.strip('"')}:
        raise Stale("It has changed since you read it. Read it again, then redo your change.")
