"""A change in git, from what the seats read to the findings that stand."""

import json

import pytest

from tests.proposals.scripts import ballot, panel, round_of, seat_of
from tests.repos.repo import Repo
from tests.standins.loopback import Call, Refusal

BEFORE = """\
from shop import ledger


def refund(order, amount):
    \"\"\"The caller holds the order's lock.\"\"\"
    ledger.open(order)
    audit(order)
    notify(order)
    if amount > order.paid - order.refunded:
        raise TooMuch
    order.refunded += amount
    return ledger.close(order)


def label(order):
    return order.name
"""
BROKEN = BEFORE.replace(" - order.refunded:", ":").replace("order.name", "order.name.upper()")
CALLER = "def post(order):\n    with order.lock:\n        refund(order, 5)\n"

TWICE = {
    "severity": "blocker",
    "path": "refund.py",
    "line": 11,
    "quote": "if amount > order.paid:",
    "risk": "Two refunds of the whole amount both pass, so more is paid out than came in.",
    "fix": "Subtract order.refunded.",
}
NAMELESS = TWICE | {
    "line": 16,
    "quote": "return order.name.upper()",
    "risk": "A guest's order has no name, so its label raises AttributeError.",
}
RACE = TWICE | {"line": 11, "quote": "order.refunded += amount", "risk": "No lock guards the sum."}
LOCKED = {"path": "api.py", "line": 2, "quote": "with order.lock:", "reason": "The caller locks."}
CONFIRMED = {"verdict": "confirmed", "reason": "It is so."} | {
    key: NAMELESS[key] for key in ("path", "line", "quote")
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "shop")
    repo.commit({"refund.py": BEFORE, "api.py": CALLER}, "Begin")
    repo.git("switch", "--create", "work")
    repo.commit({"refund.py": BROKEN}, "Simplify refunds")
    return repo


@pytest.fixture
def review(cli, repo):
    def run(*options, models=("openai:a", "openai:b", "openai:c")):
        seats = [part for name in models for part in ("--model", name)]
        where = ["--git", "main...HEAD", "--repo", repo.path]
        done = cli("review", *where, *seats, "--advisory", "--json", *options)
        return done.exit_code, json.loads(done.stdout)

    return run


def raising(examiner=CONFIRMED, vote="approve", **concerns):
    """The seats on the models named add these concerns to their usual ones."""

    def script(request):
        if "verdict" in request.fields:
            return examiner(request) if callable(examiner) else examiner
        if "vote" not in request.fields:
            return panel()(request)
        said = ballot(request, vote)
        return said | {"concerns": [*concerns.get(request.model, ()), *said["concerns"]]}

    return script


def examinations(model):
    return [request for request in model.requests if "verdict" in request.fields]


def grave(findings):
    return [one for one in findings if one["severity"] != "minor"]


def test_a_seat_quotes_a_file_outside_the_diff_and_an_invented_quote_is_marked(review, model):
    def script(request):
        if seat_of_or_none(request) != "Logic reviewer":
            return panel()(request)
        if not request.calls:
            return Call("read_file", {"path": "api.py"})
        line = request.results[0].split("\n3 ")[1].split("\n")[0]
        read = RACE | {"severity": "minor", "path": "api.py", "line": 1, "quote": line}
        invented = TWICE | {"severity": "minor", "quote": "order.paid = 0"}
        return ballot(request, concerns=[read, invented])

    def seat_of_or_none(request):
        return seat_of(request) if "vote" in request.fields else None

    model.script = script
    code, proposal = review()
    placed = [(f["path"], f["line"], f["quoted"]) for f in proposal["findings"] if f["path"]]
    assert (code, placed) == (0, [("api.py", 3, True), ("refund.py", 11, False)])
    # The hunk begins below this line of its function, and the import lies outside it.
    assert "4 def refund(order, amount):" in model.requests[0].system
    assert "import ledger" not in model.requests[0].system


def test_a_false_finding_is_refuted_by_another_model_that_is_not_told_whose_it_is(review, model):
    model.script = raising(LOCKED | {"verdict": "refuted"}, a=[RACE])
    code, proposal = review()
    [asked], [refuted] = examinations(model), grave(proposal["rounds"][0]["findings"])
    assert asked.model != "a" and RACE["risk"] in asked.user and "Logic" not in asked.text
    assert (refuted["verdict"], refuted["examination"]["reason"]) == ("refuted", LOCKED["reason"])
    assert (code, grave(proposal["findings"]), proposal["settled_findings"]) == (0, [], [refuted])


