import pytest

from tests.proposals.states import opened, voted
from unswayed.models.profiles import Profile
from unswayed.proposals import ballots, passages
from unswayed.proposals.material import Material
from unswayed.text import diffs
from unswayed.text.embeddings import embed
from unswayed.text.titles import title_of

DIFF = "--- a/pay.py\n+++ b/pay.py\n@@ -7,2 +7,3 @@\n total = 0\n-cents = 1\n+a = 1\n+++ b\n"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Status: draft\nTitle: Callable modules\n\nBody.", "Callable modules"),
        ("Relaxed decorators\n##################\n\nAbstract\n========\n", "Relaxed decorators"),
        ("\n# Cache  prices\n\nBody.", "Cache prices"),
        (DIFF + "# a comment\n", "Changes to pay.py"),
        ("No heading here.", "rfc.txt"),
    ],
)
def test_a_text_gives_its_own_title(text, title):
    assert title_of(text, "rfc.txt") == title


def test_passages_are_sentences_or_changed_lines():
    text = "# A heading that is long\n\nWe cache [prices](https://example.com) for a day. Yes."
    assert passages.of_document(text) == ["We cache [prices] for a day."]
    assert passages.of_diff(diffs.rows(DIFF)) == ["cents = 1", "a = 1", "++ b"]


def test_a_small_model_can_point_only_to_passages_that_exist():
    material = Material(opened(text=DIFF))
    shape = ballots.shape(Profile("local:a/b", "small", {}), material, material.whole, "v0")
    concern = shape.model_json_schema()["$defs"]["Concern"]
    assert concern["required"] == ["path", "line", "quote", "risk", "fix", "severity"]
    choices = [concern["properties"][name]["enum"] for name in ("path", "line", "quote")]
    assert choices == [["pay.py"], [8, 9], ["cents = 1", "a = 1", "++ b"]]


def test_quoting_the_same_passage_does_not_merge_two_concerns():
    quote = "“We will cache each price in Redis for 24 hours, keyed by product id.”"
    first = [f"{quote} Shoppers abroad would pay in the wrong currency.", "No rollback plan"]
    second = [f"{quote} Nobody on call knows how to run that server.", "Licence fees double"]
    state = voted(voted(opened(), 0, concerns=first), 1, "reject", embed=embed, concerns=second)
    assert len(state.round.findings) == 4


def test_a_small_models_second_concern_about_a_change_is_the_test_that_it_asks_for():
    state = opened(text=DIFF)
    material = Material(state)
    shape = ballots.shape(Profile("local:a/b", "small", {}), material, material.whole, "v0")
    said = {"rationale": "A check is lost.", "vote": "reject", "concerns": [{"risk": "It is 1."}]}
    opinion = ballots.as_opinion([(shape(**said, test_to_add="Add a test of 0."), None)], state)
    assert [concern.text for concern in opinion.concerns] == ["It is 1.", "Add a test of 0."]
    assert shape.model_json_schema()["properties"]["concerns"]["maxItems"] == 1
