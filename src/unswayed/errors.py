"""What can go wrong, under the same names at every door."""

from typing import ClassVar


class UnswayedError(Exception):
    """Its text says what happened and what to do. `field` names the input at fault, if one is."""

    status: ClassVar[int] = 500

    def __init__(self, detail: str, *, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field


class Unauthorized(UnswayedError):
    """There is no valid key."""

    status = 401


class Forbidden(UnswayedError):
    """The caller may not do this."""

    status = 403


class NotFound(UnswayedError):
    """It is absent, or another organisation's."""

    status = 404


class Conflict(UnswayedError):
    """The move does not fit the present state."""

    status = 409


class Stale(UnswayedError):
    """It changed since the caller read it."""

    status = 412


class TooLarge(UnswayedError):
    """The input is past a stated limit."""

    status = 413


class Invalid(UnswayedError):
    """The input is bad."""

    status = 422


class TooFast(UnswayedError):
    """The caller is past a rate limit."""

    status = 429


class Unavailable(UnswayedError):
    """A server, a database, a disk or a download is not working."""

    status = 503


class WrongServer(UnswayedError):
    """Something answers at the URL, but it is not Unswayed."""
