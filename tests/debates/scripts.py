"""A model that plays a whole debate: threads, two rooms, their cards and a challenge.

    model.script = lively
    client.start_debate(TOPIC, personas=PERSONAS, **LIVELY)

It works with any personas. `playing` changes single steps. Each line of a room ends with its
speaker's name in brackets, so that a test can see whose call wrote it.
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

STEPS = {
    "opening": {"opening", "stance"},
    "turn": {"reply_to", "message"},
    "comment": {"message", "move"},
    "detector": {"personas", "topic", "comparison", "confidence"},
    "entry": {"question"},
    "steelman": {"steelman"},
    "verdict": {"reply", "accurate"},
    "why": {"ground", "question"},
    "because": {"ground"},
    "cause": {"diagnosis", "kind"},
    "grant": {"reply", "would_agree"},
    "stand": {"rationale", "position", "falsifier"},
    "change": {"what_changed", "moved"},
}
_NOUNS = """
    custody drawdowns liquidity halvings miners tariffs vaults merchants pensions leverage audits
    sanctions remittances fees inflation bonds regulators exchanges wallets energy insurers taxes
    volatility reserves savers lenders forks outages auctions futures dividends mortgages
""".split()  # noqa: SIM905


def step(request):
    """Which of `STEPS` a request is, or None if it is not a debate's or a room's."""
    return next((name for name, fields in STEPS.items() if request.fields == fields), None)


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


_USUAL = {
    "opening": lambda r: {"opening": f"{speaker(r)} opens with a view.", "stance": "mixed"},
    "turn": lambda r: {"reply_to": choices(r, "reply_to")[0], "message": fresh(r)},
    "comment": lambda r: {"message": fresh(r), "move": "challenge"},
    "detector": lambda r: {
        "personas": choices(r, "personas")[:2],
        "topic": "whether drawdowns matter",
        "comparison": "They disagree on whether drawdowns matter.",
        "confidence": 0.9,
    },
    "entry": lambda r: {"question": _signed("Does a 70% drawdown rule out a reserve?", r)},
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
        name = step(request)
        change = changes.get(name)
        change = change(request) if callable(change) else change
        if change is None or isinstance(change, dict):
            return _USUAL[name](request) | (change or {})
        return change

    return script


lively = playing()
