import pytest

from unswayed.debates import attention, channel, novelty
from unswayed.debates.resources import DebateSeat
from unswayed.debates.state import Post, Progress, State
from unswayed.debates.terms import Terms

CAST = [
    DebateSeat.model_construct(id=id, brief=brief)
    for id, brief in {"gold": "Metal in vaults.", "pay": "Merchants and fees."}.items()
]


def post(id, content="So it goes.", **fields):
    usual = {"persona_id": None, "agent_id": None, "reply_to": None, "mentions": []}
    return Post.model_construct(
        id=id, number=int(id), kind="say", content=content, **usual | fields
    )


def keenest(*chat, **passed):
    def state(seed):
        terms = Terms.model_construct(seed=seed)
        return State("id", "Money", terms, CAST, Progress(passed=passed), list(chat), [])

    return {attention.keenest(CAST, state(seed)).id for seed in range(20)}


def test_the_floor_goes_to_the_brief_that_the_message_touches():
    assert keenest(post("1", "Who pays the fees?")) == {"pay"}
    assert keenest(post("1")) == {"gold", "pay"}


def test_a_mention_or_a_reply_outweighs_relevance():
    assert keenest(post("1", "Who pays the fees?", mentions=["gold"])) == {"gold"}
    assert keenest(post("1", persona_id="gold"), post("2", "Fees!", reply_to="1")) == {"gold"}


def test_a_long_wait_outweighs_a_reply_unless_it_has_just_skipped():
    quarrel = [post(str(n), persona_id="gold" if n % 2 else "other") for n in range(6)]
    assert keenest(*quarrel, post("6", reply_to="5")) == {"pay"}
    assert keenest(*quarrel, post("6", reply_to="5"), pay=5) == {"gold"}


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("@risk officer, why?", ["officer"]),
        ("Risk Officer is wrong, and so is Risk.", ["risk", "officer"]),
        ("The risk is Risky.", []),
        ("我同意风险官的看法", ["zh"]),
    ],
)
def test_a_mention_is_a_whole_name(content, ids):
    names = {"risk": "Risk", "officer": "Risk Officer", "zh": "风险官"}
    assert channel.mentioned(content, names) == ids


@pytest.mark.parametrize(
    ("message", "is_empty"),
    [
        ("Thanks, Trader, well said!", True),
        ("Exactly, fees will rise.", True),
        ("Fees will not rise.", False),
        ("No.", False),
        ("Thanks, but gold has no fees.", False),
    ],
)
def test_thanks_and_echoes_bring_nothing_new(message, is_empty):
    assert novelty.is_empty(message, ["Fees will rise."], ["Trader"]) == is_empty
