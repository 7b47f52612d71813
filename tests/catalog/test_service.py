import os
import re
from pathlib import Path

import pytest

from tests.pages.readers import sign_in, stranger
from unswayed import settings
from unswayed.catalog import service
from unswayed.errors import Conflict, Invalid, Unavailable


@pytest.fixture
def put(home):
    def put(name, text):
        path = home / "defaults" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return put


def test_all_that_ships_parses_and_is_described(client):
    shipped = [*client.list_strategies(), *client.list_personas(), *client.list_packs()]
    assert len(shipped) == 5 + 19 + 5 and all(entry.description for entry in shipped)
    seats = {pack.id: len(pack.personas) for pack in client.list_packs()}
    assert seats == {"bitcoin": 5, "code_review": 3, "council": 4, "debate": 4, "review": 3}
    assert service.problems(settings.load()) == []


def test_an_id_is_made_from_the_name_with_a_suffix_if_need_be(client):
    names = ("Légal Review!", "Legal review", "Balanced", "风险", "x" * 100, "x" * 100)
    ids = [client.create_strategy(name, "Text.").id for name in names]
    assert ids[:4] == ["legal_review", "legal_review_2", "balanced_2", "strategy"]
    assert client.get_strategy(ids[-1]).id.endswith("x_2")
    with pytest.raises(Conflict, match="already"):
        client.create_strategy("Other", "Text.", id="legal_review")


def test_a_plain_file_is_an_entry_and_any_edit_shows(client, put):
    path = put("consensus/legal_review.md", "Old.")
    stamp = path.stat()
    assert client.get_strategy("legal_review").display_name == "Legal Review"
    path.write_text("New.")
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert client.get_strategy("legal_review").prompt_content == "New."


def test_a_custom_entry_wins_over_a_later_system_one(client, put):
    client.create_strategy("Legal", "Ours.")
    client.create_pack("Panel", ["sceptic"], strategy="legal")
    put("consensus/legal.md", "Everyone's.")
    assert [one.source for one in client.list_strategies() if one.id == "legal"] == ["custom"]
    client.delete_strategy("legal")
    assert client.get_strategy("legal").prompt_content == "Everyone's."


def test_a_file_that_does_not_parse_is_reported_and_the_rest_load(client, put):
    put("consensus/balanced.md", "---\nname: One: two\n---\nText.")
    put("consensus/blank.md", "\n")
    put("consensus/Legal Review.md", "Text.")
    put("consensus/README.md", "Our strategies.")
    put("consensus/good.md", "Text.")
    put("packs/ours.yml", "personas: [ghost]")
    assert len(client.list_strategies()) == 5
    causes = ["Review.md is skipped", "balanced.md, line 2", "blank.md is empty"]
    causes += ["pack 'council' cannot be used", "persona 'ghost'"]
    for problem, cause in zip(service.problems(settings.load()), causes, strict=True):
        assert cause in problem
    with pytest.raises(Invalid, match=r"blank\.md is empty"):
        client.start_council("Which?", strategy="blank")


IN_HOUSE = "personas:\n  - name: Counsel\n    brief: Ask: why?\n    model: openai:in-house\n"
TYPO = "---\nname: One: two\n---\nWritten by hand."


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("packs/council.yaml", IN_HOUSE, "packs/council.yaml, line 3"),
        ("packs/council.yml", "", "packs/council.yml"),
        ("personas/sceptic.md", TYPO, "personas/sceptic.md, line 2"),
        ("consensus/balanced.md", TYPO, "consensus/balanced.md, line 2"),
        ("packs/Council.yaml", "personas: [tester]", "must be named council.yaml"),
        ("packs/council.yaml.txt", "personas: [tester]", "must be named council.yaml"),
    ],
)
def test_a_broken_overlay_refuses_the_runs_that_need_it(
    client, model, home, put, name, text, cause
):
    put(name, text)
    with pytest.raises(Invalid, match=cause) as refusal:
        client.start_council("Which?")
    assert str(home) not in refusal.value.detail
    assert not model.requests and not client.list_councils()
    assert client.start_council("Which?", personas=["tester", "analyst"], strategy="decisive").id


