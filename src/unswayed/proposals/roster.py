"""Finding who may vote or decide, by name or id. `field` is where the caller named them."""

from collections.abc import Sequence

from unswayed.errors import Invalid, NotFound
from unswayed.orgs import agents
from unswayed.orgs.resources import Agent
from unswayed.proposals.policy import Policy
from unswayed.store.tenant import Tx


def voters(tx: Tx, policy: Policy, names: Sequence[str]) -> list[Agent]:
    """Those that the author names, and then those that the project requires."""
    named = [voter(tx, name, "required") for name in names]
    try:
        return named + [voter(tx, id, "required") for id in policy.required_voters]
    except Invalid as unable:
        remedy = "The project requires that voter, so ask an admin to change its policy."
        raise Invalid(f"{unable.detail} {remedy}", field="required") from None


def voter(tx: Tx, name: str, field: str) -> Agent:
    return _able_to("vote", tx, name, field)


def decider(tx: Tx, name: str, field: str) -> Agent:
    agent = _able_to("decide", tx, name, field)
    if agent.kind != "person":
        raise Invalid(f"{agent.name} is not a person, and so cannot decide.", field=field)
    return agent


def _able_to(act: str, tx: Tx, name: str, field: str) -> Agent:
    try:
        agent = agents.named(tx, name)
    except NotFound as absent:
        raise Invalid(absent.detail, field=field) from None
    if not agent.active or agent.role == "viewer":
        why = "a viewer" if agent.active else "deactivated"
        raise Invalid(f"{agent.name} is {why}, and so cannot {act}.", field=field)
    return agent
