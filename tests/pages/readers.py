"""What people do on a page, and what a test reads from one without a browser."""

import httpx2

SCRIPTED = {"HX-Request": "true"}


def stranger(url, **options):
    return httpx2.Client(base_url=url, timeout=60, verify=False, **options)


def sign_in(member):
    """The cookie that a browser would keep."""
    with stranger(member.base_url) as client:
        return client.post("/login", data={"key": member.key}).cookies["unswayed"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def dialog(page):
    return page.get_by_role("dialog")


def write_opinion(page, opinion):
    page.get_by_role("radio", name=opinion["vote"]).check()
    page.get_by_label("Reasoning").fill(opinion["reasoning"])
    for number, concern in enumerate(opinion["concerns"], 1):
        page.get_by_label(f"Concern {number}").fill(concern)


def vote(page, opinion):
    page.get_by_role("link", name="Submit your opinion").click()
    write_opinion(page, opinion)
    button(page, "Submit").click()
    page.wait_for_url(lambda url: not url.endswith("/submit"))
