import pytest

from tests.councils.scripts import council
from tests.proposals.teams import refused
from unswayed.errors import Invalid


def test_each_save_is_a_version_and_each_synthesis_names_its_own(client, model):
    model.script = council
    client.create_strategy("Ours", "Be brief.")
    id = client.start_council("Which queue?", strategy="ours").id
    client.wait(id)
    client.update_strategy("ours", prompt_content="Be thorough.")
    client.synthesise(id, "ours")
    client.wait(id)
    client.restore("strategies", "ours", 1)

    saved = [
        (one.version, one.by, one.prompt_content)
        for one in client.list_versions("strategies", "ours")
    ]
    assert saved == [
        (3, "owner", "Be brief."),
        (2, "owner", "Be thorough."),
        (1, "owner", "Be brief."),
    ]
    found = client.get_council(id)
    under = [(one.strategy_version, one.strategy_text) for one in (*found.earlier_syntheses, found)]
    assert under == [(1, "Be brief."), (2, "Be thorough.")]

    model.requests.clear()
    assert client.try_strategy(id, "Rhyme.").content
    assert ["Rhyme." in request.user for request in model.requests] == [True]
    assert client.get_council(id) == found

    client.delete_strategy("ours")
    assert "Ours has been deleted" in client.start_council("And then?", follows=id).notices[0]


def test_a_system_entry_keeps_its_packaged_text_and_a_change_to_its_file(client, home):
    packaged = client.get_persona("tester").prompt_content
    client.update_persona("tester", prompt_content="Test all.")
    file = home / "defaults/personas/tester.md"
    file.write_text(file.read_text().replace("Test all.", "Test some."))
    saved = [(one.by, one.prompt_content) for one in client.list_versions("personas", "tester")]
    assert saved == [(None, "Test some."), ("owner", "Test all."), (None, packaged)]


def test_a_packs_version_restores_its_personas_and_only_for_admins(team):
    path = "/api/config/packs/pair"
    team.admin.ok(
        "POST", "/api/config/packs", name="Pair", personas=["tester", {"name": "A", "brief": "B"}]
    )
    team.admin.ok("PUT", path, personas=["tester"], strategy="decisive")
    refused(team.author.post(f"{path}/versions/1/restore"), 403)
    refused(team.admin.post(f"{path}/versions/9/restore"), 404, "no version 9")
    restored = team.admin.ok("POST", f"{path}/versions/1/restore")
    assert (len(restored["personas"]), restored["strategy"]) == (2, None)


def test_what_could_never_work_is_refused_on_saving_in_a_sentence(client):
    twins = [{"name": "A", "brief": "B"}] * 2
    for save, cause in [
        (
            lambda: client.create_persona("P", "Brief.", model="opnai:gpt"),
            "no provider named 'opnai'",
        ),
        (lambda: client.create_pack("P", twins), "Two personas are named"),
        (lambda: client.create_pack("P", []), "Give at least 1; got 0"),
        (lambda: client.add_org("a", allowed_models=["gpt-4o, openai:m"]), "more than one name"),
        (lambda: client.add_org("Legal Team"), "lower-case letters"),
        (lambda: client.start_council("Q", files=["f"] * 21), "Give at most 20; got 21"),
    ]:
        with pytest.raises(Invalid, match=cause):
            save()
