import re

from tests.pages.readers import SCRIPTED
from tests.proposals.scripts import opinion
from tests.proposals.teams import refused


def multipart(**fields):
    return {"files": {name: (None, value) for name, value in fields.items()}, "headers": SCRIPTED}


def test_the_longest_text_fits_a_form_whatever_its_letters_and_line_ends(team):
    team.propose()
    team.vote("approve", "reject")
    text = ("🙂" * 99 + "\n") * 2000
    sent = text.replace("\n", "\r\n")
    path = f"/proposals/{team.id}/rounds"
    too_long = team.author.post(path, **multipart(description=f"{sent}!"))
    refused(too_long, 422, "200,000")
    assert too_long.json()["field"] == "description"
    assert team.author.post(path, **multipart(description=sent)).status_code == 204
    assert team.read()["description"] == text


def test_a_vote_from_a_form_of_an_earlier_round_is_refused(team):
    team.propose()
    team.vote("approve", "reject")
    team.move(team.author, "rounds")
    path, voter = f"/proposals/{team.id}/submit", team.voters[0]
    assert 'name="round" value="2"' in voter.get(path).text
    refused(voter.post(path, data=opinion(2, round=1), headers=SCRIPTED), 409, "for round 1")
    refused(voter.post(path, data=opinion(2), headers=SCRIPTED), 422)


def test_home_pages_through_all_kinds_and_searches_them(team):
    titles = [f"Plan {number:02}" for number in range(13)]
    for title in titles:
        team.propose(title=title)
    team.admin.ok("POST", "/api/councils", question="Plan 13")
    first = team.admin.get("/").text
    second = team.admin.get("/" + re.search(r'href="(\?after=\w+)"', first)[1]).text
    recent = "".join(page.partition('id="recent"')[2] for page in (first, second))
    assert re.findall(r"Plan \d+", recent) == ["Plan 13", *reversed(titles)]
    found = team.admin.get("/?q=07 plan").text.partition('id="recent"')[2]
    assert re.findall(r">(Plan \d+)<", found) == ["Plan 07"]
