"""A small change, and three scripted seats that raise a dozen concerns about it."""

from tests.proposals.scripts import ballot, panel
from tests.repos.repo import Repo

BEFORE = """\
from shop import ledger, mail


def refund(order, amount):
    ledger.open(order)
    if amount > order.paid - order.refunded:
        raise TooMuch
    ledger.note(order, amount)
    audit(order)
    order.refunded += amount
    return ledger.close(order)


def label(order):
    return order.name


def receipt(order):
    return mail.send(order.email, label(order))
"""
AFTER = (
    BEFORE.replace(" - order.refunded:", ":")
    .replace("order.name", "order.name.upper()")
    .replace("label(order))", "label(order), retries=5)")
)
MENDED = AFTER.replace("order.paid:", "order.paid - order.refunded:")
CALLER = "def post(order):\n    with order.lock:\n        refund(order, 5)\n"


def concern(severity, line, risk, fix):
    quote = AFTER.splitlines()[line - 1].strip()
    place = {"path": "shop/refund.py", "line": line, "quote": quote}
    return {"severity": severity, "risk": risk, "fix": fix} | place


TWICE = concern(
    "blocker",
    6,
    "The check no longer subtracts what was refunded, so two refunds of the whole amount both "
    "pass and more is paid out than came in.",
    "Compare the amount with `order.paid - order.refunded`.",
)
TWICE_AGAIN = TWICE | {
    "risk": "The check no longer subtracts what was refunded: a second whole refund passes.",
    "fix": "Restore the subtraction, and test two refunds in a row.",
}
NAMELESS = concern(
    "major",
    15,
    "A guest's order has no name, so `label` raises AttributeError and no receipt is sent.",
    "Fall back to the order's number.",
)
RACE = concern(
    "blocker", 10, "No lock guards the sum, so two requests can lose an update.", "Lock."
)
INVENTED = concern("minor", 8, "The note is written in cents.", "Convert.") | {"quote": "cents(x)"}
CONCERNS = {
    "a": [
        TWICE,
        concern("minor", 19, "Five retries is a bare number with no name.", "Name it."),
        concern("minor", 1, "Importing mail here ties refunds to its settings.", "Pass it in."),
        concern("minor", 14, "No test covers an upper-cased label.", "Add one."),
    ],
    "b": [
        TWICE_AGAIN,
        NAMELESS,
        INVENTED,
        concern("minor", 18, "A retried send may deliver the receipt twice.", "Send a key."),
    ],
    "c": [
        RACE,
        concern("minor", 7, "TooMuch does not say how much could be refunded.", "Say it."),
        concern("minor", 15, "Upper-casing changes Turkish dotted letters.", "Leave the case."),
        concern("minor", 4, "A negative amount is accepted, as it was before.", "Refuse it."),
    ],
}
LOCKED = {"path": "shop/api.py", "line": 2, "quote": "with order.lock:", "verdict": "refuted"}
MODELS = [f"openai:{name}" for name in CONCERNS]


def changed(folder):
    repo = Repo(folder)
    repo.commit({"shop/refund.py": BEFORE, "shop/api.py": CALLER, "uv.lock": "a\n"}, "Begin")
    repo.git("switch", "--create", "work")
    repo.commit({"shop/refund.py": AFTER, "uv.lock": "b\n"}, "Simplify refunds")
    return repo


def seats(without=(), **votes):
    def script(request):
        if "verdict" in request.fields:
            if RACE["risk"] in request.user:
                return LOCKED | {"reason": "The only caller holds the order's lock."}
            cited = {key: NAMELESS[key] for key in ("path", "line", "quote")}
            return cited | {"verdict": "confirmed", "reason": "Checkout allows a null name."}
        if "vote" not in request.fields:
            return panel()(request)
        raised = [one for one in CONCERNS[request.model] if one not in without]
        return ballot(request, votes.get(request.model, "approve"), concerns=raised)

    return script
