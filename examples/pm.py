"""An outside PM that waits on its inbox and votes. Set UNSWAYED_URL and UNSWAYED_KEY."""

from contextlib import suppress

import unswayed

MUST_COVER = ("rollback", "test", "owner")


def judge(proposal: unswayed.Proposal) -> tuple[bool, str, list[str]]:
    """Put your own agent here. In a later round, also give it `proposal.briefing`."""
    missing = [word for word in MUST_COVER if word not in proposal.description.lower()]
    reasoning = f"Of {', '.join(MUST_COVER)}, the text leaves out: {', '.join(missing) or 'none'}."
    concerns = [f"The text does not mention '{word}'." for word in missing]
    concerns += ["I checked for words, not for a sound plan.", "I did not weigh the cost."]
    return not missing, reasoning, concerns


def vote_on_what_is_due(client: unswayed.Client) -> None:
    for proposal in client.inbox():
        if "vote" in proposal.actions:
            approves, reasoning, concerns = judge(proposal)
            vote = "approve" if approves else "reject"
            if proposal.options:  # To approve one of them, give it as `choice`.
                vote, reasoning = "abstain", "I cannot weigh options."
            # The round may have ended while it was judged.
            with suppress(unswayed.errors.Conflict, unswayed.errors.NotFound):
                client.vote(proposal, vote, reasoning, concerns, changed_because=reasoning)
                print(f"{vote}: {proposal.id}, round {proposal.debate_round}", flush=True)


with unswayed.Client() as client:
    for event in client.events():  # past ones first, so nothing is missed while it is down
        if event.name == "round.started":
            vote_on_what_is_due(client)
