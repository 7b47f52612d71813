import re

from playwright.sync_api import expect

from tests.councils import scripts
from tests.pages.readers import button, dialog
from tests.standins.openai import OpenAIStandIn


def test_an_admin_writes_a_strategy_previews_it_packs_it_and_uses_it(org, model, browse):
    model.script = scripts.council
    page = browse(org.admin)
    page.get_by_role("link", name="Consensus Strategies").click()
    page.get_by_role("link", name="Balanced").click()
    expect(page.get_by_label("Instructions for the chair")).not_to_be_editable()
    expect(button(page, "Save")).to_have_count(0)
    page.get_by_role("link", name="Duplicate").click()
    page.get_by_label("Name", exact=True).fill("Frugal")
    page.get_by_label("Id", exact=True).fill("balanced")
    page.get_by_label("Description").fill("Cheapest first.")
    page.get_by_label("Instructions for the chair").fill("Put **cost** first.\n{{ secret }}")
    page.get_by_role("tab", name="Preview").click()
    expect(page.locator("#preview strong")).to_have_text(["cost"])
    button(page, "Save").click()
    expect(page.locator("[data-field=id]")).to_contain_text("A system strategy has the id")
    page.get_by_label("Id", exact=True).fill("")
    button(page, "Save").click()
    page.wait_for_url("**/admin/strategies/frugal")

    page.goto("/admin/packs?new=true")
    page.get_by_label("Name", exact=True).fill("Finance")
    for persona in ("Analyst", "Tester"):
        page.get_by_label(persona, exact=True).check()
    page.get_by_role("radio", name="Frugal Cheapest first.").check()
    button(page, "Save").click()
    page.wait_for_url("**/admin/packs/finance")

    page.goto("/councils")
    button(page, "Ask a Council").click()
    page.get_by_label("Question", exact=True).fill("Which queue?")
    page.get_by_role("radio", name="Finance").check()
    button(page, "Ask the council").click()
    expect(page.locator("#synthesis")).to_contain_text(scripts.SYNTHESIS)
    assert "Put **cost** first.\n{{ secret }}" in scripts.asked(model, "synthesis")[0].text


def test_a_member_cannot_configure(org, browse):
    member = org.add("Member")
    page = browse(member)
    expect(page.get_by_role("link", name="Councils")).to_be_visible()
    expect(page.get_by_text("Configuration")).to_have_count(0)
    assert page.goto("/admin/strategies").status == 403
    expect(page.get_by_text("ask an admin")).to_be_visible()
    written = {"display_name": "Mine", "prompt_content": "Agree."}
    assert member.post("/admin/strategies", data=written).status_code == 403
    assert org.admin.get("/admin/orgs").status_code == 403


def test_two_admins_who_edit_one_strategy_lose_no_text(org, browse):
    path = "/api/config/strategies"
    org.admin.ok("POST", path, display_name="Ours", prompt_content="First.")
    page = browse(org.admin, "/admin/strategies/ours")
    text = page.get_by_label("Instructions for the chair")
    text.fill("Mine.")
    other = org.add("Other", role="admin")
    other.ok("PUT", f"{path}/ours", display_name="Renamed", prompt_content="Theirs, kept.")
    expect(page.get_by_role("heading", name="Renamed")).to_be_visible()
    button(page, "Save").click()
    expect(page.locator("#conflict")).to_contain_text("Theirs, kept.")
    expect(text).to_have_value("Mine.")
    assert other.ok("GET", f"{path}/ours")["prompt_content"] == "Theirs, kept."
    text.fill("Both.")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert other.ok("GET", f"{path}/ours")["prompt_content"] == "Both."


