import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.pages.readers import sign_in

expect.set_options(timeout=20_000)


# Playwright keeps an event loop in this thread, so it must stop before other folders' tests run.
@pytest.fixture(scope="package")
def launch():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        leave_out = pytest.fail if os.environ.get("CI") else pytest.skip
        leave_out("The browser tests need Chromium. On Debian: apt install chromium")
    with sync_playwright() as playwright:
        yield lambda: playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def browser(launch):
    """One for each test: closing a context can hang, while a browser that lingers is killed."""
    with launch() as browser:
        yield browser


@pytest.fixture
def browse(browser, server):
    """Opens a path in a browser of the member's own. A script error or a blocked load fails."""
    faults = []

    def heard(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def browse(member=None, path="/", **options):
        context = browser.new_context(base_url=server.url, reduced_motion="reduce", **options)
        context.set_default_timeout(20_000)
        if member:
            context.add_cookies([{"name": "unswayed", "value": sign_in(member), "url": server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", heard)
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        page.goto(path)
        return page

    yield browse
    assert faults == []
