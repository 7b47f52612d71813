import json

import pytest

from tests.debates.scripts import PERSONAS, TOPIC, lively
from tests.standins.openai import Refusal
from unswayed.errors import Invalid


def test_a_cast_is_written_from_the_topic_and_its_files_and_then_debates(cli, model, tmp_path):
    model.script = lively
    (minutes := tmp_path / "minutes.md").write_text("Payroll is due every month.")
    done = cli("debate", TOPIC, "--cast", 3, "--file", minutes, "--messages", 2, "--json")
    seats = [
        {"name": one["name"], "brief": one["brief"]} for one in json.loads(done.stdout)["personas"]
    ]
    assert seats == PERSONAS[:3]
    assert TOPIC in model.requests[0].text and "Payroll is due" in model.requests[0].text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"personas": [*PERSONAS[:2], PERSONAS[0] | {"name": "Twin"}]}, "repeats itself"),
        ({"personas": PERSONAS[:2]}, "Write 3 personas; got 2"),
        (Refusal(401), "refused the key"),
    ],
)
def test_a_cast_that_fails_says_so_and_starts_nothing(client, model, reply, cause):
    model.script = lambda request: reply
    with pytest.raises(Invalid, match=f"nothing was started.*{cause}"):
        client.start_debate(TOPIC, cast=3)
    assert client.list_debates() == []


def test_an_imitation_says_what_it_is_and_is_not_saved(client, model):
    model.script = lively
    before = client.list_personas()
    draft = client.draft_imitation("The Editor", "I have always said that debt is a drug.")
    assert "debt is a drug" in model.requests[0].text
    assert all(
        "imitation" in text
        for text in (draft.display_name, draft.description, draft.prompt_content)
    )
    assert client.list_personas() == before
