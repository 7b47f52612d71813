import html

import pytest
from joserfc.jwk import RSAKey

from tests.pages.readers import stranger
from tests.proposals.scripts import opinion
from tests.servers import Server, environment
from tests.standins.oidc import Provider


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def company(provider, tmp_path_factory):
    given = {"UNSWAYED_OIDC_ISSUER": provider.url, "UNSWAYED_OIDC_CLIENT_ID": "unswayed"}
    with Server(environment(tmp_path_factory.mktemp("company"), **given)) as server:
        yield server


@pytest.fixture
def org(company):
    """People of its own domain join it as viewers, and those in the group `leads` as members."""
    org = company.org()
    org.domain = f"{org.id}.example"
    rules = [{"domain": org.domain, "role": "viewer"}, {"domain": org.domain, "group": "leads"}]
    org.admin.ok("PATCH", f"/api/orgs/{org.id}", sign_on=rules)
    return org


@pytest.fixture
def sign_on(company, provider, org):
    def sign_on(subject="1", path="/login/sso", **claims):
        provider.claims = {"sub": f"{org.id}/{subject}", "email": f"New@{org.domain}"} | claims
        with stranger(company.url, follow_redirects=True) as browser:
            landed = browser.get(path)
            return html.unescape(landed.text), browser.cookies.get("unswayed")

    return sign_on


def people(org):
    return {one["email"]: one["role"] for one in org.admin.ok("GET", "/api/agents") if one["email"]}


def test_rules_give_the_first_role_and_a_person_is_known_by_subject(org, sign_on):
    assert sign_on(groups=["leads"], name="Admin")[1]
    assert sign_on("2", email=f"other@{org.domain}")[1]
    assert sign_on(email=f"married@{org.domain}")[1]
    assert people(org) == {f"married@{org.domain}": "member", f"other@{org.domain}": "viewer"}

    assert "belongs here to another account" in sign_on("3", email=f"other@{org.domain}")[0]
    assert "No organisation here takes" in sign_on("4", email=f"a@evil{org.domain}")[0]
    org.admin.ok("PATCH", "/api/agents/Admin 2", active=False)
    page, cookie = sign_on()
    assert "deactivated" in page and not cookie


def test_someone_invited_gets_their_record_but_not_their_sealed_opinion(company, org, sign_on):
    voter, other = org.add("Voter", email="voter@elsewhere.example"), org.add("Other")
    id = org.admin.ok(
        "POST", "/api/projects/default/proposals", title="T", required=[voter.id, other.id]
    )["id"]
    voter.ok("POST", f"/api/proposals/{id}/opinions", **opinion(reasoning="zqxsealed"))
    page, cookie = sign_on(path=f"/login/sso?next=/proposals/{id}", email="Voter@elsewhere.example")
    assert cookie and "1 of 2 submitted" in page and "zqxsealed" not in page
    assert len(people(org)) == 1 and "zqxsealed" in voter.get(f"/proposals/{id}").text


def test_a_person_whom_two_organisations_take_chooses(company, org, sign_on):
    company.org().add("Guest", email=f"new@{org.domain}")
    page, cookie = sign_on()
    assert "Choose an organisation" in page and not cookie
    assert f"Viewer · {org.id}" in sign_on(path=f"/login/sso?org={org.id}")[0]


def test_a_spoilt_token_lets_nobody_in_and_says_why(org, sign_on, provider, monkeypatch):
    spoilt = {
        "wrong nonce": {"nonce": "another"},
        "wrong issuer": {"iss": "http://127.0.0.1:9"},
        "wrong audience": {"aud": "another", "azp": "unswayed"},
        "expired": {"exp": 1},
        "has not verified": {"email_verified": False},
        "gave no mail address": {"email": None},
        "wrong state": {"path": "/login/sso/callback?code=c&state=guessed"},
    }
    for cause, claims in spoilt.items():
        page, cookie = sign_on(**claims)
        assert cause in page and not cookie, cause
    monkeypatch.setattr(provider, "signer", RSAKey.generate_key(2048, {"kid": "one"}))
    assert "bad_signature" in sign_on()[0]
    assert people(org) == {}


def test_a_provider_that_is_down_leaves_keys_working(company, org, sign_on, provider, monkeypatch):
    monkeypatch.setattr(provider, "is_down", True)
    assert "does not answer" in sign_on()[0]
    with stranger(company.url) as browser:
        assert browser.post("/login", data={"key": org.admin.key}).cookies["unswayed"]
