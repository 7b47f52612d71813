import base64
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from standardwebhooks import Webhook

from tests.proposals.teams import refused
from tests.servers import eventually

SECRET = "whsec_" + base64.b64encode(b"a secret of twenty-four b").decode()
DELIVERIES = "/api/projects/default/deliveries"


def tried(team, count=1):
    def probe():
        deliveries = team.admin.ok("GET", DELIVERIES)
        return sum(delivery["attempts"] > 0 for delivery in deliveries) >= count and deliveries

    return eventually(probe)


def test_discord_hears_once_and_a_title_pings_nobody(server, team, hook):
    target = {"kind": "discord", "url": f"{hook.url}?thread_id=5", "mention": "<@&42>"}
    team.configure(notify=[target | {"on": ["escalated"]}])
    team.propose(title="@everyone [x](http://y) " + "😀" * 270)
    team.vote("approve", "approve")
    [delivery] = tried(team)
    [request] = hook.requests
    assert (delivery["status"], delivery["attempts"]) == ("delivered", 1)
    assert request.path.endswith("?thread_id=5&wait=true")
    assert request.json["content"] == "<@&42>"
    assert request.json["allowed_mentions"] == {"parse": [], "roles": ["42"]}
    [embed] = request.json["embeds"]
    assert embed["title"].startswith(r"@everyone \[x\](http\://y)")
    assert len(embed["title"].encode("utf-16-le")) <= 2 * 256
    assert embed["url"] == f"{server.url}/proposals/{team.id}"


def test_slack_gets_a_title_as_text(team, hook):
    team.configure(notify=[{"kind": "slack", "url": hook.url}])
    team.propose(title="<!channel> R&D")
    tried(team)
    assert (
        "|&lt;!channel&gt; R&amp;D>\nRound 1 waits for PM A, PM B." in hook.requests[0].json["text"]
    )


def test_a_webhook_is_signed_and_keeps_its_id_when_sent_again(team, hook):
    hook.answer = 503
    team.configure(notify=[{"kind": "webhook", "url": hook.url, "secret": SECRET}])
    team.propose()
    assert "503" in tried(team)[0]["error"]
    hook.answer = 204
    eventually(lambda: tried(team)[0]["status"] == "delivered")
    assert len({request.headers["webhook-id"] for request in hook.requests}) == 1
    last = hook.requests[-1]
    assert Webhook(SECRET).verify(last.body, last.headers)["type"] == "vote_needed"


def test_a_rate_limit_is_waited_out_for_as_long_as_it_says(team, hook):
    hook.answer = (429, {}, b'{"retry_after": 900.5}')
    team.configure(notify=[{"kind": "discord", "url": hook.url}])
    team.admin.ok("POST", DELIVERIES)
    [delivery] = tried(team)
    next_at, created_at = (datetime.fromisoformat(delivery[at]) for at in ("next_at", "created_at"))
    assert delivery["status"] == "pending"
    assert (next_at - created_at).total_seconds() > 900


def test_a_webhook_that_is_gone_is_not_called_again(team, hook):
    hook.answer = 404
    team.configure(notify=[{"kind": "discord", "url": hook.url}])
    team.propose()
    assert "404" in tried(team)[0]["error"]
    team.propose()
    assert [delivery["status"] for delivery in tried(team, 2)] == ["refused", "refused"]
    assert len(hook.requests) == 1
    refused(team.author.get(DELIVERIES), 403)


def test_a_webhook_that_answers_404_during_a_deploy_gets_it_later(team, hook):
    hook.answer = 404
    team.configure(notify=[{"kind": "webhook", "url": hook.url}])
    team.propose()
    assert tried(team)[0]["status"] == "pending"
    hook.answer = 204
    eventually(lambda: tried(team)[0]["status"] == "delivered")


def test_a_webhook_that_answers_410_is_disabled_until_it_is_tested(team, hook):
    def is_disabled():
        return team.admin.ok("GET", "/api/projects/default")["notify"][0]["disabled"]

    hook.answer = 410
    team.configure(notify=[{"kind": "webhook", "url": hook.url}])
    team.propose()
    assert (tried(team)[0]["status"], is_disabled()) == ("refused", True)
    hook.answer = 204
    team.admin.ok("POST", DELIVERIES)
    assert (tried(team, 2)[0]["status"], is_disabled()) == ("delivered", False)


