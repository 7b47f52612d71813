"""A scripted review of a diff, with every kind of finding in it."""

from tests.proposals.scripts import ballot, panel

DIFF = '''\
Simplify refunds

- Drop the running total from the check.

diff --git a/shop/refund.py b/shop/refund.py
index 3b18e51..a042389 100644
--- a/shop/refund.py
+++ b/shop/refund.py
@@ -12,11 +12,11 @@ class TooMuch(Exception):
 def refund(order, amount):
     """Pays `amount` back to the customer."""
     ledger.open(order)
-    audit(order, amount)
-    if amount > order.paid - order.refunded:
+    if amount > order.paid:
         raise TooMuch(order.id)
     order.refunded += amount
+    log.info("refunded %s" % amount)
     gateway.pay_out(order.card, amount)
     return ledger.close(order)
\x20
\x20
diff --git a/shop/labels.py b/shop/labels.py
index 9c1d2e0..77ab310 100644
--- a/shop/labels.py
+++ b/shop/labels.py
@@ -3,2 +3,3 @@
 def label(order):
-    return order.name or "Guest"
+    name = order.name.upper()
+    return name or "Guest"
diff --git a/uv.lock b/uv.lock
index 1111111..2222222 100644
--- a/uv.lock
+++ b/uv.lock
@@ -1 +1 @@
-revision = 1
+revision = 2
'''
CALLER = """\
def post(order, amount):
    with order.lock:
        refund(order, amount)
    return {"left": order.paid - order.refunded}
"""


def concern(severity, path, line, quote, risk, fix=None):
    place = {"path": path, "line": line, "quote": quote}
    return {"severity": severity, **place, "risk": risk, "fix": fix}


TWICE = concern(
    *("blocker", "shop/refund.py", 15, "if amount > order.paid:\n    raise TooMuch(order.id)"),
    "The check ignores earlier refunds, so two full refunds both pass and more is paid out than "
    "came in.",
    "Compare with `order.paid - order.refunded` again.",
)
TWICE_AGAIN = TWICE | {
    "risk": "Earlier refunds are no longer subtracted in the check: a second full refund passes, "
    "and more is paid out than came in."
}
NAMELESS = concern(
    *("major", "shop/labels.py", 4, "name = order.name.upper()"),
    "A guest's order has no name, so `label` raises `AttributeError` before the fallback.",
    'Use `(order.name or "Guest").upper()`.',
)
UNAUDITED = concern(
    *("minor", "shop/refund.py", 15, "audit(order, amount)"),
    "The audit call is gone, and the commit message does not say why.",
)
RACE = concern(
    "blocker", "shop/refund.py", 20, "return ledger.close(order)", "No lock guards the ledger."
)
NEGATIVE = concern(
    "minor", "api.py", 4, 'return {"left": order.paid - order.refunded}', "`left` can go negative."
)
INVENTED = concern("minor", "shop/refund.py", 90, "retries = 0", "A timeout is never tried again.")
UNTESTED = concern("minor", None, None, None, "No test covers a partial repayment.")
RAISED = {"a": [TWICE, NAMELESS, UNTESTED], "b": [TWICE_AGAIN, UNAUDITED], "c": [RACE, NEGATIVE]}
RAISED["c"].append(INVENTED)

REFUTED = {"verdict": "refuted", "path": "api.py", "line": 2, "quote": "with order.lock:"} | {
    "reason": "Its only caller holds the order's lock for the whole call."
}
CONFIRMED = {"verdict": "confirmed", "reason": "The old line allowed for a name of `None`."} | {
    key: NAMELESS[key] for key in ("path", "line", "quote")
}


def reviewing(raised=RAISED):
    def script(request):
        if "verdict" in request.fields:
            return REFUTED if RACE["risk"] in request.user else CONFIRMED
        if "vote" in request.fields:
            return ballot(request, concerns=raised[request.model])
        return panel()(request)

    return script


def start(team, voters=0, **fields):
    """Its path. Three seats review it, each on a model of its own."""
    caller = team.author.post("/api/files", files={"file": ("api.py", CALLER.encode())}).json()
    body = {"title": "Simplify refunds", "description": DIFF, "files": [caller["id"]]}
    team.propose(voters, models=[f"openai:{name}" for name in RAISED], **body | fields)
    return f"/proposals/{team.id}"


def finished(team, model, raised=RAISED, **fields):
    model.script = reviewing(raised)
    path = start(team, **fields)
    assert team.admin.settled(team.id)["status"] == "finished"
    return path
