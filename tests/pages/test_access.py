import re

import pytest

from tests.pages.readers import SCRIPTED, sign_in, stranger
from tests.servers import Server, environment


def signed_in(member):
    return stranger(member.base_url, cookies={"unswayed": sign_in(member)})


def test_a_link_survives_its_preview_and_works_once(org):
    link = org.admin.ok("POST", f"/api/agents/{org.admin.id}/invite")["url"]
    reader, token = stranger(org.server.url), link.partition("token=")[2]
    assert not reader.get(link).cookies
    cookie = reader.post("/login", data={"token": token}).headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and "Secure" not in cookie
    assert token not in cookie
    assert reader.get("/").status_code == 200
    assert "has been used" in stranger(org.server.url).get(link).text


def test_another_persons_link_asks_before_it_replaces_a_sign_in(org):
    link = org.admin.ok("POST", f"/api/agents/{org.admin.id}/invite")["url"]
    assert "data-sends-itself" in stranger(org.server.url).get(link).text
    assert "data-sends-itself" not in signed_in(org.add("Member")).get(link).text


def test_signing_in_leads_on_only_to_our_own_pages(org):
    reader = stranger(org.server.url)
    assert reader.get("/debates?q=a").headers["location"] == "/login?next=%2Fdebates%3Fq%3Da"

    def led_to(path):
        return reader.post("/login", data={"key": org.admin.key, "next": path}).headers["location"]

    assert led_to("/debates?q=a") == "/debates?q=a"
    for path in ("//a.invalid", "/\\a.invalid", "/\t/a.invalid", "https://a.invalid", "/\r\nx: y"):
        assert led_to(path) == "/"


def test_a_change_must_come_from_our_own_page(org):
    reader = signed_in(org.admin)
    token = re.search(r'name="form_token" value="(\w+)"', reader.get("/").text)[1]

    def status(name, headers, **data):
        return reader.post("/projects", data={"name": name, **data}, headers=headers).status_code

    assert status("a", {}) == 403
    assert status("a", {}, form_token="é") == 403
    assert status("a", {"Origin": "https://a.invalid"}, form_token=token) == 403
    assert status("a", {"Origin": "null"}) == 403
    assert status("a", {"Sec-Fetch-Site": "same-site"}) == 403
    assert len(org.admin.ok("GET", "/api/projects")) == 1
    assert status("a", {}, form_token=token) == 303
    assert status("b", {"Origin": org.server.url}) == 303
    foreign = {"Origin": "https://a.invalid"}
    assert reader.post("/login", data={"key": org.admin.key}, headers=foreign).status_code == 403


def test_behind_a_proxy_the_public_url_sets_the_cookie_and_the_origin(home):
    public = "https://decide.invalid"
    with Server(environment(home, UNSWAYED_PUBLIC_URL=public)) as server:
        token = server.owner_link.partition("token=")[2]
        sent = stranger(server.url).post(
            "/login", data={"token": token}, headers={"Origin": public}
        )
    assert "Secure" in sent.headers["set-cookie"]


def test_the_api_takes_no_cookie_and_a_signed_out_cookie_is_dead(org):
    cookies = {"unswayed": sign_in(org.admin)}
    reader = stranger(org.server.url, cookies=cookies)
    assert reader.get("/api/me").status_code == 401
    reader.post("/logout", headers={"Origin": org.server.url})
    assert stranger(org.server.url, cookies=cookies).get("/", headers=SCRIPTED).status_code == 401


def test_revoking_a_key_ends_its_sign_in_and_its_stream(org):
    member = org.add("Member")
    reader = signed_in(member)
    with reader.stream("GET", "/live") as stream:
        assert stream.status_code == 200
        org.admin.ok("DELETE", f"/api/agents/{member.id}/key")
        stream.read()
    assert reader.get("/").headers["location"] == "/login"


@pytest.mark.parametrize("path", ["/nowhere", "/proposals/none", "/debates/none", "/councils/none"])
def test_what_is_absent_is_a_page_that_says_what_to_do(org, path):
    response = org.admin.get(path)
    assert response.status_code == 404
    assert "search from Home" in response.text
    assert "default-src 'none'" in response.headers["content-security-policy"]
