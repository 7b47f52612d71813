"""A provider's failure in the user's words: the cause, and what to do."""

import json
import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from pydantic_ai import exceptions as raised
from socksio import SOCKSError

from unswayed.models import proxy
from unswayed.models.calls import Reply
from unswayed.models.names import Address
from unswayed.models.replies import clean

ABOUT_SCHEMA = re.compile(
    r"response_?format|schema|structured.output|output_(config|format)|json mode|grammar"
    r"|\btools?\b|tool_choice|function.call",
    re.IGNORECASE,
)
_NO_SUCH_MODEL = re.compile(
    r"not a valid model|(invalid|unknown) model|model\b.{0,100}(not found|does not exist)", re.I
)
_TOO_LONG = re.compile(
    r"exceeds the (available context size|context length)|request too large|prompt is too long"
    r"|(inputs?`? tokens|input length)\b.{0,40}max_\w*tokens",
    re.IGNORECASE,
)
_PER_MINUTE = re.compile(r"per.?min|\bTPM\b", re.IGNORECASE)
_PER_DAY = re.compile(r"per.?day", re.IGNORECASE)
_YEAR = 365 * 24 * 3600


def said(error: Exception) -> str:
    """The provider's own message, out of whichever envelope it came in."""
    body = getattr(error, "body", None)
    if isinstance(body, str):
        with suppress(ValueError):
            body = json.loads(body)
    upstream = ""
    while isinstance(body, dict) and (inner := body.keys() & {"error", "message", "detail"}):
        if isinstance(metadata := body.get("metadata"), dict):  # OpenRouter
            upstream = str(metadata.get("raw", ""))
        body = body["message" if "message" in inner else max(inner)]
    return f"{body or getattr(error, 'message', None) or error} {upstream}".strip()


def is_about_the_request(error: Exception) -> bool:
    """Whether the same question, put another way, might be answered."""
    if isinstance(error, raised.ModelFeatureUnsupportedError):
        return True
    if isinstance(error, raised.ModelAuthenticationError | raised.ModelQuotaExceededError):
        return False
    if _status(error) in (404, 500, 501):
        return bool(ABOUT_SCHEMA.search(said(error))) and not _is_unknown_model(error)
    return _status(error) in (400, 422) and not _is_unknown_model(error)


def is_too_long(error: Exception) -> bool:
    """Whether the prompt and the reply's limit are past a window, or past a minute's quota."""
    if isinstance(error, raised.ModelContextWindowExceededError) or _status(error) == 413:
        return True
    return bool(_TOO_LONG.search(said(error)))


def affordable(error: Exception) -> int | None:
    """The longest reply that the account's credit covers, if that is why it was refused."""
    most = re.search(r"can only afford (\d{1,9})", said(error))
    return int(most[1]) if most else None


def is_rate_limit(error: Exception) -> bool:
    if isinstance(error, raised.ModelQuotaExceededError) or is_too_long(error):
        return False
    return isinstance(error, raised.ModelRateLimitError) or _status(error) == 429


def is_busy(error: Exception) -> bool:
    overloaded = isinstance(error, raised.ModelOverloadedError) or _status(error) in (503, 529)
    return overloaded or is_rate_limit(error)


def may_be_billed(error: Exception) -> bool:
    """Whether the model may have worked on the request, as against its being turned away."""
    if isinstance(error, raised.ModelConnectionError):
        return error.phase not in ("pool", "connect")
    if (status := _status(error)) is not None:
        return status in (408, 504, 524)
    return not (is_about_the_request(error) or is_busy(error) or is_too_long(error))


def wait_asked(error: Exception) -> float | None:
    """The seconds until the provider will listen again, if it says."""
    seconds: float | None = getattr(error, "retry_after", None)
    if seconds is None:
        # OpenRouter gives the moment in milliseconds, in a header or in the error's metadata.
        text = f"{getattr(error, 'headers', '')} {getattr(error, 'body', '')}"
        if reset := re.search(r"x-ratelimit-reset\W+(\d{13})\b", text, re.IGNORECASE):
            seconds = int(reset[1]) / 1000 - time.time()
    return None if seconds is None else min(max(seconds, 0.0), _YEAR)


def explained(error: Exception, model: str, address: Address) -> Reply:
    quote = " ".join(clean(_without_secrets(said(error), address)).split())[:300].rstrip(".")
    cause, remedy, ask_again = _diagnosis(error, address)
    if is_too_long(error):
        # These words hold both sizes, and come before the model has written anything.
        return Reply(error=f"{model} {cause} ({quote}). {remedy}")
    message = f"{model} {cause}. {remedy}".strip()
    return Reply(error=message, quote=f"It said: {quote}.", ask_again=ask_again)


