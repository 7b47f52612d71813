from playwright.sync_api import expect

from tests.pages.readers import button, dialog, write_opinion
from tests.proposals.scripts import opinion, panel
from tests.proposals.teams import NO_FLAGS
from tests.proposals.test_options import KAFKA, QUEUES, RABBIT, WHY
from tests.standins.loopback import Refusal


def choose(page, number, choice, condition=None, because=None):
    page.get_by_role("link", name="Submit your opinion").click()
    write_opinion(page, opinion(number, choice))
    if condition:
        page.get_by_label("Only if?").fill(condition)
    if because:
        page.get_by_label("Which argument moved you?").fill(because)
    button(page, "Submit").click()
    page.wait_for_url(lambda url: not url.endswith("/submit"))


def test_a_choice_goes_through_a_split_and_a_condition_and_is_then_revisited(team, browse):
    team.configure(policy={"flags": NO_FLAGS})
    ana, bo = team.org.add("Ana"), team.org.add("Bo")
    admin = browse(team.admin, "/projects/default")
    admin.locator("[data-field=required_voters]").get_by_label("Bo").check()
    button(admin, "Save policy").click()
    expect(admin.get_by_text("Saved.")).to_be_visible()

    first = browse(ana, "/proposals")
    button(first, "New Proposal").click()
    first.get_by_label("Title", exact=True).fill("Which queue?")
    first.get_by_text("Make it a choice").click()
    first.get_by_label("Options").fill("\n".join(QUEUES))
    first.get_by_label("Ana").check()
    button(first, "Create proposal").click()
    choose(first, 0, KAFKA, "A zebra runs it.")

    path = first.url
    second = browse(bo, "/?q=zebra")
    expect(second.get_by_text("Nothing found")).to_be_visible()
    second.goto(path)
    assert "zebra" not in second.content() and second.content().count(KAFKA) == 1
    choose(second, 1, RABBIT)
    expect(first.locator("#verdict")).to_contain_text("1 for “Kafka”, 1 for “RabbitMQ”")
    expect(first.get_by_text("Disagrees with Bo")).to_be_visible()

    button(first, "Start Debate Round").click()
    button(first, "Start round 2").click()
    choose(first, 0, KAFKA)
    choose(second, 1, KAFKA, because=WHY)
    expect(first.locator("#verdict h2")).to_have_text("Held until its conditions are met")
    condition = first.locator(".finding").first
    condition.locator("summary").click()
    condition.get_by_label("Your answer").fill("It does.")
    button(condition, "Mark as met").click()
    expect(second.locator("#verdict")).to_contain_text("The choice is “Kafka”.")

    button(first, "Revisit this decision").click()
    dialog(first).get_by_label("Title", exact=True).fill("Leave Kafka")
    dialog(first).get_by_label("PM A").check()
    button(first, "Create proposal").click()
    expect(first.locator("#earlier")).to_contain_text("Would supersede")
    for number, voter in enumerate((team.voters[0], bo)):
        voter.ok("POST", f"/api/proposals/{first.url.split('/')[-1]}/opinions", **opinion(number))
    expect(second.locator("#verdict h2")).to_have_text("Superseded")


def test_an_author_extends_the_deadline_and_gives_a_failed_seat_another_model(team, model, browse):
    model.script = lambda asked: Refusal(400) if asked.model == "dead" else panel("reject")(asked)
    id = team.propose(0, models=["openai:a", "openai:dead"])["id"]
    team.author.settled(id)
    page = browse(team.author, f"/proposals/{id}")
    button(page, "Extend the deadline").click()
    dialog(page).get_by_label("Deadline").select_option(label="In 14 days")
    button(page, "Extend it").click()
    expect(page.locator("#history")).to_contain_text("Author extended the deadline")

    page.get_by_text("Give a failed seat another model").click()
    page.get_by_label("in place of openai:dead").fill("openai:b")
    button(page, "Retry").click()
    expect(page.locator("#verdict h2")).to_have_text("Rejected")
