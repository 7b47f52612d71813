import asyncio
import threading
from types import SimpleNamespace

from playwright.sync_api import expect

from tests.debates import scripts
from tests.pages.readers import button, dialog
from unswayed.pages.debates import threads


def test_a_debate_shows_threads_two_rooms_at_once_a_card_and_a_challenge(org, model, browse):
    may_go_on = threading.Event()
    usual = scripts.playing(comment={"move": "comment"})

    async def script(request):
        while scripts.step(request) == "why" and not may_go_on.is_set():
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
    button(page, "Challenge").first.click()
    dialog(page).get_by_label("Your argument").fill("A credit line covers the gap.")
    button(page, "Open a room").click()
    expect(page.locator("#verdict")).to_contain_text("3 cruxes found")
    expect(page.get_by_text("Room 3 · a challenge")).to_be_visible()


def test_a_reply_stands_under_its_message_but_never_above_a_later_card():
    said = [("a", "say", None), ("b", "say", None), ("c", "say", "a"), ("d", "say", "c")]
    said += [("e", "card", None), ("f", "say", "d"), ("g", "card", None), ("h", "say", "e")]
    messages = [SimpleNamespace(id=id, kind=kind, reply_to=to) for id, kind, to in said]
    shown = ["".join(message.id for message in thread) for thread in threads(messages)]
    assert shown == ["acd", "b", "eh", "f", "g"]
