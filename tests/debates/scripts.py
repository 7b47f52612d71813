"""A model that plays a whole debate: threads, two rooms, their cards and a challenge.

    model.script = lively
    client.start_debate(TOPIC, personas=PERSONAS, **LIVELY)

It works with any personas, and one call may hold several of a room's steps. `playing` changes
single steps. Each line of a room ends with its speaker's name in brackets, so that a test can
see whose call wrote it.
"""

import hashlib
import re

TOPIC = "Bitcoin as a store of value"
PERSONAS = [
    {"name": "Treasurer", "brief": "You hold reserves for decades, and distrust inflation."},
    {"name": "Trader", "brief": "You mark to market daily, and watch liquidity."},
    {"name": "Goldsmith", "brief": "You trust metal, vaults and five thousand years of history."},
    {"name": "Builder", "brief": "You write payment software for merchants."},
]
# With four personas: two rooms from the detector, then one from a challenge.
LIVELY = {"max_messages": 9, "max_rooms": 3, "turns": "round_robin", "seed": 1}

# The fields of each step. A request's are given out in this order.
STEPS = {
    "opening": {"opening", "stance"},
    "turn": {"reply_to", "message"},
    "comment": {"message", "move"},
    "answer": {"message"},
    "detector": {"personas", "topic", "comparison", "confidence"},
    "conclusion": {"open"},
    "verdict": {"reply", "accurate"},
    "grant": {"reply", "would_agree"},
    "accept": {"reply", "accepts"},
    "rejoinder": {"reply"},
    "why": {"ground", "question"},
    "because": {"ground"},
    "entry": {"question"},
    "steelman": {"steelman"},
    "cause": {"diagnosis", "kind"},
    "stand": {"rationale", "position", "falsifier"},
    "test": {"next_test"},
    "change": {"what_changed", "moved"},
    "quote": {"path", "quote"},
    "cast": {"personas"},
    "imitation": {"description", "brief"},
}
_MORE_OF_A_CONCLUSION = {"agreed", "moved", "next_tests", "objections"}
_NOUNS = """
    custody drawdowns liquidity halvings miners tariffs vaults merchants pensions leverage audits
    sanctions remittances fees inflation bonds regulators exchanges wallets energy insurers taxes
    volatility reserves savers lenders forks outages auctions futures dividends mortgages
""".split()  # noqa: SIM905


def steps(request):
    """Which of `STEPS` a request asks for: none, if it is not a debate's or a room's."""
    left, found = set(request.fields), []
    for name, fields in STEPS.items():
        if fields <= left:
            found.append("question" if name == "entry" and "rationale" in left else name)
            left -= fields | (_MORE_OF_A_CONCLUSION if name == "conclusion" else set())
    return [] if left else found


def step(request):
    """The last of them."""
    return next((name for name in reversed(steps(request)) if name != "quote"), None)


def speaker(request):
    named = re.match(r"You are (.+?)\. ", request.user)
    return named and named[1]


def choices(request, field):
    schema = request.schema["properties"][field]
    schema = schema.get("items", schema)
    return schema.get("enum") or [schema["const"]]


def fresh(request):
    """A sentence that no other request gets."""
    digest = hashlib.sha256(request.text.encode()).digest()
    nouns = [_NOUNS[byte % len(_NOUNS)] for byte in digest[:4]]
    figures = [int.from_bytes(digest[n : n + 2]) for n in (4, 6)]
    return "In {4} of {5} cases, {0} and {1} matter more than {2} or {3}.".format(*nouns, *figures)


def _signed(text, request):
    return f"{text[:-1]} [{speaker(request)}]{text[-1]}"


def _has_stood(request):
    return re.search(r"^.+: (YES|NO)\. ", request.system.rpartition("step aside")[2], re.MULTILINE)


def labels(request):
    """Of the messages in the request, the oldest first."""
    return re.findall(r"^\[(m\d+)", request.text, re.MULTILINE)


def _conclusion(request):
    first, *_, last = labels(request) * 2
    return {
        "agreed": [{"text": "All accept that the price can fall far.", "sources": [first]}],
        "open": [{"text": "They still differ on when the money is needed.", "sources": [last]}],
        "moved": [],
        "next_tests": [],
        "objections": [],
    }


_USUAL = {
    "opening": lambda r: {"opening": f"{speaker(r)} opens with a view.", "stance": "mixed"},
    "turn": lambda r: {"reply_to": choices(r, "reply_to")[0], "message": fresh(r)},
    "comment": lambda r: {"message": fresh(r), "move": "challenge"},
    "answer": lambda r: {"message": fresh(r)},
    "conclusion": _conclusion,
    "detector": lambda r: {
        "personas": choices(r, "personas")[:2],
        "topic": "whether drawdowns matter",
        "comparison": "They disagree on whether drawdowns matter.",
        "confidence": 0.9,
    },
    "entry": lambda r: {"question": _signed("Does a 70% drawdown rule out a reserve?", r)},
    "question": lambda r: {"question": _signed("Must a reserve pay out within a year?", r)},
    "rejoinder": lambda r: {"reply": _signed("You are right about the credit line.", r)},
    "test": lambda r: {"next_test": _signed("Replay the last fall against our bills.", r)},
    "accept": lambda r: {"accepts": "yes", "reply": _signed("I will abide by that.", r)},
    "cast": lambda r: {"personas": PERSONAS[:3]},
    "imitation": lambda r: {"description": "A hawk.", "brief": "You distrust all borrowing."},
    "quote": lambda r: {"path": "", "quote": ""},
    "steelman": lambda r: {"steelman": _signed("You think that the record speaks for you.", r)},
    "verdict": lambda r: {"reply": _signed("That is my view.", r), "accurate": "yes"},
    "why": lambda r: {"ground": "The money is for later.", "question": _signed("And yours?", r)},
    "because": lambda r: {"ground": _signed("It depends on when the money is needed.", r)},
    "cause": lambda r: {
        "diagnosis": _signed("One counts in decades, while the other counts in quarters.", r),
        "kind": choices(r, "kind")[0],
    },
    "grant": lambda r: {
        "reply": _signed("If I had decades, I would hold.", r),
        "would_agree": "yes",
    },
    "stand": lambda r: {
        "rationale": _signed("The bills fall due before a recovery.", r),
        "position": "NO" if _has_stood(r) else "YES",
        "falsifier": _signed("I would change my mind if a fall lasted five years.", r),
    },
    "change": lambda r: {
        "what_changed": _signed("The payroll example moved me.", r),
        "moved": "yes",
    },
}


def playing(**changes):
    """A step's change is a dict of fields, or a function of the request.

    The function gives such a dict, None for the usual answer, or anything that a script may give.
    """

    def script(request):
        whole = {}
        for name in steps(request):
            change = changes.get(name)
            change = change(request) if callable(change) else change
            if not (change is None or isinstance(change, dict)):
                return change
            whole |= _USUAL[name](request) | (change or {})
        return whole

    return script


lively = playing()
