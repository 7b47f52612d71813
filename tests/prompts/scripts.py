"""A model that plays proposals, debates and councils, in the shapes of either size."""

import re

from tests.councils.scripts import council
from tests.debates.scripts import playing, step
from tests.proposals.scripts import ballot, seat_of


def either_size(**changes):
    """The Tester rejects. `changes` are those of a debate's `playing`."""
    usual = playing(**changes)

    def script(request):
        known = request.schema.get("$defs", {}) if request.schema else {}
        if "vote" in request.fields:
            said = ballot(request, "reject" if seat_of(request) == "Tester" else "approve")
            if "Concern" in known:
                said["concerns"] = [{"quote": "A", "risk": risk} for risk in said["concerns"]]
            if "changed_because" not in request.fields:
                del said["changed_because"]
            return said
        if "stances" in request.fields:
            first, *others = known["Stances"]["properties"]
            return {"stances": {first: "for"} | dict.fromkeys(others, "against"), "confidence": 0.9}
        if "difference" in request.fields:
            return {"difference": "Spans of time", "kind": "horizon"}
        if step(request) == "entry" and "<quoted>" in request.user:
            quoted = request.user.rpartition("<quoted>")[2].partition("</quoted>")[0]
            word = max(re.findall(r"\w+", quoted), key=len)
            own = {"question": f"Does a 70% drawdown rule out “{word}”?"}
            return (changes["entry"](request) if "entry" in changes else None) or own
        if step(request) == "stand" and not request.system:
            is_against = request.user.startswith(("You are Trader", "You are Objector"))
            said = usual(request) | {"position": "NO" if is_against else "YES"}
            return said | changes.get("stand", {})
        return usual(request) if step(request) else council(request)

    return script