def test_retry_after_may_be_a_date(team, hook):
    then = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=2)
    hook.answer = (503, {"Retry-After": format_datetime(then, usegmt=True)}, b"")
    team.configure(notify=[{"kind": "webhook", "url": hook.url}])
    team.admin.ok("POST", DELIVERIES)
    assert datetime.fromisoformat(tried(team)[0]["next_at"]) >= then


@pytest.mark.parametrize("given", [None, "correct horse", "c2VjcmV0"])
def test_a_new_secret_is_in_the_standards_form_and_shown_once(team, hook, given):
    [target] = team.configure(notify=[{"kind": "webhook", "url": hook.url, "secret": given}])[
        "notify"
    ]
    [kept] = team.configure(notify=[{"id": target["id"], "kind": "webhook"}])["notify"]
    team.propose()
    tried(team)
    [request] = hook.requests
    assert target["secret"].startswith("whsec_") and "secret" not in kept
    for secret in filter(None, [target["secret"], given and given.encode()]):
        assert Webhook(secret).verify(request.body, request.headers)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("@here", "<!here>"),
        ("@channel @U012AB3CD @SAZ94GDB8", "<!channel> <@U012AB3CD> <!subteam^SAZ94GDB8>"),
        ("<!here|@here> <@U012AB3CD> ops@here.example", None),
    ],
)
def test_a_mention_goes_to_slack_in_its_own_form(team, hook, typed, sent):
    team.configure(notify=[{"kind": "slack", "url": hook.url, "mention": typed}])
    team.propose()
    tried(team)
    assert hook.requests[0].json["text"].splitlines()[0] == (sent or typed)


@pytest.mark.parametrize(
    ("kind", "body", "end"),
    [
        ("slack", b"action_prohibited", "Forbidden: action_prohibited."),
        ("discord", b'{"message": "Missing Access", "code": 50001}', "Forbidden: Missing Access."),
        ("slack", b"<p>Cannot POST /hook/URLSECRET</p>", "Forbidden."),
        ("webhook", b"URLSECRET", "Forbidden."),
    ],
)
def test_a_chat_apps_reason_for_a_refusal_is_kept(team, hook, kind, body, end):
    hook.answer = (403, {}, body)
    team.configure(notify=[{"kind": kind, "url": hook.url}])
    team.propose()
    assert tried(team)[0]["error"].endswith(end)


def test_a_redirect_is_not_followed(team, hook):
    hook.answer = (307, {"Location": f"{hook.url}/moved"}, b"")
    team.configure(notify=[{"kind": "webhook", "url": hook.url}])
    team.propose()
    assert "Redirects are not followed" in tried(team)[0]["error"]
    assert not any(request.path.endswith("/moved") for request in hook.requests)


def test_urls_and_secrets_are_never_shown_and_survive_an_edit(server, team, hook):
    project = team.configure(notify=[{"kind": "webhook", "url": hook.url, "secret": SECRET}])
    [target] = project["notify"]
    team.configure(notify=[{"id": target["id"], "kind": "webhook", "on": ["resolved"]}])
    team.propose()
    team.move(team.author, "withdraw")
    shown = f"{project} {tried(team)} {team.admin.ok('GET', '/api/projects')} {server.log}"
    assert "URLSECRET" not in shown
    assert SECRET not in shown
    [request] = hook.requests
    assert Webhook(SECRET).verify(request.body, request.headers)["type"] == "resolved"


# The project has no proposal, so nothing would be sent even if one of these were accepted.
@pytest.mark.parametrize(
    "url",
    [
        "https://hooks.invalid/URLSECRET",
        "https://discord.com.invalid/URLSECRET",
        "https://discord.com@hooks.invalid/URLSECRET",
        "file:///URLSECRET",
        "URLSECRET",
    ],
)
def test_a_webhook_goes_only_to_allowed_hosts(team, url):
    body = {"name": "Renamed", "notify": [{"kind": "discord", "url": url}]}
    response = team.admin.patch("/api/projects/default", json=body)
    refused(response, 422, "ebhook")
    assert "URLSECRET" not in response.text
    assert team.admin.ok("GET", "/api/projects/default")["name"] == "default"
