"""With a real provider of single sign-on and a real mail server, behind nginx under a path."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.manual.nginx import nginx
from tests.models.programs import installed
from tests.notify.mailpit import Mailpit
from tests.pages.readers import button, vote
from tests.programs import free_port, listening
from tests.proposals.scripts import opinion
from tests.servers import Server, environment
from unswayed.client import Client


def provider(port, callback):
    if not (programs := installed.folder()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Set {installed.VARIABLE}.")
    library = programs.parent / "lib/node_modules/oidc-provider/lib/index.js"
    script = Path(__file__).with_name("provider.mjs")
    return listening([programs / "node", script, library, str(port), callback], port)


def test_a_new_colleague_signs_on_follows_a_reminder_and_votes(browser, home, tmp_path):
    mailpit, port, provider_port = Mailpit(), free_port(), free_port()
    url, issuer = f"http://127.0.0.1:{port}/unswayed", f"http://127.0.0.1:{provider_port}"
    given = mailpit.variables | {"UNSWAYED_PUBLIC_URL": url, "UNSWAYED_OIDC_ISSUER": issuer}
    given |= {"UNSWAYED_OIDC_CLIENT_ID": "unswayed", "UNSWAYED_OIDC_CLIENT_SECRET": "made-up"}
    with (
        mailpit.running(),
        provider(provider_port, f"{url}/login/sso/callback"),
        Server(environment(home, **given)) as server,
        nginx(1, server, port, tmp_path),
        Client(url, server.root.key) as admin,
    ):
        admin.change_org("default", sign_on=[{"domain": "example.com"}])
        page, strays = browser.new_page(), []

        def keep_to_ours(route):
            """The provider's page would fetch a font."""
            asked = route.request.url
            strays.extend([asked] * (f":{port}/" in asked and not asked.startswith(url)))
            route.continue_() if asked.startswith((url, issuer)) else route.abort()

        page.route("**/*", keep_to_ours)
        page.goto(f"{url}/")
        page.get_by_role("link", name="Sign in with single sign-on").click()
        page.locator("[name=login]").fill("colleague")
        page.locator("[name=password]").fill("any")
        button(page, "Sign-in").click()
        button(page, "Continue").click()
        expect(page.locator(".account")).to_contain_text("colleague")
        button(page, "Sign out").click()
        page.wait_for_url(f"{url}/login")

        other = admin.add_agent("Other", "external")
        id = admin.propose("Move billing", "To events.", voters=["colleague", "Other"]).id
        admin.remind(id)
        reminder = mailpit.wait_for("colleague@example.com", "Reminder: Move billing")
        page.goto(re.search(r"http\S+", reminder["Text"])[0])
        page.get_by_role("link", name="Sign in with single sign-on").click()
        vote(page, opinion(0, "reject"))
        expect(page.locator("#sealed")).to_contain_text("1 of 2 submitted")

        with Client(url, other.key) as client:
            client.vote(id, **opinion(1, "reject"))
        expect(page.locator("#verdict")).to_contain_text("Rejected by consensus")
        assert strays == []
        listed = server.root.get(f"{url}/api/agents?limit=1")
        assert listed.links["next"]["url"].startswith(f"{url}/api/agents?")