def test_an_invited_person_is_in_at_one_click_and_out_when_deactivated(org, browse):
    admin = browse(org.admin, "/admin/members")
    button(admin, "Add Member").click()
    admin.get_by_label("Name").fill("Newcomer")
    button(admin, "Add").click()
    link = admin.get_by_role("textbox", name="Sign-in link").input_value()
    button(admin, "Done").click()

    newcomer = browse(None, link)
    expect(newcomer.locator(".account")).to_contain_text("Newcomer")
    admin.get_by_label("Manage Newcomer").click()
    button(admin, "Deactivate").click()
    button(dialog(admin), "Deactivate").click()
    expect(newcomer).to_have_url(re.compile("/login"))
    newcomer.get_by_label("Key").fill("uns_wrong")
    button(newcomer, "Sign in").click()
    expect(newcomer.get_by_role("alert")).to_contain_text("not valid")


def test_an_admin_who_renews_their_own_key_still_gets_to_read_it(org, browse):
    page = browse(org.admin, "/admin/members")
    page.get_by_label("Manage Admin").click()
    button(page, "Renew key").click()
    button(dialog(page), "Renew key").click()
    expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
    expect(page.get_by_label("Key", exact=True)).to_have_value(re.compile("^uns_"))


def test_settings_keep_a_targets_url_unseen_and_show_a_failed_delivery(org, browse):
    page = browse(org.admin, "/projects/default")
    page.get_by_label("Caved").select_option("hold")
    button(page, "Save policy").click()
    expect(page.locator("#toast")).to_contain_text("Saved")
    expect(page.get_by_label("Caved")).to_have_value("hold")
    assert org.admin.ok("GET", "/api/projects/default")["policy"]["flags"]["caved"] == "hold"

    with OpenAIStandIn(None) as no_hook:
        button(page, "Add a target").click()
        page.get_by_label("Webhook URL").fill(f"{no_hook.url}/hidden-path")
        button(page, "Save target").click()
        button(page, "Change").click()
        dialog(page).get_by_label("Mention").fill("@here")
        button(page, "Save target").click()
        expect(page.locator("#notifications")).to_contain_text("Pings @here")
        button(page, "Send test").click()
        expect(page.locator("#deliveries")).to_contain_text(re.compile("404.*Refused", re.S))
    assert "hidden-path" not in page.content()


def test_a_new_webhooks_secret_is_shown_once(org, browse, hook):
    page = browse(org.admin, "/projects/default")
    button(page, "Add a target").click()
    dialog(page).get_by_label("Kind").select_option("webhook")
    page.get_by_label("Webhook URL").fill(hook.url)
    button(page, "Save target").click()
    expect(page.get_by_label("Secret for the receiver")).to_have_value(re.compile("^whsec_"))
    button(page, "Done").click()
    expect(page.locator("#notifications")).to_contain_text("Signed")
    assert "whsec_" not in page.content()


def test_an_instance_admin_sets_and_lifts_an_organisations_limits(server):
    root, id = server.root, "limited-by-page"

    def limits():
        org = next(org for org in root.ok("GET", "/api/orgs?limit=200") if org["id"] == id)
        return org["allowed_models"], org["monthly_budget"]

    typed = {"slug": id, "allowed_models": "openai:a\r\n\r\n openai:b ", "monthly_budget": "0"}
    roster = root.post("/admin/orgs", data=typed).headers["location"]
    assert limits() == (["openai:a", "openai:b"], 0)
    assert "Nobody is here yet" in root.get(roster).text
    root.post(f"/admin/orgs/{id}", data={"allowed_models": "", "monthly_budget": ""})
    assert limits() == (None, None)


def test_markup_that_a_refusal_quotes_stays_text(org, browse):
    name = "<div id=main hx-swap-oob=true>Taken over</div>"
    org.add(name)
    page = browse(org.admin, "/admin/members")
    button(page, "Add Member").click()
    page.get_by_label("Name").fill(name)
    button(page, "Add").click()
    expect(page.locator("[data-field=name] .refusal")).to_contain_text(name)
    expect(page.get_by_role("heading", name="Members", include_hidden=True)).to_be_attached()
