import pytest
from hypothesis import given
from hypothesis import strategies as st

from unswayed.catalog import formats
from unswayed.catalog.pack_files import unpack
from unswayed.catalog.resources import NewStrategy
from unswayed.errors import Invalid

PACK = """\
display_name: Ours
personas:
  - sceptic
  - name: No
    brief: Réfuse.
    model: &big openai:big
  - {name: 1984, brief: 1.10, model: }
  - {name: Null, brief: yes}
strategy:
chair: *big
"""


def test_an_id_is_not_a_file():
    assert (unpack(None), unpack("review")) == ({}, {"pack": "review"})
    with pytest.raises(Invalid, match=r"absent\.yaml does not exist"):
        unpack("absent.yaml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pack_reads_as_it_was_typed(tmp_path, encoding):
    (tmp_path / "ours.yaml").write_text(PACK, encoding, newline="\r\n")
    assert unpack(tmp_path / "ours.yaml") == {
        "personas": [
            "sceptic",
            {"name": "No", "brief": "Réfuse.", "model": "openai:big"},
            {"name": "1984", "brief": "1.10"},
            {"name": "Null", "brief": "yes"},
        ],
        "chair": "openai:big",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("personas:\n\t- sceptic", "line 2: YAML is indented with spaces"),
        ("personas:\n- name: A\n  brief: Ask: why?", "line 3: Put a text that holds a colon"),
        ('personas:\n- name: "A\n  brief: B\n', "line 2: "),
        ("personas:\n- a\n- name: A\n  breif: B", "line 4: personas.1.breif: There is no such"),
        ("personas:\n- a\n- name: A", "line 3: personas.1.brief: Field required"),
        ("personas:\n- name: A\n  brief: B\n  name: C", "line 4: `name` is given twice"),
        ("a: &a [b, b]\npersonas: [*a, *a]", "line 1: An alias"),
        ("personas: [a]\n---\npersonas: [b]", "line 2: A file holds one pack"),
        ("personas:\n\xa0\xa0- a", "line 2: There is a no-break space"),
        ("```yaml\npersonas: [a]\n```", "line 1: Remove the code fence"),
        ("- sceptic", "line 1: Write fields"),
        ("personas: " + "[" * 5000, "nested too deeply"),
        ("", "ours.yaml is empty. Write its personas"),
        ("# To do\n---\n", "ours.yaml is empty"),
        ("personas:\n- name: A\n  brief: Weigh risk #2 first.", "line 3: A # after a space"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_line(tmp_path, text, message):
    (tmp_path / "ours.yaml").write_text(text, "utf-8")
    with pytest.raises(Invalid, match=message):
        unpack(tmp_path / "ours.yaml")


def test_front_matter_that_never_ends_is_not_taken_for_the_text():
    with pytest.raises(Invalid, match="never ends"):
        formats.parse("a.md", b"---\nname: A\nBe brief.", NewStrategy)


PIECES = st.lists(st.sampled_from([*"\n\t :#-'\"{}&*~é风", "---", "null", "No", "name: "]))
TEXTS = PIECES.map("".join).filter(str.strip)


@given(TEXTS.map(lambda text: text[:100]).filter(str.strip), TEXTS, TEXTS)
def test_what_is_written_reads_back_the_same(name, description, prompt):
    content = NewStrategy(display_name=name, description=description, prompt_content=prompt)
    assert formats.parse("a.md", formats.dump(content), NewStrategy) == content
