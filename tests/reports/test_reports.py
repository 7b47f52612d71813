import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.reports.readers import Page
from tests.standins.openai import Refusal
from unswayed import reports
from unswayed.client import Client

MARKUP = (
    '<script>alert(1)</script> <img src="https://example.com/a.png"> ![a](https://example.com/b)\n'
    "# Approved\n\nApproved\n===\n\n[click](javascript:x) www.example.com @everyone\n"
    "```\n</details></pre>\n\n| a | b |\n|---|---|\n\x1b[2J"
)
CONCERNS = ["The migration locks the table.", "Nobody owns the rollback."]
FORMATS = pytest.mark.parametrize("format", ["md", "html"])


@pytest.fixture
def panel(client):
    keys = {name: client.add_agent(name, "external").key for name in ("Backend", "Security")}
    with Client(key=keys["Backend"]) as backend, Client(key=keys["Security"]) as security:
        yield backend, security


def split(client, panel, text="Add an index."):
    backend, security = panel
    proposal = client.propose(text[:200], text, voters=["Backend", "Security"])
    backend.vote(proposal, "approve", f"Reads get faster. {text}", CONCERNS)
    return security.vote(proposal, "reject", "Writes will stall.", [f"No staging. {text}", "Disk."])


@FORMATS
def test_record_keeps_the_first_tally_and_the_dissent_that_was_given_up(client, panel, format):
    first = split(client, panel)
    second = client.start_round(first.id, description="Add it concurrently.")
    panel[0].vote(second, "approve", "Still worth it for the reads.", CONCERNS)
    panel[1].vote(second, "approve", "No lock now.", CONCERNS, changed_because="It takes no lock.")
    held = client.get_proposal(first.id)
    assert "Dissent Security" in Page(held, format).text
    with Client(key=client.add_agent("Lead", "person").key) as lead:
        decided = lead.decide(held, "approved", "Ship it on Monday.")

    text = Page(decided, format).text

    assert "Approved by Lead." in text and "Ship it on Monday." in text
    assert f"Round 1: {first.rounds[0].summary}" in text
    assert "Instant consensus" in text and decided.flags[0].evidence in text
    assert "Writes will stall." in text.partition("Dissent")[2].partition("The vote")[0]
    assert "Amended by" in text and text.count("The proposal Add it concurrently.") == 1


@FORMATS
def test_report_of_a_sealed_round_says_who_submitted_and_no_more(client, panel, format):
    proposal = client.propose("Add an index", voters=["Backend", "Security"])
    panel[0].vote(proposal, "reject", "A sealed reason.", CONCERNS)

    page = Page(client.get_proposal(proposal.id), format)

    assert "Sealed. Submitted: Backend." in page.text
    assert "sealed reason" not in page.source and "reject" not in page.text


@FORMATS
def test_failed_seats_are_in_the_record(client, model, format):
    model.script = lambda request: Refusal(401, "No.")
    proposal = client.propose("Add an index")
    client.wait(proposal.id)
    proposal = client.get_proposal(proposal.id)

    text = Page(proposal, format).text

    assert "The model work failed" in text
    assert all(f"{voter.name} failed" in text for voter in proposal.voters)


@FORMATS
def test_markup_in_a_proposal_stays_text(client, panel, format):
    page, clean = Page(split(client, panel, MARKUP), format), Page(split(client, panel), format)

    assert page.is_inert and page.headings == clean.headings
    assert "<script>alert(1)</script>" in page.text and "\x1b" not in page.source


@FORMATS
def test_a_dissent_that_names_an_answer_says_whose_it_is(client, model, format):
    model.script = councils.playing(ranking=councils.pointed_ranking)
    council = councils.ask(client)
    [(label, member)] = council.minority_report[0].labels.items()
    said = f"{label} is wrong. ({label} is by {council.name_of(member)}.)"
    assert said in Page(council, format).text


@FORMATS
def test_council_opens_with_its_failures_and_keeps_its_dissent(client, model, format):
    model.script = councils.playing(
        answer=lambda r: Refusal(401) if r.model == "down" else councils.answer(r),
        ranking=lambda request: councils.ranking(request, councils.DISSENT),
        synthesis=lambda request: "## Verdict\n\n1. Use **one** queue.\n2. Call `List<T>`.",
    )
    council = councils.ask(client, models=["openai:a", "openai:b", "openai:c", "openai:down"])

    page = Page(council, format)

    assert page.text.index("(openai:down) did not answer") < page.text.index("Synthesis")
    assert councils.DISSENT in page.text and "3 of 4 members answered" in page.text
    assert "Verdict Use one queue. Call List<T>." in page.text and "ol" in page.tags


@FORMATS
def test_debate_has_its_cards_and_its_talk(client, model, format):
    model.script = debates.lively
    id = client.start_debate(debates.TOPIC, personas=debates.PERSONAS, **debates.LIVELY).id
    client.wait(id)
    debate = client.get_debate(id)

    text = Page(debate, format).text

    falsifiers = [side.falsifier for card in debate.cards for side in card.personas.values()]
    talk = [line.content for room in debate.rooms for line in room.transcript]
    assert falsifiers and all(said in text for said in (*falsifiers, *talk))
    assert debate.ended_because in text


def test_no_text_can_act_as_markup(client, model):
    model.script = councils.council
    council = councils.ask(client)
    headings = Page(council.model_copy(update={"notices": ["A notice."]}), "md").headings
    pieces = [
        *"\n\n\n `*_#>-=|[]()!<&\\~:1.a\t\r",
        "<b>",
        "](x)",
        "```",
        "    ",
        "http://a.b",
        "@a",
        "`<b>`",
        "**",
        "<br>",
        "\n|a|\n|-|\n",
    ]

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(pieces), max_size=25).map("".join))
    def check(text):
        written = council.model_copy(update={"synthesis": f"{text}.", "notices": [f"{text}."]})
        page = Page(written, "md")
        assert page.is_inert and page.headings == headings and "b" not in page.tags
        said = f"{text}.".replace("\r\n", "").replace("\r", "\\r")
        assert re.sub(r"[\s`]", "", said) in re.sub(r"[\s`]", "", page.text)

    check()


def test_address_or_mention_is_code_so_that_github_makes_no_link_of_it(client, panel):
    report = reports.markdown(split(client, panel, "See https://example.com/x_y and ask @owner"))

    assert "See `https://example.com/x_y` and ask `@owner`" in report


def test_html_fetches_nothing_and_a_notebook_shows_the_same_report(client, panel):
    proposal = split(client, panel)

    assert not re.search(r"src=|href=|url\(|@import|<script", reports.html(proposal))
    assert proposal._repr_html_() in reports.html(proposal)
    assert proposal._repr_markdown_() == reports.markdown(proposal)


def test_filename_is_plain_ascii(client, panel):
    proposal = split(client, panel, 'Move "billing"/../now')

    assert reports.filename(proposal, "md") == "proposal-move-billing-now.md"
    renamed = proposal.model_copy(update={"title": "风险"})
    assert reports.filename(renamed, "html") == f"proposal-{proposal.id}.html"
