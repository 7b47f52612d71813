import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.catalog import panels
from unswayed.catalog.resources import ID, InlinePersona, PersonaOnModel
from unswayed.errors import Invalid
from unswayed.settings import EMBEDDED_MODEL, Settings


def assemble(model="openai:default", default_pack="council", **named):
    return panels.assemble(None, Settings(UNSWAYED_MODEL=model), default_pack=default_pack, **named)


def inline(*names):
    return [InlinePersona(name=name, brief="Think.") for name in names]


def test_only_the_default_pack_is_trimmed_and_only_on_the_embedded_model():
    assert len(assemble(EMBEDDED_MODEL).seats) == 3
    assert len(assemble(EMBEDDED_MODEL, pack="council").seats) == 4
    assert len(assemble().seats) == 4


def test_each_model_seats_one_member_and_takes_the_next_persona():
    seats = assemble(personas=["sceptic", "analyst"], models=["x:a", "x:a", "x:b"]).seats
    assert [(seat.id, seat.name, seat.model) for seat in seats] == [
        ("sceptic", "Sceptic", "x:a"),
        ("analyst", "Analyst", "x:a"),
        ("sceptic_2", "Sceptic 2", "x:b"),
    ]


def test_named_personas_win_over_the_pack_which_still_gives_its_strategy():
    panel = assemble(pack="council", personas=inline("Risk Officer"))
    assert ([seat.id for seat in panel.seats], panel.strategy) == (["risk_officer"], "balanced")


def test_with_no_default_pack_only_what_is_named_sits():
    assert assemble(default_pack=None).seats == []
    assert len(assemble(default_pack=None, models=["x:a", "x:b"]).seats) == 2


def test_two_personas_of_one_name_are_refused():
    with pytest.raises(Invalid, match="Two personas are named"):
        assemble(personas=["sceptic", *inline("SCEPTIC")])


@given(st.lists(st.text("a2 _/.风险🙂", min_size=1).map(str.split).filter(bool), min_size=1))
def test_ids_and_names_are_distinct_and_ids_are_plain(words):
    names = dict.fromkeys(" ".join(name)[:100].strip() for name in words)
    seats = assemble(personas=inline(*names), models=["x:a"] * 12).seats
    assert len({seat.id for seat in seats}) == len({seat.name for seat in seats}) == 12
    assert all(ID.fullmatch(seat.id) for seat in seats)


@given(
    st.sampled_from(["review", "council", "debate"]),
    st.lists(
        st.sampled_from(["x:big", "y:big", "z:big", "ollama:a:1b", "ollama:b:3b"]),
        min_size=1,
        max_size=8,
    ),
)
def test_every_default_model_gets_a_seat_in_order_and_the_first_chairs(pack, models):
    panel = assemble(",".join(models), pack)

    assert [seat.model for seat in panel.seats][: len(models)] == models
    assert 3 <= len(panel.seats) <= max(4, len(models))
    assert panel.model_for_role(models[0]) == models[0]


def test_a_default_pack_that_names_all_its_models_keeps_the_defaults_out(home):
    (packs := home / "defaults" / "packs").mkdir(parents=True)
    seats = "personas:\n- {persona: tester, model: x:own}\n- {persona: sceptic%s}"

    (packs / "council.yaml").write_text(seats % ", model: x:own")
    assert [seat.model for seat in assemble("y:a,y:b").seats] == ["x:own", "x:own"]
    (packs / "council.yaml").write_text(seats % "")
    assert [seat.model for seat in assemble("y:a,y:b").seats] == ["x:own", "y:a", "y:b"]


def test_a_saved_persona_takes_a_model_and_keeps_its_brief():
    plain, moved = (
        assemble(personas=[choice]).seats[0]
        for choice in ("tester", PersonaOnModel(persona="tester", model="x:a"))
    )
    assert moved == plain.model_copy(update={"model": "x:a"})
