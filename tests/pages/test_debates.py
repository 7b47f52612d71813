import asyncio
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.debates import scripts
from tests.pages.readers import button, dialog
from unswayed.pages.debates import threads


def test_a_debate_shows_threads_two_rooms_at_once_a_card_and_a_challenge(org, model, browse):
    may_go_on = threading.Event()
    usual = scripts.playing(comment={"move": "comment"})

    async def script(request):
        while scripts.step(request) == "cause" and not may_go_on.is_set():
            await asyncio.sleep(0.02)
        return usual(request)

    model.script = script
    page = browse(org.admin, "/debates")
    button(page, "New Debate").click()
    page.get_by_label("Topic", exact=True).fill(scripts.TOPIC)
    page.get_by_text("Choose the personas yourself").click()
    for persona in scripts.PERSONAS:
        button(page, "Type in a persona").click()
        page.get_by_label("Persona name").last.fill(persona["name"])
        page.get_by_label("Brief").last.fill(persona["brief"])
    page.get_by_text("Limits, turns and models").click()
    for label, value in {"Most messages": "12", "Most rooms": "2", "Seed": "1"}.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Who gets the floor").select_option("round_robin")
    button(page, "Start debate").click()

    try:
        rooms = page.locator(".room[data-status=running]")
        expect(rooms.get_by_text("Steelman confirmed")).to_have_count(4)
        expect(rooms.get_by_text("is typing")).to_have_count(2)
        expect(rooms.locator("[aria-current=step]")).to_contain_text(["Diagnosis"] * 2)
        page.get_by_role("button", name="Reply to").first.click()
        page.keyboard.type("What about <b>payroll</b>?")
        page.keyboard.press("Enter")
        expect(page.locator(".replies").first).to_contain_text("What about <b>payroll</b>?")
        expect(page.get_by_label("Your message")).to_have_value("")
    finally:
        may_go_on.set()

    expect(page.locator("#verdict")).to_contain_text("2 cruxes found")
    expect(page.locator(".crux").first).to_contain_text("if a fall lasted five years")


@pytest.mark.parametrize("width", [1280, 360])
def test_a_challenge_leads_to_its_card_the_conclusion_and_a_proposal(org, model, browse, width):
    may_go_on = threading.Event()

    async def script(request):
        while "rejoinder" in scripts.steps(request) and not may_go_on.is_set():
            await asyncio.sleep(0.02)
        return scripts.lively(request)

    model.script = script
    org.add("Voter")
    pair = {"personas": scripts.PERSONAS[:2], "max_messages": 3, "max_rooms": 1}
    id = org.admin.ok("POST", "/api/debates", topic=scripts.TOPIC, **pair)["id"]
    page = browse(org.admin, f"/debates/{id}", viewport={"width": width, "height": 800})
    conclusion = page.locator("#conclusion")
    expect(conclusion).to_contain_text("All accept that the price can fall far.")
    button(page, "Challenge").click()
    dialog(page).get_by_label("Your argument").fill("A credit line covers the gap.")
    button(page, "Open a room").click()
    try:
        expect(page.locator("#composer .away")).to_contain_text("are in room 2")
        expect(page.locator("#composer .away")).to_be_in_viewport()
        expect(conclusion).to_contain_text("written before the latest messages")
    finally:
        may_go_on.set()

    expect(conclusion.get_by_role("link", name="card 2").first).to_be_visible()
    old, new = page.locator(".crux").all()
    expect(old).to_contain_text("Overtaken")
    old.get_by_role("link", name="card 2").click()
    expect(new.get_by_text("You are right about the credit line").first).to_be_in_viewport()
    conclusion.get_by_role("link", name="message 1").click()
    expect(page.locator(".message:target")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    button(page, "Propose its test").click()
    for voter in ("Admin", "Voter"):
        dialog(page).get_by_role("checkbox", name=voter, exact=True).check()
    button(page, "Create proposal").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Test: Must a reserve pay out")


def test_a_cast_is_written_edited_saved_and_seated_and_a_persona_is_drafted(org, model, browse):
    model.script = scripts.playing(comment={"move": "comment"})
    page = browse(org.admin, "/debates")
    button(page, "New Debate").click()
    page.get_by_label("Topic", exact=True).fill(scripts.TOPIC)
    button(page, "Write a cast").click()
    page.get_by_label("Persona name").nth(2).fill("Jeweller")
    page.get_by_label("Keep them as a pack").fill("Reserves")
    button(page, "Save the pack").click()
    expect(page.locator("#toast")).to_contain_text("Saved as the pack reserves")
    button(page, "Give a persona a document").click()
    page.get_by_label("The persona's name").fill("Jeweller")
    notes = {"name": "assay.txt", "mimeType": "text/plain", "buffer": b"Gold keeps."}
    page.get_by_label("Its document").set_input_files(notes)
    button(page, "Start debate").click()
    expect(page.locator("#personas li").nth(2)).to_contain_text("It alone reads assay.txt")
    expect(page.locator("#conclusion")).to_contain_text("Jeweller")
    assert org.admin.ok("GET", "/api/config/packs/reserves")["personas"][2]["name"] == "Jeweller"

    page.goto("/admin/personas?new=true")
    page.get_by_text("Draft it from someone's writings").click()
    page.get_by_label("Whose they are").fill("The Editor")
    page.get_by_label("Their writings").fill("Debt is a drug.")
    button(page, "Draft the persona").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("The Editor (imitation)")
    button(page, "Save").click()
    page.wait_for_url("**/admin/personas/the_editor_imitation")


def test_a_reply_stands_under_its_message_but_never_above_a_later_card():
    said = [("a", "say", None), ("b", "say", None), ("c", "say", "a"), ("d", "say", "c")]
    said += [("e", "card", None), ("f", "say", "d"), ("g", "card", None), ("h", "say", "e")]
    messages = [SimpleNamespace(id=id, kind=kind, reply_to=to) for id, kind, to in said]
    shown = ["".join(message.id for message in thread) for thread in threads(messages)]
    assert shown == ["acd", "b", "eh", "f", "g"]
