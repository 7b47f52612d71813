import re

from playwright.sync_api import expect

from tests.pages.readers import button, dialog, vote, write_opinion
from tests.pages.scenes import crowded_proposal
from tests.proposals.scripts import opinion, panel

BANNER = "⚠️ Potential sycophancy detected — requires human review"


def between(team, *people, **fields):
    return f"/proposals/{team.propose(required=[one.id for one in people], **fields)['id']}"


def test_two_pms_vote_blind_and_a_person_signs_off_their_quick_agreement(org, browse):
    first = browse(org.add("PM One"), "/projects/default/proposals")
    second = browse(org.add("PM Two"))
    button(first, "New Proposal").click()
    first.get_by_label("Title", exact=True).fill("Event-source billing")
    text = "\ufeff# Plan\r\n\r\nMove **billing** to events.".encode()
    file = {"name": "plan.md", "mimeType": "text/markdown", "buffer": text}
    first.get_by_label("Or read it from a file").set_input_files(file)
    first.get_by_label("PM One").check()
    button(first, "Create proposal").click()
    expect(first.locator("[data-field=required]")).to_contain_text("at least two distinct voters")
    first.get_by_label("PM Two").check()
    button(first, "Create proposal").dblclick()

    first.get_by_role("link", name="Submit your opinion").click()
    expect(first.locator(".prose strong")).to_have_text("billing")
    assert len(org.admin.ok("GET", "/api/proposals")) == 1
    write_opinion(first, opinion(0, concerns=["No rollback plan.", "no rollback plan"]))
    expect(button(first, "Submit")).to_be_disabled()
    expect(first.get_by_text("add a second, different concern")).to_be_visible()
    write_opinion(first, opinion(0))
    button(first, "Submit").click()
    expect(first.get_by_text("1 of 2 submitted").first).to_be_visible()

    second.locator("#waiting").get_by_role("link", name="Event-source billing").click()
    write_opinion(second, opinion(1))
    assert opinion(0)["reasoning"] not in second.content()
    button(second, "Submit").click()
    expect(first.get_by_text(opinion(1)["reasoning"])).to_be_visible()
    expect(first.get_by_text("Agrees with PM Two")).to_be_visible()
    expect(first.get_by_text(BANNER)).to_be_visible()
    expect(first.get_by_role("link", name="Escalations 1")).to_be_visible()
    expect(first.get_by_text("Your decision")).to_have_count(0)

    button(second, "Review").first.click()
    second.get_by_label("What you found").first.fill("Both read it beforehand.")
    button(second, "Mark as reviewed").click()
    expect(first.get_by_text(BANNER)).to_have_count(0)
    second.get_by_label("Note", exact=True).fill("Sound enough.")
    button(second, "Approve").click()
    expect(first.locator("#verdict")).to_contain_text("Approved by PM Two")


def test_three_rounds_without_consensus_reach_the_queue_and_a_decision(team, browse):
    one, two = team.org.add("PM One"), team.org.add("PM Two")
    path = between(team, one, two, description="Move billing.\n\nAll at once.")
    first = browse(one, path)
    admin = browse(team.admin, "/escalations")
    for number in (1, 2, 3):
        vote(first, opinion(0))
        two.ok("POST", f"{team.path}/opinions", **opinion(1, "reject", round=number))
        expect(first.locator("#opinions h2")).to_have_text(f"Opinions in round {number}")
        if number < 3:
            button(first, "Start Debate Round").click()
            if number == 2:
                first.get_by_label("The text to vote on").fill("Move billing.\n\nIn stages.")
            with first.expect_navigation():
                button(first, f"Start round {number + 1}").click()

    texts = [round["description"] for round in team.read()["rounds"]]
    assert texts == ["Move billing.\n\nAll at once."] * 2 + ["Move billing.\n\nIn stages."]
    expect(admin.locator("#queue")).to_contain_text("ended without consensus")
    admin.get_by_role("link", name="Event-source billing").click()
    expect(admin.locator("#opinions")).to_contain_text("Disagrees with PM Two")
    expect(admin.locator("#history ins")).to_have_text("In stages")
    expect(admin.locator("#movement tbody tr").last).to_have_text(re.compile(r"(Reject\s*){3}"))
    admin.get_by_label("Note", exact=True).fill("Losing an invoice is worse.")
    button(admin, "Reject").click()
    expect(first.locator("#verdict")).to_contain_text("Rejected by Admin")
    expect(first.locator("#verdict")).to_contain_text("1 approve, 1 reject")


