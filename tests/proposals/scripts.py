"""Scripted seats and ready opinions. No two of them read alike, so they raise no flag by chance."""

import re

_VIEWS = [
    (
        "Checkout latency halves, which customers have asked for since spring.",
        ["Section 2 has no rollback plan.", "Nobody owns the pager for it."],
    ),
    (
        "A crash between both writes would silently lose an invoice.",
        ["Currency rounding differs by country.", "Old mobile clients send floats."],
    ),
    (
        "Three engineers must learn Kafka, and hiring is frozen this year.",
        ["Licence fees double after the trial.", "Auditors need seven years of history."],
    ),
]
SEATS = ["Simplifier", "Tester", "Maintainer"]
CODE_SEATS = ["Logic reviewer", "Integration reviewer", "Safety reviewer"]


def opinion(number=0, vote="approve", **fields):
    reasoning, concerns = _VIEWS[number % 3]
    return {"vote": vote, "reasoning": reasoning, "concerns": concerns} | fields


def seat_of(request):
    return re.match(r"You are the panel's (.+?)\.", request.user)[1]


def round_of(request):
    return 2 if "<arguments>" in request.system else 1


def ballot(request, vote="approve", **fields):
    seat = seat_of(request)
    known = SEATS + CODE_SEATS
    reasoning, concerns = _VIEWS[(known.index(seat) if seat in known else len(seat)) % 3]
    because = "The lost invoice in a crash is worse than the latency that it saves."
    said = {"rationale": reasoning, "concerns": concerns, "changed_because": because}
    return said | {"vote": vote} | fields


def panel(default="approve", **votes):
    """Each seat named votes so in every round. A request for prose gets an opposing case."""

    def script(request):
        if "vote" not in request.fields:
            return "Nobody has measured the cache's hit rate."
        return ballot(request, votes.get(seat_of(request), default))

    return script
