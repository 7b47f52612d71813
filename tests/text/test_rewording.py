import pytest

from unswayed.text.embeddings import embed
from unswayed.text.rewording import rewordings

SOURCE = """Cache API responses in Redis

The product API is slow under load. We propose to cache every GET response in Redis for ten
minutes, keyed by URL. We expect the cache to cut database load by half."""
STALE = (
    "I cannot support this as written. Nothing invalidates an entry when a price changes, so "
    "shoppers will see outdated prices. That leads to complaints and refunds. We should purge "
    "entries on every write before we ship."
)
STALE_AGAIN = (
    "When a price is updated no entry gets invalidated, which means customers are shown old "
    "prices and will complain or ask for their money back. Before launch, each write ought to "
    "clear the affected entries. In its current form I can't back it."
)
OUTAGE = (
    "One node has no replica, so a crash sends all traffic to the database at once. Nobody on "
    "call has run Redis before. I want failover and a runbook first."
)
COST = "Memory is expensive and no size limit is given. Indexes would be a cheaper fix."
ABROAD = [
    ["这个方案没有回滚计划，风险太高。", "托管数据库的成本超出了我们的预算。"],
    ["У этого плана нет отката.", "Стоимость превышает наш бюджет."],
    ["No hay un plan para revertir los cambios.", "El coste de la caché es muy alto."],
]


def pairs(texts, source=SOURCE):
    return [(found.first, found.second) for found in rewordings(texts, source, embed)]


def test_a_reworded_opinion_is_found_among_independent_ones():
    assert pairs([OUTAGE, STALE, COST, STALE_AGAIN]) == [(1, 3)]


@pytest.mark.parametrize("source", [SOURCE, ""])
def test_one_sentence_is_enough(source):
    texts = ["Shoppers will see outdated prices.", "Customers are going to be shown old prices."]
    assert pairs(texts, source) == [(0, 1)]


def test_what_both_took_from_a_long_proposal_is_no_echo():
    filler = " ".join(f"Step {n} restarts worker {n}." for n in range(6000))
    texts = [f"{STALE} Memory is expensive.", f"{STALE_AGAIN} Nobody is on call."]
    assert pairs(texts, filler) == [(0, 1)]
    assert pairs(texts, f"{filler} {STALE}") == []


def test_one_shared_sentence_does_not_make_an_echo():
    assert pairs([f"{OUTAGE} Prices go stale.", f"{COST} Prices go stale."]) == []


def test_opinions_that_differ_only_by_not_are_no_echo():
    assert pairs(["The failover is safe enough.", "The failover isn't safe enough."]) == []


@pytest.mark.parametrize("texts", ABROAD)
def test_a_language_that_the_model_cannot_read_is_unchecked(texts):
    assert rewordings(texts, SOURCE, embed) is None
    assert pairs([*texts, STALE, STALE_AGAIN]) == [(2, 3)]


def test_without_a_model_it_is_unchecked():
    assert rewordings([STALE, STALE_AGAIN], SOURCE, lambda _: None) is None


@pytest.mark.parametrize("texts", [[], [STALE], ["", "..."], ["Looks good.", "Looks fine."]])
def test_nothing_to_compare_is_no_echo(texts):
    assert pairs(texts) == pairs(texts, "") == []
