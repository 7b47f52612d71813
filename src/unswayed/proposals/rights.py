"""Who may make which move, and when. Each function gives the refusal, or None."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from unswayed.errors import Conflict, Forbidden, UnswayedError
from unswayed.orgs.resources import Agent
from unswayed.proposals.resources import Action
from unswayed.proposals.state import RoundState, State
from unswayed.text.overlap import words

Refusal = UnswayedError | None


def is_author_or_admin(state: State, agent: Agent) -> bool:
    """An author who has become a viewer does not count."""
    return agent.role == "admin" or (agent.id == state.created_by and agent.role != "viewer")


def is_arbiter(state: State, agent: Agent, round: RoundState) -> bool:
    """Whether the agent may end an escalation in this round."""
    if agent.kind != "person" or agent.role != "member":
        return agent.kind == "person" and agent.role == "admin"
    if state.policy.deciders and agent.id not in state.policy.deciders:
        return False
    has_escalated = any(
        (step.reason, step.by, step.round) == ("manual", agent.id, round.number)
        for step in state.history
    )
    return not (has_escalated or is_author(state, agent.id))


def is_author(state: State, agent: str) -> bool:
    """Whether the agent opened it, amended it last, or added words most of which still stand."""
    amendments = [(old, new) for old, new in pairwise(state.rounds) if new.amended_by]
    if agent == state.created_by or (amendments and amendments[-1][1].amended_by == agent):
        return True
    added: Counter[str] = Counter()
    for old, new in amendments:
        if new.amended_by == agent:
            added += Counter(words(new.description)) - Counter(words(old.description))
    standing = added and added & Counter(words(state.round.description))
    return 2 * standing.total() > added.total()


def vote(state: State, agent: Agent) -> Refusal:
    if agent.role == "viewer" or not state.voter(agent.id):
        return Forbidden("Only this proposal's required voters may vote, and no viewer.")
    if state.round.opinion_of(agent.id) or state.round.ended_at:
        return Conflict("No opinion of yours is due.")
    return None


def start_round(state: State, agent: Agent) -> Refusal:
    if state.status == "escalated":
        return decide(state, agent)
    is_party = agent.id == state.created_by or state.voter(agent.id) or agent.role == "admin"
    if agent.role == "viewer" or not is_party:
        return Forbidden("Only the author, a voter or an admin may start the next round.")
    if state.is_live and not state.round.revealed:
        return Conflict(f"Round {state.round.number} is still open. The next follows its reveal.")
    if state.is_examining:
        return Conflict(f"The findings of round {state.round.number} are being cross-examined.")
    return None if state.is_live else over(state)


def escalate(state: State, agent: Agent) -> Refusal:
    if agent.role == "viewer":
        return Forbidden("A viewer may not escalate a proposal.")
    if state.backtest:
        return Conflict("A backtest has its outcome already, so there is nothing to decide.")
    return None if state.is_live else over(state)


def withdraw(state: State, agent: Agent) -> Refusal:
    if agent.role == "viewer" or agent.id != state.created_by:
        return Forbidden("Only its author may withdraw a proposal.")
    return over(state) if state.status == "resolved" else None


def extend(state: State, agent: Agent) -> Refusal:
    if not is_author_or_admin(state, agent):
        return Forbidden("Only its author or an admin may extend a proposal's deadline.")
    return None if state.is_live else over(state)


def remind(state: State, agent: Agent) -> Refusal:
    if not is_author_or_admin(state, agent):
        return Forbidden("Only its author or an admin may send a reminder.")
    is_waiting = state.status == "escalated" or set(state.awaited) - {agent.id}
    return None if is_waiting else Conflict("It waits for nobody who could be reminded.")


def decide(state: State, agent: Agent) -> Refusal:
    if not is_arbiter(state, agent, state.round):
        who = "one of the project's deciders" if state.policy.deciders else "a member"
        return Forbidden(
            f"Only a person ends an escalation: an admin, or {who} who is not the author, "
            "did not amend the text and did not escalate it."
        )
    if state.is_live:
        return Conflict("This proposal is not escalated, so its voters decide it.")
    return over(state) if state.status == "resolved" else None


def review_flag(state: State, agent: Agent) -> Refusal:
    if agent.kind != "person" or agent.role == "viewer":
        return Forbidden("Only a person who is a member or an admin may review a flag.")
    if all(flag.reviewed for flag in state.flags):
        return Conflict("This proposal's flags have all been reviewed.")
    return None


def outcome(state: State, agent: Agent) -> Refusal:
    if agent.kind != "person":
        what = "a model seat" if agent.kind == "model" else "an outside agent"
        return Forbidden(f"{agent.name} is {what}, and only a person may record an outcome.")
    if agent.role == "viewer":
        return Forbidden("A viewer may not record an outcome.")
    if state.is_live:
        return Conflict("This proposal is still being voted on.")
    is_counted = state.rounds[0].revealed
    return (
        None if is_counted else Conflict("Its first round was never counted, so it has no record.")
    )


def over(state: State) -> Conflict:
    if state.status == "escalated":
        return Conflict("This proposal is escalated, and waits for a person's decision.")
    return Conflict(f"This proposal is already {state.resolution}.")


_RIGHTS: dict[Action, Callable[[State, Agent], Refusal]] = {
    "vote": vote,
    "start_round": start_round,
    "escalate": escalate,
    "withdraw": withdraw,
    "decide": decide,
    "review_flag": review_flag,
    "outcome": outcome,
    "remind": remind,
}


def require(action: Action, state: State, agent: Agent) -> None:
    if refusal := _RIGHTS[action](state, agent):
        raise refusal


def actions(state: State, agent: Agent) -> list[Action]:
    return [action for action, refusal in _RIGHTS.items() if refusal(state, agent) is None]
