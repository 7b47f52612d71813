"""A server's log, as text or as one JSON object a line. No line holds what anyone wrote."""

import json
import logging
import traceback
from datetime import UTC, datetime

import stamina

from unswayed.settings import Settings

# These quote the files and messages that they cannot parse.
_QUOTING = {"pypdf": logging.CRITICAL, "mcp": logging.ERROR}


class _Lines(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message, fault = record.getMessage(), {}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own words may quote a sealed opinion, and asyncio repeats them below
            # the first line. Its type and its place are enough to find it.
            message = message.partition("\n")[0]
            fault = {"exception": _places(error)}
        if not self._as_json:
            return "\n".join([f"{time} {record.levelname} {message}", *fault.values()])
        head = {"time": time, "level": record.levelname, "logger": record.name, "message": message}
        return json.dumps(head | getattr(record, "facts", {}) | fault)


def _places(error: BaseException) -> str:
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    causes = [_places(cause) for cause in inner if cause]
    frames = "".join(traceback.format_tb(error.__traceback__))
    return "\n".join([*causes, frames + type(error).__name__])


def _log_retry(details: stamina.instrumentation.RetryDetails) -> None:
    """Only an outage is retried, and its words are our own. Stamina's line would be a bare code."""
    if details.retry_num == 1:
        logging.getLogger("unswayed").warning("A job will be tried again. %s", details.caused_by)


def set_up(settings: Settings) -> None:
    as_json = settings.log_format == "json"
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    stamina.instrumentation.set_on_retry_hooks([_log_retry])
    logging.getLogger("unswayed").setLevel(logging.INFO)
    # A line for each request would bury the sign-in link in a terminal.
    logging.getLogger("unswayed.traces").setLevel(logging.INFO if as_json else logging.WARNING)
    for name, level in _QUOTING.items():
        logging.getLogger(name).setLevel(level)
    # DBOS would add a handler of its own, with its own format.
    logging.getLogger("dbos").addHandler(handler)
    logging.getLogger("dbos").propagate = False