def test_a_changed_vote_is_cast_with_the_keyboard_alone(team, browse):
    person = team.org.add("PM One")
    path = between(team, person, team.voters[0])
    person.ok("POST", f"{team.path}/opinions", **opinion(1))
    team.vote("reject")
    team.move(team.author, "rounds")
    page = browse(person, f"{path}/submit")
    keys = page.keyboard
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab", "ArrowRight"):
        keys.press(key)
    typed = ("The lost invoice.", "It can lose money.", "No rollback.", "B", "No owner.", "")
    for text in typed:
        keys.press("Tab")
        keys.type(text)
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    page.wait_for_url(f"**{path}")
    cast = team.read(person)["rounds"][1]["opinions"][0]
    assert (cast["vote"], cast["changed_because"]) == ("reject", "The lost invoice.")
    assert cast["concerns"] == ["No rollback.", "No owner."]
    assert [detail["severity"] for detail in cast["details"]] == ["blocker", "major"]


def test_updates_keep_half_typed_text_and_hand_it_back_when_the_round_moves_on(team, browse):
    person = team.org.add("PM One")
    page = browse(person, between(team, person, team.voters[0]) + "/submit")
    write_opinion(page, opinion(1))
    button(page, "Add a concern").click()
    page.keyboard.type("Half a thou")
    page.get_by_role("heading", level=1).click()
    team.vote("approve")
    expect(page.get_by_text("1 of 2 submitted")).to_be_visible()
    expect(page.get_by_label("Another concern")).to_have_value("Half a thou")
    expect(button(page, "Submit")).to_be_enabled()

    team.move(team.author, "escalate")
    team.move(team.admin, "rounds", note="Once more.", description="A new text.")
    expect(page.get_by_text("Once more.")).to_be_visible()
    expect(page.get_by_text("This moved on while you were writing")).to_be_visible()
    expect(page.get_by_label("Your unsent text")).to_have_value(re.compile("invoice.*thou", re.S))
    expect(button(page, "Submit")).to_be_disabled()


def test_a_page_catches_up_after_a_lost_connection(team, browse):
    page = browse(team.admin, between(team, *team.voters[:2]))
    page.route("**/*", lambda route: route.abort())
    page.evaluate("follow()")
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    team.vote("approve", "reject")
    page.unroute("**/*")
    expect(page.locator("#verdict")).to_contain_text("1 approve, 1 reject")
    expect(page.get_by_text("The connection is lost")).to_be_hidden()
    button(page, "Escalate to Human").click()
    button(dialog(page), "Escalate").click()
    expect(page.locator("#verdict")).to_contain_text("a member asked for a person")


def test_a_first_visit_runs_the_example_and_a_failed_run_can_be_retried(org, model, browse):
    page = browse(org.admin)
    expect(page.locator("#example")).to_contain_text("openai:scripted")
    button(page, "Run the example").click()
    expect(page.get_by_text("The model work failed")).to_be_visible()
    expect(page.locator("#sealed").get_by_text("Failed", exact=True)).to_have_count(3)
    model.script = panel()
    button(page, "Retry").click()
    expect(page.locator("#opposing")).to_contain_text("Nobody has measured")
    expect(page.locator("#verdict")).to_contain_text("3 model seats on 1 distinct model")

    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Markdown").click()
    assert "Nobody has measured" in download.value.path().read_text()
    button(page, "Delete").click()
    button(dialog(page), "Delete").click()
    expect(page.get_by_text("No proposals yet")).to_be_visible()


def test_in_a_crowd_the_dissent_comes_first_and_no_concern_is_left_out(team, browse):
    page = browse(team.admin, crowded_proposal(team, 10))
    expect(page.locator("#opinions .opinion:visible")).to_contain_text(["PM 1 of 10"])
    expect(page.locator("#movement tbody th")).to_contain_text(["5 voters", "2 voters", "2 voters"])
    raised = [text for said in team.read()["rounds"][-1]["opinions"] for text in said["concerns"]]
    assert sorted(map(str.strip, page.locator("#concerns dd").all_text_contents())) == sorted(
        raised
    )
