"""How each format shows findings. These need no store: the proposal is made by the rules alone."""

import re
from urllib.parse import unquote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.proposals.states import agent, at, opened, voted
from tests.reports.readers import Page
from unswayed import reports
from unswayed.cli.terminal import for_log
from unswayed.proposals import answering, moves, sealing
from unswayed.proposals.bodies import NewAnswer
from unswayed.proposals.resources import Examination, Skipped
from unswayed.reports import as_annotations, as_text
from unswayed.reports.outline import Depth
from unswayed.runs.resources import RunState

LEAD = agent("lead", role="admin")
BLOCKER = {"text": "Refunds can pass twice.", "severity": "blocker", "path": "pay.py", "line": 9}
SIGNS = [*"\n\r `*_#>|[]()!<&\\%,:=\x85", "::", "##[", "%0A", "<b>", "</details>", "<!--", "-->"]
SIGNS += ["@ada", "#12", "GH-1", "www.a.bc", "http://a.b", "![a](b)", "\n::error::", "\n\n# "]
HOSTILE = st.lists(st.sampled_from(SIGNS), max_size=12).map(lambda signs: f"x{''.join(signs)}x")


def seen(state):
    run = RunState.model_construct(status="finished", snapshot_id=None, error=None)
    around = sealing.Surroundings(run, names={"author": "Author", "lead": "lead"})
    return sealing.view(state, sealing.Reader(LEAD), around)


def nits(voter, number):
    return [{"text": f"Nit {voter}{n}.", "path": f"{voter}{n}.py"} for n in range(number)]


@pytest.fixture
def held():
    state = voted(opened(), 0, concerns=nits("a", 12))
    return voted(state, 1, second=100, concerns=[*nits("b", 12), BLOCKER])


def summary(state):
    return as_text.document(reports.of(seen(state)).down_to(Depth.SUMMARY))


def test_a_blocker_leads_and_nits_are_capped_but_all_in_the_record(held):
    shown, record = summary(held), reports.markdown(seen(held))
    [blocker] = held.round.blockers

    assert shown.split("\n\n")[1:3] == [
        "## Findings: 1 blocker, 24 minor",
        f"Blocker at pay.py:9 (raised by 1, unexamined, new, {blocker.id})\n  {BLOCKER['text']}",
    ]
    assert shown.count("Nit ") == 6 and "And 18 more minor findings" in shown
    assert f"unswayed finding {blocker.id} fixed|dismissed" in shown
    assert all(f"**Voter 1:** {nit['text']}" in record for nit in nits("b", 12))


def test_a_dissenters_nits_are_listed_however_many_the_others_have():
    state = voted(opened(policy={"max_rounds": 1}), 0, concerns=nits("a", 12))
    own = [nit | {"severity": "minor"} for nit in nits("b", 2)]
    shown = summary(voted(state, 1, "reject", concerns=own))

    assert "Nit b0." in shown and "Nit b1." in shown and "Nit a11." not in shown


def test_a_settled_finding_stays_folded_with_its_reason(held):
    note = NewAnswer(state="dismissed", note="The ledger refuses it.")
    state = answering.answer(held, at(200), LEAD, held.round.blockers[0].id, note)
    refuted = state.round.findings[0]
    refuted.verdict, refuted.examination = "refuted", Examination(model="m", reason="It is named.")
    proposal = seen(state)

    for written in (reports.comment(proposal), reports.html(proposal)):
        before, folded = re.split("</?details>", written)[:2]
        assert "lead: The ledger refuses it." in folded and "It is named." in folded
        assert BLOCKER["text"] not in before and "unswayed finding" not in written
    assert "::error" not in as_annotations.annotations(proposal)


def test_an_approval_names_the_files_that_nobody_read(held):
    held.round.skipped = [Skipped(path=f"v/{n}.lock", reason="lock file") for n in range(30)]

    assert "v/9.lock (lock file), and 20 more" in reports.comment(seen(held))
    assert "v/29.lock" in reports.markdown(seen(held))


def test_the_record_has_the_concerns_of_a_round_that_was_cut_short():
    state = voted(opened(), 0, concerns=[BLOCKER, "Nobody owns it."])
    record = reports.markdown(seen(moves.escalate(state, at(5), agent("v1"), None)))

    assert "**Voter 0:** Refunds can pass twice. (blocker; pay.py:9)" in record


def test_a_comment_fits_github_and_keeps_the_dissent(held):
    proposal = seen(held)
    grave = proposal.findings[0].model_copy(update={"path": "<界" * 500, "fix": "<" * 2000})
    proposal.findings = [grave] * 60
    proposal.rounds[0].opinions[1].vote = "reject"
    proposal.rounds[0].opinions[1].reasoning = "I object. " + "界" * 20_000
    comment = reports.comment(proposal)

    assert comment.startswith("<!-- unswayed -->\n") and len(comment.encode()) <= 60_000
    assert "I object." in comment and "more, in the whole record" in comment


def test_no_text_can_act_in_a_comment_an_annotation_or_a_log(held, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    proposal = seen(held)
    finding = proposal.findings[0]
    proposal.findings, proposal.settled_findings = [finding], [finding]
    finding.fix = "Mend it."
    clean = Page(proposal, "comment")

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(HOSTILE)
    def check(text):
        finding.concerns[0].text = finding.path = finding.fix = text
        page = Page(proposal, "comment")
        assert [t for t in page.tags if t != "code"] == [t for t in clean.tags if t != "code"]
        assert not re.search(r"@\w|#\d|GH-\d|www\.|://", page.outside_code)
        assert page.comments == [" unswayed "]

        [line] = as_annotations.annotations(proposal).splitlines()
        _, command, message = line.split("::", 2)
        named = dict(pair.split("=", 1) for pair in command.removeprefix("error ").split(","))
        said = text.replace("\r\n", "\n").replace("\r", r"\r").replace("\x85", r"\x85")
        assert list(named) == ["file", "line", "title"] and unquote(named["file"]) == said
        assert unquote(message) == f"{said}\nFix: {said}"

        logged = for_log(as_text.document(reports.of(proposal)))
        assert "##[" not in logged and not re.search(r"(?m)^\s*::", logged)

    check()
