"""Which models an organisation may use."""

from collections.abc import Iterable

from unswayed.errors import Forbidden, Invalid
from unswayed.models import names, prices
from unswayed.models.embedded import weights
from unswayed.orgs.callers import Caller
from unswayed.settings import EMBEDDED_MODEL


def check_models(caller: Caller, models: Iterable[str], *, max_cost: float | None = None) -> None:
    """Refuse a run before it starts, so that nothing is half done."""
    settings, org = caller.settings, caller.org
    for model in dict.fromkeys(models):
        # Before the name is checked, or the answer would tell which files the server has.
        _must_be_allowed(caller, model)
        names.check(model, settings)
        limited = org.monthly_budget is not None or max_cost is not None
        if limited and not prices.is_priced(model, settings):
            limit = "the monthly budget" if max_cost is None else "a cap on cost"
            raise Invalid(
                f"The price of {model} is not known, so {limit} could not be kept. "
                "Name another model."
            )
        if names.is_embedded(model) and not weights.is_ready(name := names.split(model)[1]):
            caller.directory.before_download(name)


def _must_be_allowed(caller: Caller, model: str) -> None:
    allowed = caller.org.allowed_models
    if allowed is not None and model not in allowed:
        listed = ", ".join(allowed) or "none"
        raise Forbidden(f"This organisation may not use {model}. It may use: {listed}.")
    known = (*(allowed or ()), EMBEDDED_MODEL, caller.settings.model, caller.settings.judge)
    if names.is_embedded(model) and model not in known and not caller.agent.instance_admin:
        raise Forbidden(
            f"Only an instance admin may name a new local model, such as {model}. "
            "Ask one to add it to the organisation's allowed models."
        )
