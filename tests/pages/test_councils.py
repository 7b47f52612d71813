from playwright.sync_api import expect

from tests.councils import scripts
from tests.pages.readers import button, dialog
from tests.standins.openai import Refusal


def test_a_council_reads_a_file_writes_again_and_takes_a_follow_up(org, model, browse):
    model.script = scripts.playing(ranking=scripts.pointed_ranking)
    page = browse(org.add("Member"), "/councils")
    button(page, "Ask a Council").click()
    page.get_by_label("Question", exact=True).fill("Which queue should we use?")
    file = {"name": "load.txt", "mimeType": "text/plain", "buffer": b""}
    page.get_by_label("Files").set_input_files(file)
    button(page, "Ask the council").click()
    expect(page.locator("[data-field=files]")).to_contain_text("load.txt is empty")
    page.get_by_label("Files").set_input_files(file | {"buffer": b"We see 40 jobs a second."})
    button(page, "Ask the council").click()

    expect(page.locator("#synthesis")).to_contain_text(scripts.SYNTHESIS)
    expect(page.locator("#minority")).to_contain_text(scripts.DISSENT)
    expect(page.locator("#minority small").first).to_contain_text(" is by ")
    expect(page.locator("#standing strong")).to_have_text(["100%", "67%", "33%", "0%"])
    assert all("40 jobs a second" in request.text for request in scripts.asked(model, "answer"))
    page.get_by_role("tab").first.press("ArrowLeft")
    expect(page.get_by_role("tab").last).to_have_attribute("aria-selected", "true")
    expect(page.get_by_role("tabpanel")).to_contain_text("is the clearest")

    button(page, "Again under another strategy").click()
    dialog(page).get_by_role("radio", name="Decisive").check()
    button(page, "Write it again").click()
    expect(page.get_by_text("Earlier synthesis, under Balanced")).to_be_visible()
    page.get_by_label("Follow-up question").fill("And at ten times the load?")
    button(page, "Ask").click()
    expect(page.get_by_role("link", name="Follows: Which queue")).to_be_visible()
    expect(page.locator("#synthesis")).to_contain_text(scripts.SYNTHESIS)
    assert scripts.SYNTHESIS in scripts.asked(model, "answer")[-1].text


def test_one_answer_is_never_titled_as_the_synthesis(org, model):
    def answer(request):
        return "Use Redis." if request.model == "sound" else Refusal(401, "Bad key.")

    model.script = scripts.playing(answer=answer)
    models = ["openai:sound", "openai:broken"]
    id = org.admin.ok("POST", "/api/councils", question="Which queue?", models=models)["id"]
    org.admin.settled(id)
    page = org.admin.get(f"/councils/{id}").text
    assert "One opinion, not a council's" in page
    assert "did not answer" in page
    assert "<h2>Synthesis" not in page
    assert "1 of 2 answered, on 1 distinct model" in page


def test_a_rewrite_that_fails_leaves_the_synthesis_and_offers_a_retry(org, model, browse):
    model.script = scripts.council
    id = org.admin.ok("POST", "/api/councils", question="Which queue?")["id"]
    org.admin.settled(id)
    page = browse(org.admin, f"/councils/{id}")
    model.script = lambda request: Refusal(401, "Bad key.")
    org.admin.ok("POST", f"/api/councils/{id}/syntheses", strategy="decisive")
    expect(page.locator("#findings")).to_contain_text("No new synthesis was written")
    expect(page.locator("#synthesis")).to_contain_text(scripts.SYNTHESIS)

    model.script = scripts.playing(synthesis=lambda request: "Wait a year.")
    button(page, "Retry").click()
    expect(page.locator("#synthesis")).to_contain_text("Wait a year.")


def test_its_author_chooses_who_sees_it_then_takes_it_back_and_deletes_it(org, model, browse):
    model.script = scripts.playing()
    page = browse(org.add("Ana"), "/councils")
    button(page, "Ask a Council").click()
    page.get_by_label("Question", exact=True).fill("Which queue?")
    dialog(page).get_by_label("Who sees it").select_option(label="The project default")
    button(page, "Ask the council").click()
    expect(page.get_by_text("Shared in default")).to_be_visible()
    assert len(org.admin.ok("GET", "/api/councils")) == 1

    button(page, "Move").click()
    dialog(page).get_by_label("Who sees it").select_option(label="Only you")
    button(page, "Move it").click()
    expect(page.get_by_text("Private", exact=True)).to_be_visible()
    assert org.admin.ok("GET", "/api/councils") == []

    button(page, "Delete").click()
    button(dialog(page), "Delete").click()
    expect(page.get_by_text("No councils yet")).to_be_visible()