@pytest.mark.parametrize(
    "examiner",
    [LOCKED | {"verdict": "refuted", "quote": "with other.lock:"}, Refusal(400, "No."), "Prose."],
)
def test_a_blocker_stands_unless_its_refutation_has_a_true_quote(review, model, examiner):
    model.script = raising(examiner, a=[TWICE])
    code, proposal = review()
    first = proposal["findings"][0]
    assert (code, first["verdict"], first["line"], first["quoted"]) == (4, "unsure", 9, True)
    assert "open_blocker" in [flag["reason"] for flag in proposal["flags"]]


def test_a_blocker_from_two_seats_holds_an_approval_with_no_examination(review, model):
    model.script = raising(a=[TWICE], b=[TWICE])
    code, proposal = review()
    [blocker] = grave(proposal["findings"])
    assert (code, blocker["verdict"], len(blocker["concerns"])) == (4, "unexamined", 2)
    assert not examinations(model)


def test_a_blocker_that_a_second_seat_takes_for_a_nit_is_examined_by_the_third(review, model):
    model.script = raising(a=[NAMELESS], b=[NAMELESS | {"severity": "minor"}])
    [blocker] = grave(review()[1]["findings"])
    assert (len(blocker["concerns"]), blocker["verdict"]) == (2, "confirmed")
    assert [request.model for request in examinations(model)] == ["c"]


def test_small_seats_examine_nothing_and_read_the_changed_files_whole(review, model):
    model.script = raising(**{"a-1b": [TWICE]})
    code, proposal = review(models=["openai:a-1b", "openai:b-1b"])
    assert (code, proposal["findings"][0]["verdict"]) == (4, "unexamined")
    assert not examinations(model) and not model.requests[0].tools
    assert "1 from shop import ledger" in model.requests[0].system


def test_a_rejection_that_rests_on_a_refuted_finding_is_voted_on_again(review, model):
    first = raising(LOCKED | {"verdict": "refuted"}, "reject", a=[RACE])
    model.script = lambda request: (first if round_of(request) == 1 else panel())(request)
    code, proposal = review()
    assert (code, [one["consensus"] for one in proposal["rounds"]]) == (0, ["rejected", "approved"])
    briefed = next(request.system for request in model.requests if round_of(request) == 2)
    assert "A cross-examination refuted this: The caller locks. api.py:2 reads" in briefed


@pytest.mark.parametrize("again", [[NAMELESS | {"line": 18}], []])
def test_a_second_push_shows_one_finding_fixed_and_one_open(review, model, repo, again):
    model.script = raising(a=[TWICE, NAMELESS])
    assert review("--ref", "pr")[0] == 4
    mended = "import os\n\n" + BROKEN.replace("order.paid:", "order.paid - order.refunded:")
    repo.commit({"refund.py": mended}, "Subtract what was refunded")
    model.script = raising(a=again)
    code, proposal = review("--ref", "pr")
    found = [
        (f["concerns"][0]["text"], f["state"]) for f in grave(proposal["rounds"][0]["findings"])
    ]
    assert (code, found) == (4, [(NAMELESS["risk"], "open"), (TWICE["risk"], "fixed")])
    assert [(one["line"], one["verdict"]) for one in grave(proposal["findings"])] == [
        (18, "confirmed")
    ]


def test_a_finding_that_a_person_dismissed_is_not_raised_again(review, model, repo, client):
    model.script = raising(a=[NAMELESS])
    earlier = review("--ref", "pr")[1]["findings"][0]
    repo.commit({"api.py": CALLER + "\n"}, "Tidy")
    assert review("--ref", "pr")[0] == 4
    # The answer to the first push reaches the second, and the third.
    client.answer_finding(earlier["id"], "dismissed", "Guests get a name at checkout.")
    assert review("--ref", "pr")[0] == 0
    repo.commit({"api.py": CALLER + "\n\n"}, "Tidy more")
    model.requests.clear()
    code, proposal = review("--ref", "pr")
    assert (code, grave(proposal["findings"]), examinations(model)) == (0, [], [])
    assert "A person marked this as dismissed: Guests get" in model.requests[0].system


def test_a_pasted_lock_file_is_named_and_not_read_and_alone_is_not_approved(cli, model):
    lock = "--- a/uv.lock\n+++ b/uv.lock\n@@ -1 +1 @@\n-hash = 1\n+hash = 2\n"
    model.script = panel()
    refused = cli("review", "-", input=lock)
    assert refused.exit_code == 1 and "uv.lock (lock file)" in refused.stderr
    assert not model.requests
    both = lock + "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n"
    proposal = json.loads(cli("review", "-", "--json", input=both).stdout)
    assert proposal["rounds"][0]["skipped"] == [{"path": "uv.lock", "reason": "lock file"}]
    assert not any("hash = 2" in request.text for request in model.requests)