@pytest.mark.parametrize("name", ["packs/review.yaml", "packs"])
def test_an_overlay_behind_a_dead_link_refuses_a_review(client, home, name):
    (link := home / "defaults" / name).parent.mkdir(parents=True)
    link.symlink_to(home / "unmounted")
    with pytest.raises(Invalid, match="'review' is broken"):
        client.propose("Title", "Text.", pack="review")


def test_a_broken_file_is_not_written_over(client, put):
    path = put("consensus/balanced.md", TYPO)
    with pytest.raises(Conflict, match=r"balanced\.md, line 2"):
        client.update_strategy("balanced", description="New.")
    with pytest.raises(Conflict, match=r"balanced\.md, line 2"):
        client.get_strategy("balanced")
    assert path.read_text() == TYPO


def test_a_reset_removes_a_broken_file_unless_it_expects_the_last_good_text(server, org):
    path = "/api/config/strategies/creative"
    etag = server.root.ok("PUT", path, description="Ours.")["etag"]
    file = Path(server.env["UNSWAYED_HOME"], "defaults/consensus/creative.md")
    file.write_text(TYPO)
    assert server.root.post(f"{path}/reset", headers={"If-Match": etag}).status_code == 412
    assert org.admin.post(f"{path}/reset").status_code == 403
    assert not server.root.ok("POST", f"{path}/reset")["is_overlaid"] and not file.exists()


def test_a_packs_editor_keeps_a_strategy_that_is_broken(server, org):
    org.admin.ok("POST", "/api/config/packs", name="Ours", personas=["tester"], strategy="creative")
    file = Path(server.env["UNSWAYED_HOME"], "defaults/consensus/creative.md")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(TYPO)
    try:
        page = stranger(server.url, cookies={"unswayed": sign_in(org.admin)}).get(
            "/admin/packs/ours"
        )
    finally:
        file.unlink()
    assert re.search(r'name="strategy" value="creative"[^>]* checked', page.text)


def test_an_edit_keeps_a_files_comments(client, put):
    pack = put("packs/ours.yml", "# Legal's.\nname: 'No #1'  # Short.\npersonas: [tester]\n# End.")
    strategy = put("consensus/ours.md", "---\n# Legal's.\nname: Ours\n---\n# Heading\nText.")
    for description in ("One.", "Two."):
        assert client.update_pack("ours", description=description).display_name == "No #1"
        client.update_strategy("ours", description=description)
    assert pack.read_text().startswith("# Legal's.\n# Short.\n# End.\ndisplay_name")
    assert strategy.read_text().startswith("---\n# Legal's.\ndisplay_name")


def test_what_a_pack_uses_cannot_be_deleted(client):
    client.create_strategy("Legal", "Text.")
    client.create_persona("Counsel", "Text.")
    client.create_pack("Legal Panel", ["counsel"], strategy="legal")
    for delete, id in ((client.delete_strategy, "legal"), (client.delete_persona, "counsel")):
        with pytest.raises(Conflict, match="Legal Panel"):
            delete(id)
    client.update_pack("legal_panel", strategy=None)
    client.delete_strategy("legal")


def test_a_system_pack_cannot_name_one_organisations_entry(client):
    client.create_persona("Counsel", "Text.")
    with pytest.raises(Invalid, match="no system persona 'counsel'"):
        client.update_pack("council", personas=["counsel"])


def test_pages_hold_each_entry_once_and_in_order(client, put):
    ids = [f"a{joint}{number}" for joint in "-_" for number in range(110)]
    for id in ids[::20]:
        client.create_strategy("Row", "Text.", id=id)
    for id in ids:
        put(f"consensus/{id}.md", "Text.")
    assert [one.id for one in client.list_strategies()][:-5] == sorted(ids)


def test_a_defaults_folder_that_cannot_be_written_says_so(client, home):
    home.mkdir(exist_ok=True)
    (home / "defaults").write_text("A file in the folder's place.")
    with pytest.raises(Unavailable, match="cannot be written"):
        client.update_strategy("balanced", prompt_content="New.")
