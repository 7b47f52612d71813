import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.notify.mailpit import Mailpit
from tests.pages.readers import SCRIPTED, stranger
from tests.proposals.scripts import opinion
from tests.proposals.teams import refused
from tests.servers import Server, environment, eventually

TITLE = "Hire\r\nBcc: spy@example.com =?utf-8?q?=0ABcc:_spy@example.com?= Zoë"


@pytest.fixture(scope="module")
def mailpit():
    return Mailpit()


@pytest.fixture(scope="module")
def company(mailpit, tmp_path_factory):
    given = mailpit.variables | {"UNSWAYED_WEBHOOK_HOSTS": "127.0.0.1"}
    with Server(environment(tmp_path_factory.mktemp("company"), **given)) as server:
        yield server


def person(org, name):
    added = org.add(name, email=(address := f"{name.lower()}@{org.id}.example"))
    added.address = address
    return added


def test_people_hear_of_their_vote_a_reminder_a_decision_and_the_result(company, mailpit, hook):
    with mailpit.running():
        org = company.org()
        author, early, late, decider, muted = (
            person(org, name) for name in ("Author", "Early", "Late", "Decider", "Muted")
        )
        muted.ok("PATCH", "/api/me", muted=["waiting", "result"])
        notify = [{"kind": "webhook", "url": hook.url, "on": ["vote_needed"]}]
        org.admin.ok(
            "PATCH", "/api/projects/default", notify=notify, policy={"deciders": ["Decider"]}
        )
        deadline = (datetime.now(UTC) + timedelta(seconds=12)).isoformat()
        asked = {"title": TITLE, "required": [early.id, late.id, muted.id], "deadline": deadline}
        id = author.ok("POST", "/api/projects/default/proposals", **asked)["id"]
        early.ok("POST", f"/api/proposals/{id}/opinions", **opinion(reasoning="zqxsealed"))

        mailpit.wait_for(decider.address, "Your decision is needed")
        decider.ok("POST", f"/api/proposals/{id}/decision", resolution="rejected", note="Too late.")
        for reader in (author, early, late):
            mailpit.wait_for(reader.address, "The result")

        def kinds(reader):
            return sorted(one["Subject"].split()[0] for one in mailpit.sent_to(reader.address))

        assert kinds(late) == ["It", "Reminder:", "The", "You"]
        assert (kinds(early), kinds(muted)) == (["It", "The", "You"], ["Reminder:", "You"])
        assert [one.json["type"] for one in hook.requests] == ["vote_needed", "reminder"]
        for mail in mailpit.sent_to(late.address)[1:]:
            assert f"{company.url}/proposals/{id}" in mail["Text"] and "zqxsealed" not in str(mail)
            assert mail["Subject"].endswith("Zoë") and not mail["Bcc"]


def test_mail_is_retried_and_shown_as_such_and_an_invitation_signs_in(company, mailpit):
    org = company.org()
    invited, revoked = person(org, "Invited"), person(org, "Revoked")
    org.admin.ok("DELETE", "/api/agents/Revoked/key")
    eventually(lambda: "could not be sent" in (org.admin.ok("GET", "/api/mail")[-1]["error"] or ""))
    assert "Pending" in org.admin.get("/admin/members").text
    with mailpit.running():
        [token] = re.findall(
            r"token=(\S+)", mailpit.wait_for(invited.address, "You are invited")["Text"]
        )
        eventually(
            lambda: (
                {one["status"] for one in org.admin.ok("GET", "/api/mail")}
                == {"delivered", "refused"}
            )
        )
        assert mailpit.sent_to(revoked.address) == []
    with stranger(company.url) as browser:
        assert browser.post("/login", data={"token": token}).cookies["unswayed"]
    refused(invited.get("/api/mail"), 403)


def test_a_person_added_on_the_page_gets_one_mail_and_the_admin_a_link(company):
    org = company.org()
    form = {"name": "Newcomer", "kind": "person", "email": f"newcomer@{org.id}.example"}
    shown = org.admin.post("/admin/members", data=form, headers=SCRIPTED)
    assert "/login?token=" in shown.text
    [mail] = org.admin.ok("GET", "/api/mail")
    assert mail["notice"]["occasion"] == "invitation"
