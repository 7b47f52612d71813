"""What the outline of a proposal holds, whatever renders it."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.pages.readers import sign_in, stranger
from tests.proposals.scripts import panel
from tests.proposals.states import regrouped
from tests.reports.readers import Page
from unswayed import reports
from unswayed.reports import as_text

TEXT = "Move billing to events, by the zebra plan."


@pytest.fixture
def split(client, model):
    model.script = panel(Tester="reject")
    id = client.propose("Billing", TEXT).id
    client.wait(id)
    return client.get_proposal(id)


def test_every_concern_of_a_revealed_round_stands_once_under_its_own_author(split):
    # Few texts, so that voters repeat each other, in groups that may be wrong or missing.
    raised = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3)), min_size=2, max_size=4)
    rounds = st.lists(st.lists(raised, min_size=3, max_size=3), min_size=3, max_size=3)
    assert [len(round.opinions) for round in split.rounds] == [3, 3, 3]

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(rounds)
    def check(drawn):
        proposal, expected = split.model_copy(deep=True), []
        for round, voters in zip(proposal.rounds, drawn, strict=True):
            for opinion, points in zip(round.opinions, voters, strict=True):
                opinion.concerns = [f"worker.py:{round.round_number}{n} fails" for n, _ in points]
                opinion.details = opinion.details[:1] * len(points)
                expected += [(proposal.names[opinion.agent_id], text) for text in opinion.concerns]
            places = [group for points in voters for _, group in points]
            round.findings = regrouped(round.opinions, places)
        proposal.findings = proposal.rounds[-1].findings
        plain = as_text.document(reports.of(proposal))
        for shown in (plain, Page(proposal, "md").text, Page(proposal, "html").text):
            whole = shown.partition("Findings in full")[2]
            assert sorted(re.findall(r"(\w+): (worker.py:\d+ fails)", whole)) == sorted(expected)
            assert whole.count("worker.py") == len(expected)

    check()


def test_the_verdict_leads_and_the_text_comes_last_and_once(split):
    report = reports.of(split)
    whole, short = as_text.document(report), as_text.document(report.short())

    assert whole.startswith("Escalated to a person") and short.startswith("Escalated to a person")
    assert report.sections[-1].name == "text" and whole.count(TEXT) == 1 and TEXT not in short
    assert all(text in short for one in split.rounds[-1].opinions for text in one.concerns)


def test_a_page_shows_each_concern_under_its_author_with_its_code(team, org):
    id = team.propose(voters=3)["id"]
    for n, voter in enumerate(team.voters):
        said = [f"worker.py:{n} calls `retry<T>()` twice.", f"Disk {n} is full."]
        opinion = {"vote": "reject", "reasoning": f"Reason {n}.", "concerns": said}
        voter.ok("POST", f"/api/proposals/{id}/opinions", **opinion)
    with stranger(org.admin.base_url, cookies={"unswayed": sign_in(org.admin)}) as browser:
        page = browser.get(f"/proposals/{id}").text
    names = team.read()["names"]

    cells = re.findall(r'data-by="([^"]+)">(.*?)</td>', page, re.DOTALL)
    for n, voter in enumerate(team.voters):
        for text in (f"worker.py:{n} calls <code>retry&lt;T&gt;()</code>", f"Disk {n} is"):
            assert {by for by, cell in cells if text in cell} == {names[voter.id]}
