"""The model picker, and the preview of who will sit."""

import html
import re
from collections import Counter
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.compatibility.sample import everyone
from tests.pages.readers import SCRIPTED, button, dialog, sign_in
from tests.pages.test_every_page import serious_faults
from tests.servers import Server, environment
from tests.standins import lists
from unswayed.pages import estimates
from unswayed.settings import Price

ABC = ["openai:a", "openai:b", "openai:c"]
FIVE = ["sceptic", "tester", "analyst", "simplifier", "maintainer"]


def preview(member, kind, **fields):
    response = member.post(f"/seating/{kind}", data=fields, headers=SCRIPTED)
    assert response.status_code == 200
    return html.unescape(response.text)


def places(shown):
    return re.findall(r"<strong>([^<]+)</strong>\s*<span>([^<]+)</span>", shown)


def offered(member):
    return dict(re.findall(r"<span>([^<]+)</span><small>([^<]+)", member.get("/models").text))


def start(member, kind, **fields):
    words = {"title": "Plan", "question": "Which queue?", "topic": "Gold as money"}
    sent = member.post(f"/{kind}s", data=words | fields, headers=SCRIPTED)
    assert sent.status_code == 204, sent.text
    return member.ok("GET", f"/api{sent.headers['HX-Redirect']}")


@pytest.mark.parametrize(
    ("kind", "seats", "fields"),
    [
        ("council", "members", {}),
        ("debate", "personas", {"max_messages": 2}),
        ("proposal", "voters", {"pack": "*", "project": "default"}),
        ("proposal", "voters", {"models": "openai:c\nopenai:c", "project": "default"}),
        ("proposal", "voters", {"required": ["One", "Two"], "project": "default"}),
    ],
)
def test_a_form_seats_whom_it_showed_on_allowed_models(server, model, kind, seats, fields):
    model.script = everyone
    org = server.org(allowed_models=ABC)
    for name in fields.get("required", ()):
        org.admin.ok("POST", "/api/agents", name=name, kind="model")

    shown = preview(org.admin, kind, **fields)
    started = start(org.admin, kind, **fields)
    org.admin.settled(started["id"])

    seated = [(seat["name"], seat["model"]) for seat in started[seats]]
    role = {"council": [("Chair", ABC[0])], "debate": [("Judge", ABC[0])]}.get(kind, [])
    assert places(shown) == seated + role and "No model is called" not in shown
    assert "models" in fields or [model for _, model in seated][:2] == ABC[:2]


def test_a_preview_names_who_gets_no_seat_and_what_would_be_refused(server, model):
    admin = server.org(allowed_models=ABC).admin

    shown = preview(admin, "council", personas=FIVE, models="openai:b", chair="openai:<z>")

    assert places(shown)[0] == ("Sceptic", "openai:b")
    assert "No seat for Tester, Analyst, Simplifier, Maintainer" in shown
    assert re.search(r"Chair</strong>\s*.*may not use openai:<z>", shown)
    assert "<z>" not in admin.post("/seating/council", data={"chair": "openai:<z>"}).text
    assert "each model seats one" in preview(admin, "debate", personas=FIVE, models="openai:b")
    people = preview(admin, "proposal", project="default", required=admin.id)
    assert "No model is called" in people and not model.requests
    assert offered(admin) == dict.fromkeys(ABC, "price unknown")


@pytest.mark.parametrize("members", [3, 2, 1])
def test_an_estimate_counts_the_calls_that_a_council_makes(org, model, members):
    model.script = everyone
    council = org.admin.ok("POST", "/api/councils", question="Which?", models=ABC[:members])
    org.admin.settled(council["id"])

    expected = Counter(call.model for call in estimates.council(ABC[:members], ABC[0], 0))

    assert Counter(f"openai:{request.model}" for request in model.requests) == expected


def test_an_estimate_never_takes_an_unknown_price_for_free():
    calls = [
        estimates.Calls("x:priced", read=1000, written=100),
        estimates.Calls("x:priced", read=1000, written=100, count=2, on_a_split=True),
        estimates.Calls("x:unknown", read=1000, written=100),
    ]

    estimate = estimates.of(calls, {"x:priced": Price(input=1000, output=10_000)}.get)

    assert estimate == estimates.Estimate(low=2, high=12, for_ten_pages=6, unpriced=["x:unknown"])


@pytest.fixture
def listing_server(home, tmp_path):
    answers = {
        "openai": 500,
        "anthropic": lists.anthropic("claude-sonnet-4-5"),
        "openrouter": lists.openrouter([("x-ai/grok-9", "0.000002", "0.00001")]),
        "ollama": lists.ollama("qwen3:32b", "nomic-embed-text"),
    }
    with ExitStack() as stack:
        env = environment(home, UNSWAYED_MODEL="ollama:qwen3:32b", PATH=str(tmp_path))
        for provider, answer in answers.items():
            env |= stack.enter_context(lists.serving(provider, answer, everyone)).variables
        yield stack.enter_context(Server(env))


def test_the_picker_offers_the_providers_lists_within_what_is_allowed(listing_server):
    free, bound = (
        listing_server.org(),
        listing_server.org(allowed_models=["openrouter:x-ai/grok-9"]),
    )

    assert offered(free.admin) == {
        "ollama:qwen3:32b": "free",
        "anthropic:claude-sonnet-4-5": "$3.00 in, $15.00 out",
        "openrouter:x-ai/grok-9": "$2.00 in, $10.00 out",
    }
    assert "no list from openai" in free.admin.get("/models").text
    assert offered(bound.admin) == {"openrouter:x-ai/grok-9": "$2.00 in, $10.00 out"}
    assert free.add("Viewer", role="viewer").get("/models").status_code == 403


def test_ticked_models_are_previewed_priced_and_seated(listing_server, browser):
    org, chosen = listing_server.org(), ["openrouter:x-ai/grok-9", "anthropic:claude-sonnet-4-5"]
    page = browser.new_page(base_url=listing_server.url, viewport={"width": 320, "height": 700})
    cookie = {"name": "unswayed", "value": sign_in(org.admin), "url": listing_server.url}
    page.context.add_cookies([cookie])
    page.goto("/councils")
    page.locator("[data-opens]").first.click()
    seating = page.get_by_role("region", name="Who will sit")
    expect(seating).to_contain_text("Estimated cost: free")
    dialog(page).get_by_label("Question").fill("Which queue?")

    button(page, "Choose models").click()
    page.get_by_label("Find a model").fill("GROK")
    page.get_by_label("Find a model").press("Enter")
    expect(dialog(page).locator(".offered li:visible")).to_have_count(1)
    page.get_by_role("checkbox", name=chosen[0]).check()
    page.get_by_label("Find a model").clear()
    page.get_by_role("checkbox", name=chosen[1]).check()

    expect(seating.locator("li span")).to_have_text([*chosen, chosen[0]])
    expect(seating).to_contain_text(re.compile(r"Estimated cost: \$0\.\d\d to \$0\.\d\d"))
    assert serious_faults(page) == []
    assert dialog(page).evaluate("box => box.scrollWidth <= box.clientWidth")
    button(page, "Ask the council").click()
    page.wait_for_url(re.compile(r"/councils/\w+"))
    (council,) = org.admin.ok("GET", "/api/councils")
    assert [member["model"] for member in council["members"]] == chosen

    page.goto("/admin")
    page.get_by_text("Change the default panel").click()
    page.get_by_role("checkbox", name=chosen[1]).check()
    button(page, "Save the panel").click()
    expect(page.locator(".properties dd").first).to_have_text(chosen[1])
    expect(page.get_by_role("checkbox", name=chosen[1])).to_be_checked()
