import re
from threading import Event

from playwright.sync_api import expect

from tests.pages import reviews
from tests.pages.readers import SCRIPTED, button, write_opinion
from tests.pages.reviews import DIFF, INVENTED, NAMELESS, RACE, REFUTED, TWICE, TWICE_AGAIN
from tests.proposals.scripts import opinion
from tests.proposals.teams import NO_FLAGS, refused


def test_a_review_opens_with_its_findings_which_lead_to_their_lines_and_back(team, model, browse):
    page = browse(team.admin, reviews.finished(team, model), viewport={"width": 320, "height": 700})
    listed = page.locator("#findings .finding:visible")
    expect(listed.locator(".severity")).to_have_text(["Blocker", "Major", *["Minor"] * 4])
    expect(listed.filter(has_text=INVENTED["risk"])).to_contain_text("Quote not found")
    expect(page.locator("#verdict")).to_contain_text("uv.lock (lock file)")
    expect(page.locator("#concerns tbody th").first).to_contain_text(
        re.compile(r"Blocker\s+shop/refund.py:15\s+2 of 3")
    )

    listed.first.locator("summary").press("Enter")
    expect(listed.first.locator("dt")).to_have_text(
        ["Logic reviewer", "Integration reviewer", "Fix"]
    )
    expect(listed.first.get_by_text(TWICE_AGAIN["risk"])).to_be_visible()
    listed.first.get_by_role("link", name="Show in the diff").press("Enter")
    expect(page.locator(".note:target")).to_contain_text(TWICE["risk"])
    expect(page.locator(".note:target")).to_be_in_viewport()
    above = page.locator("pre:has(+ .notes > :target) > .cited")
    expect(above).to_have_text(["+ if amount > order.paid:", "raise TooMuch(order.id)"])
    page.locator("#elsewhere").get_by_role("link", name="Details").click()
    expect(page.locator(".finding:target").get_by_text("Quote checked")).to_be_visible()

    # The matrix leads to a refuted one too, through both of its folds.
    page.locator("#concerns tr", has_text=RACE["risk"]).get_by_role("link").click()
    expect(page.locator(".finding:target dd", has_text=REFUTED["reason"])).to_be_visible()
    expect(page.locator("#text")).not_to_contain_text(RACE["risk"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 320

    expect(page.locator("#decision")).to_contain_text("Approving sets aside 1 blocker")
    page.get_by_label("Note", exact=True).fill("Finance checks each refund.")
    button(page, "Approve").click()
    expect(page.locator("#settled-findings")).to_contain_text("Admin: Finance checks each refund.")


def test_the_page_follows_a_cross_examination(team, model, browse):
    examined = Event()

    def slowly(request):
        assert "verdict" not in request.fields or examined.wait(60)
        return reviews.reviewing()(request)

    model.script = slowly
    try:
        page = browse(team.admin, reviews.start(team))
        expect(page.locator("#verdict h2")).to_have_text("Checking the findings")
        expect(page.locator("#standing-findings")).to_contain_text(RACE["risk"])
    finally:
        examined.set()
    expect(page.locator("#settled-findings")).to_contain_text(RACE["risk"])
    expect(page.locator("#standing-findings")).not_to_contain_text(RACE["risk"])
    expect(page.locator("#verdict h2")).to_have_text("A person must decide")
    team.admin.settled(team.id)


def test_a_person_raises_a_blocker_at_a_line_and_then_answers_it(team, browse):
    team.configure(policy={"flags": NO_FLAGS})
    person = team.org.add("PM One")
    team.propose(required=[person.id, team.voters[0].id], description=DIFF)
    team.vote("approve")
    page = browse(person, f"/proposals/{team.id}/submit", viewport={"width": 320, "height": 700})
    expect(page.locator("#opinion")).to_contain_text("A blocker holds any approval")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    write_opinion(page, opinion(1))
    page.get_by_label("Severity 2").select_option("Blocker")
    page.locator("[data-path='shop/labels.py'] [data-line='4']").click(position={"x": 20, "y": 8})
    expect(page.get_by_label("Place 2")).to_have_value("shop/labels.py:4")
    button(page, "Submit").click()

    expect(page.locator("#verdict")).to_contain_text("a blocker stands")
    expect(page.locator("#flags h2")).not_to_contain_text("sycophancy")
    page.locator("[data-path='shop/labels.py']").get_by_role("link", name="Details").click()
    page.locator(".finding:target").get_by_label("Your answer").fill("They send cents now.")
    button(page, "Mark as fixed").click()
    expect(page.locator("#verdict h2")).to_have_text("Approved")
    expect(page.locator("#settled-findings")).to_contain_text("PM One marked it as fixed")


def test_plain_forms_place_a_concern_and_answer_it_and_nothing_shows_early(team):
    one, two = team.org.add("PM One"), team.org.add("PM Two")
    team.propose(required=[one.id, two.id], description=DIFF)
    path, secret = f"/proposals/{team.id}", "Nobody can turn it off."
    sent = opinion(concerns=["", secret, "No owner."], round=1, severity=["major", "blocker", ""])
    lost = one.post(f"{path}/submit", data=sent | {"place": ["", "15", ""]}, headers=SCRIPTED)
    refused(lost, 422, "A line needs the path of its file")
    placed = sent | {"place": ["x:1", " c:/a b.py:15 ", "shop/labels.py"]}
    assert one.post(f"{path}/submit", data=placed).status_code == 303
    assert "c:/a b.py:15" in one.get(path).text
    assert not re.search(f"{secret}|a b.py|Blocker", two.get(path).text)

    two.post(f"{path}/submit", data=opinion(1, round=1))
    details = team.read()["rounds"][0]["opinions"][0]["details"]
    assert [(d["severity"], d["path"], d["line"]) for d in details] == [
        ("blocker", "c:/a b.py", 15),
        ("minor", "shop/labels.py", None),
    ]
    action = f"{path}/findings/{team.read()['findings'][0]['id']}"
    assert f'action="{action}"' in one.get(path).text
    assert f'action="{action}"' not in team.author.get(path).text
    answer = {"state": "dismissed", "note": "There is a switch."}
    assert team.author.post(action, data=answer).status_code == 403
    assert one.post(action, data=answer).status_code == 303
    assert [one["state"] for one in team.read()["settled_findings"]] == ["dismissed"]


def test_a_second_push_shows_what_is_fixed_and_what_is_still_open(team, model, browse):
    reviews.finished(team, model, ref="pr")
    mended = DIFF.replace("+    if amount > order.paid:", "+    if amount > order.left:")
    usual = {name: opinion(n)["concerns"] for n, name in enumerate(reviews.RAISED)}
    page = browse(team.admin, reviews.finished(team, model, usual, ref="pr", description=mended))
    first = page.locator("#standing-findings summary").first
    expect(first).to_contain_text(re.compile(r"Major.*has no name.*Still open", re.S))
    fixed = page.locator("#settled-findings .finding", has_text=TWICE["risk"])
    expect(fixed.locator("summary")).to_contain_text("Fixed")
    # Nobody raised it in this round, so it is under nobody's name in the matrix.
    expect(page.locator("#concerns")).not_to_contain_text(NAMELESS["risk"][:20])


def test_the_policy_form_sets_what_a_blocker_does(team):
    assert 'name="open_blocker"' in team.admin.get("/projects/default").text
    team.admin.post("/projects/default", data={"name": "default", "open_blocker": "show"})
    team.propose(required=[team.admin.id, team.voters[0].id])
    assert "does not hold an approval" in team.admin.get(f"/proposals/{team.id}/submit").text
