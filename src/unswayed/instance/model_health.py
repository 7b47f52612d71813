"""Whether a model can take a seat. It is asked what a seat is asked, in small, and no document."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel

from unswayed.errors import UnswayedError
from unswayed.instance.findings import Finding, failed, ok, warning
from unswayed.models import names, replies
from unswayed.models.calls import Prompt, Reply
from unswayed.models.embedded import weights
from unswayed.models.gateway import Models
from unswayed.models.programs import known
from unswayed.settings import Settings

# A later round on a few pages needs about this many tokens.
ENOUGH = 6000
PATIENCE_SECONDS = 180

_GREETING = Prompt.of("", "Reply with one word: ready.", max_tokens=64)
_BALLOT = Prompt.of("", "Proposal: keep backups. Give your vote as JSON.", max_tokens=64)
_LONG = Prompt.of(
    "The old ship left the bay at dawn and came home. " * (ENOUGH // 11), _GREETING.task, 64
)
_ANOTHER = "name another model."


class _Ballot(BaseModel):
    vote: Literal["approve", "reject", "abstain"]


async def examine(models: Models, settings: Settings, model: str) -> AsyncIterator[Finding]:
    if reason := _why_not_tried(model, settings):
        yield reason
        return
    ask = partial(_ask, models, settings, model)
    greeting = await ask(_GREETING)
    if _is_silence(greeting):
        yield failed(model, greeting.full_error, _how_to_reach(model, settings))
        return
    yield ok(model, "It answers, and takes the key if it needs one.")
    yield _structured(model, await ask(_BALLOT, _Ballot.model_json_schema()))
    window = (await models.profile(model)).window
    yield _stated_window(model, window) if window else _tried_window(model, await ask(_LONG))


async def try_once(models: Models, settings: Settings, model: str) -> Finding:
    """One small vote. A reply in the wrong form only warns, since a seat would be asked again."""
    if reason := _why_not_tried(model, settings):
        return reason
    reply = await _ask(models, settings, model, _BALLOT, _Ballot.model_json_schema())
    if _is_silence(reply):
        return failed(model, reply.full_error, _how_to_reach(model, settings))
    if (vote := _structured(model, reply)).status == "failed":
        return vote.model_copy(update={"status": "warning"})
    return ok(model, "It answers, and can vote.")


def _why_not_tried(model: str, settings: Settings) -> Finding | None:
    try:
        names.check(model, settings)
    except UnswayedError as error:
        return failed(model, error.detail, f"Do that, or {_ANOTHER}")
    if names.is_embedded(model) and (notice := weights.download_notice(names.split(model)[1])):
        remedy = "Its first run fetches it. To use another model, run: unswayed setup"
        return warning(model, f"It was not tried. {notice}", remedy)
    return None


async def _ask(
    models: Models,
    settings: Settings,
    model: str,
    prompt: Prompt,
    schema: dict[str, Any] | None = None,
) -> Reply:
    seconds = settings.model_timeout or PATIENCE_SECONDS
    try:
        return await asyncio.wait_for(models.call(model, prompt, schema), seconds)
    except TimeoutError:
        return Reply(error=f"It gave no answer in {seconds:g} s (UNSWAYED_MODEL_TIMEOUT).")


def _is_silence(reply: Reply) -> bool:
    """A reply that was only cut short has still come from the model."""
    return bool(reply.error) and not reply.output_tokens


def _how_to_reach(model: str, settings: Settings) -> str:
    if names.is_embedded(model) or known.of(model):
        return f"Mend that, or {_ANOTHER}"
    address = names.address(names.split(model)[0], settings)
    return f"Check the model's name, {address.url_variable} and {address.key_variable}."


def _structured(model: str, reply: Reply) -> Finding:
    check = f"{model}, structured output"
    remedy = f"Votes and rankings need JSON schemas or tools. Turn either on, or {_ANOTHER}"
    if reply.error:
        return failed(check, reply.full_error, remedy)
    try:
        replies.parse(reply.text, _Ballot)
    except replies.Unusable as fault:
        return failed(check, f"Its reply did not follow the schema. {fault}", remedy)
    return ok(check, "It follows a JSON schema.")


def _stated_window(model: str, window: int) -> Finding:
    check, detail = f"{model}, window", f"It holds {window:,} tokens."
    if window < ENOUGH:
        return warning(check, detail, f"Keep texts to a page or two, or {_ANOTHER}")
    return ok(check, detail)


def _tried_window(model: str, reply: Reply) -> Finding:
    check = f"{model}, window"
    remedy = f"Give it a window of 8,192 tokens or more on its server, or {_ANOTHER}"
    # A reply that was only cut short, and so may be asked for again, was read in full.
    if reply.error and not (reply.ask_again and reply.output_tokens):
        return warning(check, reply.full_error, remedy)
    if not reply.input_tokens:
        return warning(check, "Its server counts no tokens, so a cut would go unseen.", remedy)
    return ok(check, f"Its size is not published. It read a test of {reply.input_tokens:,} tokens.")
