"""Nothing that someone wrote or saved is lost, and all of it can be read on a phone."""

from playwright.sync_api import expect

from tests.councils import scripts
from tests.debates.scripts import PERSONAS, lively
from tests.pages.readers import button, write_opinion
from tests.proposals.scripts import opinion

TABLE = (
    "| Queue | Throughput | Durability | Operations |\n|-|-|-|-|\n"
    + "| PostgreSQL | Thousands each second | Transactional | Straightforward |\n" * 2
)
LINES = """cell => {
    const words = new Range();
    words.selectNodeContents(cell);
    return words.getClientRects().length;
}"""


def test_an_admin_tries_saves_edits_and_restores_a_strategy(org, model, browse):
    def synthesis(request):
        return next(
            (f"Written {how}." for how in ("briefly", "fully") if how in request.user), "Usual."
        )

    def ask(**fields):
        id = org.admin.ok("POST", "/api/councils", question="Which queue?", **fields)["id"]
        org.admin.settled(id)
        return f"/councils/{id}"

    def save(text):
        page.get_by_label("Instructions for the chair").fill(text)
        with page.expect_navigation():
            button(page, "Save").click()
        return ask(strategy="ours")

    model.script = scripts.playing(synthesis=synthesis)
    past = ask()
    page = browse(org.admin, "/admin/strategies?new=true")
    page.get_by_label("Name", exact=True).fill("Ours")
    page.get_by_label("Instructions for the chair").fill("Write briefly.")
    button(page, "Try it").click()
    expect(page.locator("#trial section")).to_contain_text(["Usual.", "Written briefly."])

    first, second = save("Write briefly."), save("Write fully.")
    page.get_by_text("What it changed").click()
    expect(page.locator("#version-2 ins")).to_have_text("fully")
    with page.expect_navigation():
        button(page, "Restore version 1").click()
    third = ask(strategy="ours", follows=past.rpartition("/")[2])

    answers = {first: (1, "briefly"), second: (2, "fully"), third: (3, "briefly")}
    for path, (version, how) in answers.items():
        page.goto(path)
        for shown in (f"Ours, version {version}", f"Written {how}.", f"Write {how}."):
            expect(page.locator("#synthesis")).to_contain_text(shown)
    page.goto(past)
    expect(page.locator("#synthesis")).to_contain_text("Usual.")
    expect(page.locator("#follow-ups a")).to_have_attribute("href", third)


def test_a_policys_form_does_not_undo_another_admins_save(team, browse):
    page = browse(team.admin, "/projects/default")
    page.get_by_label("Rounds before it escalates").fill("5")
    team.configure(policy={"quorum": 2})
    button(page, "Save policy").click()
    expect(page.locator("#conflict")).to_contain_text("Quorum")
    assert team.admin.ok("GET", "/api/projects/default")["policy"]["max_rounds"] == 3
    with page.expect_navigation():
        button(page, "Save policy").click()
    assert team.admin.ok("GET", "/api/projects/default")["policy"]["max_rounds"] == 5


def test_a_half_written_ballot_outlasts_a_reload_and_back(team, browse):
    voter = team.voters[0] = team.org.add("Person")
    path = f"/proposals/{team.propose()['id']}"
    page = browse(voter, f"{path}/submit", viewport={"width": 320, "height": 700})
    write_opinion(page, opinion(0, "reject"))
    button(page, "Add a concern").click()
    page.get_by_label("Another concern").fill("A third.")
    page.reload()
    page.goto("/")
    page.go_back()
    expect(page.get_by_label("Another concern")).to_have_value("A third.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    button(page, "Submit").click()
    page.wait_for_url(f"**{path}")
    [cast] = team.read(voter)["rounds"][0]["opinions"]
    assert (cast["vote"], len(cast["concerns"])) == ("reject", 3)
    assert "A third." not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_table_a_long_topic_and_a_report_fit_a_phone(org, model, browse):
    model.script = scripts.playing(synthesis=lambda request: TABLE)
    council = org.admin.ok("POST", "/api/councils", question="Which queue?")["id"]
    org.admin.settled(council)
    model.script = lively
    terms = {"personas": PERSONAS[:2], "max_messages": 1}
    debate = org.admin.ok("POST", "/api/debates", topic="A long topic goes on. " * 80, **terms)[
        "id"
    ]
    org.admin.settled(debate)
    page = browse(org.admin, f"/debates/{debate}", viewport={"width": 320, "height": 700})
    assert page.get_by_role("heading", level=1).bounding_box()["height"] < 350

    report = org.admin.get(f"/councils/{council}/download?format=html").text
    for show in (
        lambda: page.goto(f"/councils/{council}"),
        lambda: (page.goto("about:blank"), page.set_content(report)),
    ):
        show()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert page.get_by_role("cell", name="Straightforward").first.evaluate(LINES) == 1