def _diagnosis(error: Exception, address: Address) -> tuple[str, str, bool]:
    status = _status(error)
    check_url = f"Check {address.url_variable}." if address.url_variable else ""
    body = str(getattr(error, "body", ""))
    if status == 429 and not is_too_long(error) and _PER_DAY.search(body):
        # Google names a wait of seconds, which is that of the minute's quota.
        when = "It comes back at midnight Pacific time." if "google.rpc" in body else _when(error)
        return "has used up its daily quota", f"{when} Use another model today.".strip(), False
    if isinstance(error, raised.ModelQuotaExceededError) or status == 402:
        remedy = "Check the account's credit and limits, or use another model."
        return "is out of quota", f"{_when(error)} {remedy}".strip(), False
    if is_busy(error):
        cause = "is rate limited" if is_rate_limit(error) else "is overloaded"
        return cause, _when(error) or "Retry later, or use another model.", False
    if isinstance(error, raised.ModelAuthenticationError) or status == 401:
        verb = "Check" if address.key else "Set"
        return "refused the key", f"{verb} {address.key_variable or 'the key'}.", False
    if is_too_long(error) and _PER_MINUTE.search(said(error)):
        remedy = "Shorten it, raise the account's limit, or use another model."
        return "may not be sent this much in a minute", remedy, False
    if is_too_long(error):
        return "cannot read this much", "Shorten it, or use a model with a larger window.", False
    if _is_unknown_model(error) or status == 404:
        pull = ", and fetch it with `ollama pull`" if "OLLAMA" in address.url_variable else ""
        also = "" if _is_unknown_model(error) else check_url
        return f"was not found at {address.shown}", f"Check its name{pull}. {also}", False
    if isinstance(error, raised.ModelConnectionError) and error.phase == "read":
        return "broke off before the end of its reply", "Retry.", True
    if _is_unreachable(error) and (through := proxy.of(address)):
        cause = f"could not be reached at {address.shown} through the proxy {through.shown}"
        return cause, f"Check the proxy, or add {address.host} to NO_PROXY.", True
    if isinstance(error, raised.ModelConnectionError):
        remedy = f"See that the server is running. {check_url}"
        return f"could not be reached at {address.shown}", remedy, True
    if isinstance(error, raised.ModelInvalidResponseError | raised.ModelEmptyResponseError):
        return "sent nothing that reads as a model's reply", f"Retry. {check_url}", True
    if status and status < 500 and status != 408:
        return f"refused the request with status {status}", "Try another model.", False
    passing = isinstance(error, raised.ModelAPIError | raised.UnexpectedModelBehavior)
    cause = f"failed with status {status}" if status else "failed"
    return cause, "Retry, or use another model.", passing


def _status(error: Exception) -> int | None:
    return error.status_code if isinstance(error, raised.ModelHTTPError) else None


def _is_unreachable(error: Exception) -> bool:
    return isinstance(error, raised.ModelConnectionError | SOCKSError) or _status(error) == 407


def _is_unknown_model(error: Exception) -> bool:
    return bool(_NO_SUCH_MODEL.search(said(error))) or (
        isinstance(error, raised.ModelNotFoundError) and not ABOUT_SCHEMA.search(said(error))
    )


def _when(error: Exception) -> str:
    if not (seconds := wait_asked(error)):
        return ""
    moment = datetime.now(UTC) + timedelta(seconds=seconds)
    unit, size = ("hours", 3600) if seconds >= 7200 else ("minutes", 60)
    span = f"{seconds / size:.0f} {unit}" if seconds >= 120 else f"{seconds:.0f} s"
    return f"Retry in {span}, after {moment:%Y-%m-%d %H:%M} UTC."


def _without_secrets(text: str, address: Address) -> str:
    """Hides logins and keys. Servers quote a wrong key back, whole or partly starred out."""
    text = re.sub(r"(?<=://)[^/\s@]+@", "", text)
    text = re.sub(r"[\w-]{0,20}\*{4,}[\w-]{0,20}", "[key]", text)
    if not address.key:
        return text
    # A placeholder such as "x" is no secret inside other words.
    edge = r"\b" if len(address.key) < 8 else ""
    return re.sub(edge + re.escape(address.key) + edge, "[key]", text)
