"""Which models an organisation may use, and whether it can pay for them."""

from collections.abc import Iterable

from unswayed.errors import Forbidden, Invalid
from unswayed.models import names, prices
from unswayed.models.embedded import weights
from unswayed.orgs import spend
from unswayed.orgs.callers import Caller, Directory
from unswayed.orgs.resources import Org
from unswayed.settings import EMBEDDED_MODEL, Settings, is_program
from unswayed.store.tenant import Tx


def check_models(caller: Caller, models: Iterable[str], *, max_cost: float | None = None) -> None:
    """Refuse a run before it starts, so that nothing is half done."""
    models = list(dict.fromkeys(models))
    for model in models:
        check_name(caller, model)
    check_costs(caller, models, max_cost)
    for model in filter(names.is_embedded, models):
        if not weights.is_ready(name := names.split(model)[1]):
            caller.directory.before_download(name)


def check_name(caller: Caller, model: str) -> None:
    # Before the name is checked, or the answer would tell which files the server has.
    must_be_allowed(caller.org, model)
    must_be_served(caller.directory, model)
    settings = caller.settings
    known = {*(caller.org.allowed_models or ()), EMBEDDED_MODEL, *settings.models}
    known |= {*caller.directory.settings.models, caller.directory.settings.judge}
    if names.is_embedded(model) and model not in known and not caller.agent.instance_admin:
        raise Forbidden(
            f"Only an instance admin may name a new local model, such as {model}. "
            "Ask one to add it to the organisation's allowed models."
        )
    names.check(model, settings)


def check_costs(caller: Caller, models: Iterable[str], max_cost: float | None) -> None:
    with caller.tenant.read() as tx:
        for model in models:
            must_be_affordable(tx, caller.org, caller.settings, model, max_cost)


def must_be_allowed(org: Org, model: str) -> None:
    if org.allowed_models is not None and model not in org.allowed_models:
        listed = ", ".join(org.allowed_models) or "none"
        raise Forbidden(f"This organisation may not use {model}. It may use: {listed}.")


def must_be_served(directory: Directory, model: str) -> None:
    if is_program(model) and not (directory.is_command or directory.settings.serve_programs):
        raise Forbidden(
            f"{model} would run on the login of this server's operator, so it is off. Name another "
            "model or, if the server is yours alone, start it with UNSWAYED_SERVE_PROGRAMS=true."
        )


def must_be_affordable(
    tx: Tx, org: Org, settings: Settings, model: str, max_cost: float | None
) -> None:
    """The budget has room, and the model's cost can be held against it and against `max_cost`."""
    budget = org.monthly_budget
    if (budget is None and max_cost is None) or prices.is_free(model, settings):
        return
    if budget is not None and is_reached(budget, spend.this_month(tx)):
        raise Forbidden(
            f"The organisation's monthly budget of ${budget:g} is spent. "
            "Ask an instance admin to raise it, then retry."
        )
    may_report = prices.may_report_cost(model, settings) and not spend.is_unpriced(tx, model)
    if not may_report and not prices.is_priced(model, settings):
        limit = "the monthly budget" if max_cost is None else "a cap on cost"
        remedy = "give its server a price or call it free in UNSWAYED_ENDPOINTS"
        raise Invalid(
            f"The price of {model} is not known, so {limit} could not be kept. Name another "
            f"model, or {'go without that limit' if is_program(model) else remedy}."
        )


def is_reached(limit: float, dollars: float) -> bool:
    """Whether the limit is spent. It rounds, since ten times 0.1 falls just short of 1."""
    return round(dollars, 9) >= limit
