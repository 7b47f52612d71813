"""A text's kind is stored as it is read, and every door shows it by that."""

import json

import pytest

import unswayed
from tests import documents
from tests.councils import scripts
from tests.pages.readers import sign_in, stranger
from tests.proposals.scripts import panel
from tests.text.test_markdown import DIFF
from tests.text.test_pdf import SCAN
from unswayed.proposals.state import RoundState

SUMS = "It costs 3*400 + 2*150, says __init__.py\nand a second line."
FILES = {
    "a.txt": SUMS.encode(),
    "a.pdf": documents.pdf([SUMS]),
    "a.docx": documents.docx(SUMS.splitlines()),
}


@pytest.mark.parametrize("name", FILES)
def test_a_report_shows_only_markdown_as_markdown(cli, model, tmp_path, name):
    model.script = panel("reject")
    (tmp_path / name).write_bytes(FILES[name])
    proposal = json.loads(cli("review", tmp_path / name, "--json").stdout)
    assert (
        "3*400 + 2*150, says __init__.py\n"
        in cli("show", proposal["id"], "--format", "html").stdout
    )
    assert proposal["text_kind"] == "plain"


def test_a_page_that_was_not_read_is_named_in_the_result(cli, model, tmp_path):
    model.script = panel("reject")
    pages = [documents.writing("Move billing."), SCAN, documents.writing("Soon.")]
    (tmp_path / "a.pdf").write_bytes(documents.drawn_pdf(pages))
    shown = cli("review", tmp_path / "a.pdf", "--context", tmp_path / "a.pdf", "--json").stdout
    assert json.loads(shown)["rounds"][0]["notices"] == [
        "In the proposal, this was not read: page 2 (a picture).",
        "In a.pdf, this was not read: page 2 (a picture).",
    ]


def page(member, path):
    with stranger(member.base_url, cookies={"unswayed": sign_in(member)}) as browser:
        return browser.get(path).text


def test_a_diff_that_touches_a_code_fence_is_shown_as_a_diff(team, org):
    id = team.propose(description=DIFF)["id"]
    assert '-a\n</del><ins data-line="' in page(org.admin, f"/proposals/{id}")


def test_a_page_numbers_a_diff_as_the_seats_read_it(team, org):
    diff = "--- a/x.py\n+++ b/x.py\n@@ -40,2 +50,2 @@\n kept\n-old\n+new\n"
    shown = page(org.admin, f"/proposals/{team.propose(description=diff)['id']}")
    lines = '<span data-line="50"> kept\n</span><del data-line="">-old\n</del>'
    assert lines + '<ins data-line="51">+new\n</ins></pre>' in shown


@pytest.mark.parametrize("name", FILES)
def test_a_page_shows_an_uploaded_document_as_written(team, org, name):
    voters = [org.add(name).id for name in ("One", "Two")]
    form = {"title": "Costs", "project": "default", "required": voters}
    with stranger(org.admin.base_url, cookies={"unswayed": sign_in(org.admin)}) as browser:
        browser.headers["Sec-Fetch-Site"] = "same-origin"
        upload = {"document": (name, FILES[name])}
        shown = browser.post("/proposals", data=form, files=upload, follow_redirects=True)
    assert "3*400 + 2*150, says __init__.py\n" in shown.text


@pytest.mark.parametrize(
    ("first", "given", "amended", "kinds"),
    [
        (SUMS, "plain", "It costs 4*400.", ["plain", "plain"]),
        (SUMS, None, DIFF, ["markdown", "diff"]),
        (DIFF, None, SUMS, ["diff", "markdown"]),
        (DIFF, None, None, ["diff", "diff"]),
    ],
)
def test_each_round_keeps_the_kind_of_its_text(team, org, first, given, amended, kinds):
    team.propose(description=first, text_kind=given)
    team.vote("approve", "reject")
    team.move(org.admin, "rounds", description=amended)
    assert [round["text_kind"] for round in team.read()["rounds"]] == kinds


def test_a_text_that_was_stored_without_a_kind_gets_one():
    row = {"number": 1, "description": DIFF, "text_kind": None, "started_at": 0}
    assert RoundState.model_validate(row).text_kind == "diff"


def test_a_council_keeps_its_questions_kind_and_names_what_was_not_read(cli, model):
    model.script = scripts.council
    pages = [documents.writing(SUMS), SCAN, documents.writing("Which?")]
    council = json.loads(cli("council", "-", "--json", input=documents.drawn_pdf(pages)).stdout)
    assert "In the question, this was not read: page 2 (a picture)." in council["notices"]
    assert "3*400 + 2*150" in cli("show", council["id"], "--format", "html").stdout


def test_seats_get_a_requests_text_as_they_get_a_files(model, cli):
    model.script = panel("reject")
    unswayed.review(f"Move billing. ![](data:image/png;base64,{'iVBORw0K' * 100})")
    assert "Move billing. [picture]" in model.requests[0].system
    unswayed.review('--- "a/\\303\\266"\n+++ "b/\\303\\266"\n@@ -1 +1 @@\n-a\n+a\r\n')
    assert "+++ b/ö\n@@ -1 +1 @@\n-a\n1 +a␍" in model.requests[-1].system
