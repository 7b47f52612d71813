from playwright.sync_api import expect

from tests.pages.readers import button, dialog
from tests.proposals.scripts import panel


def test_the_page_offers_trust_once_a_panel_qualifies_and_an_outcome_ends_it(org, model, browse):
    model.script = panel()

    def backtest(number):
        case = {"text": f"Past case {number}.", "outcome": "approved"}
        return org.admin.ok("POST", "/api/projects/default/backtests", case=case)["id"]

    org.admin.settled(backtest(0))
    page = browse(org.admin, "/track-record", viewport={"width": 360, "height": 800})
    expect(page.locator("#panels")).to_contain_text("Too few cases to judge it")
    for id in [backtest(number) for number in range(1, 42)]:
        org.admin.settled(id)
    button(page, "Turn on trust").click()
    page.locator("#confirm-yes").click()
    expect(page.locator("#panels")).to_contain_text("Trusted: its unanimous approvals pass")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    id = org.admin.ok("POST", "/api/projects/default/proposals", title="New", seats=True)["id"]
    page.goto(f"/proposals/{backtest(3)}")
    button(page, "Record the outcome").click()
    dialog(page).get_by_role("radio", name="To reject it").check()
    org.admin.settled(id)
    button(page, "Record it").click()
    expect(page.locator("#reported")).to_contain_text("it would have been right to reject")
    page.get_by_role("link", name="See the panel's track record").click()
    expect(page.locator("#panels")).to_contain_text("Held: its record does not bound its error")
