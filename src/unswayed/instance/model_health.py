"""Whether a model can take a seat. It is asked what a seat is asked, in small, and no document."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, Literal

from pydantic import BaseModel

from unswayed.errors import UnswayedError
from unswayed.instance.findings import Finding, failed, ok, warning
from unswayed.models import names, replies
from unswayed.models.calls import Prompt, Reply
from unswayed.models.embedded import weights
from unswayed.models.gateway import Models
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
    try:
        names.check(model, settings)
    except UnswayedError as error:
        yield failed(model, error.detail, f"Do that, or {_ANOTHER}")
        return
    if names.is_embedded(model) and (notice := weights.download_notice(names.split(model)[1])):
        remedy = "Its first run fetches it. To use another model, set UNSWAYED_MODEL."
        yield warning(model, f"It was not tried. {notice}", remedy)
        return

    async def ask(prompt: Prompt, schema: dict[str, Any] | None = None) -> Reply:
        seconds = settings.model_timeout or PATIENCE_SECONDS
        try:
            return await asyncio.wait_for(models.call(model, prompt, schema), seconds)
        except TimeoutError:
            return Reply(error=f"It gave no answer in {seconds:g} s (UNSWAYED_MODEL_TIMEOUT).")

    greeting = await ask(_GREETING)
    # A reply that was only cut short has still come from the model.
    if greeting.error and not greeting.output_tokens:
        yield failed(model, greeting.full_error, _how_to_reach(model, settings))
        return
    yield ok(model, "It answers, and takes the key if it needs one.")
    yield _structured(model, await ask(_BALLOT, _Ballot.model_json_schema()))
    window = (await models.profile(model)).window
    yield _stated_window(model, window) if window else _tried_window(model, await ask(_LONG))


def _how_to_reach(model: str, settings: Settings) -> str:
    if names.is_embedded(model):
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
