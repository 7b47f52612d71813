from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.test_rewording import ABROAD
from unswayed.text.embeddings import embed
from unswayed.text.grouping import group

BILLING = yaml.safe_load(Path(__file__).with_name("reviews.yaml").read_text("utf-8"))[0]
SOURCE, POINTS = BILLING["proposal"], BILLING["points"]


def alone(texts):
    return [[n] for n in range(len(texts))]


def test_two_wordings_of_one_point_are_grouped():
    texts = [POINTS[3][0], POINTS[1][0], POINTS[2][0], POINTS[3][1]]
    assert group(texts, SOURCE, embed) == [[0, 3], [1], [2]]


def test_different_points_on_one_subject_stay_apart():
    texts = [first for first, _ in POINTS]
    assert group(texts, SOURCE, embed) == alone(texts)


def test_quoting_the_same_passage_is_not_making_the_same_point():
    quote = '"A script copies the invoices and customers, and then the billing service switches"'
    texts = [f"{quote}: who is on call?", f"{quote}: card numbers travel unencrypted."]
    assert group(texts, SOURCE, embed) == alone(texts)


def test_concerns_that_differ_only_by_not_stay_apart():
    texts = ["We should keep the old servers.", "We should not keep the old servers."]
    assert group(texts, SOURCE, embed) == alone(texts)


@pytest.mark.parametrize("texts", ABROAD)
def test_only_repeats_are_grouped_in_a_language_that_the_model_cannot_read(texts):
    assert group([*texts, texts[0]], SOURCE, embed) == [[0, 2], [1]]


@pytest.mark.parametrize(
    "texts",
    [
        ["这个方案没有回滚计划，风险太高。", "这个方案仍没有回滚计划，风险太高。"],
        ["У этого плана нет отката при сбое.", "У этого плана по-прежнему нет отката при сбое."],
        ["No hay un plan para revertir los cambios.", "Aún no hay plan para revertir los cambios."],
        ["The lock is not held here.", "The lock is still not held here."],
    ],
)
def test_nearly_the_same_words_are_grouped_in_any_language_and_without_a_model(texts):
    assert group(texts, SOURCE, lambda _: None) == [[0, 1]]


def test_only_repeats_are_grouped_without_a_model():
    texts = ["Too costly.", "Too expensive.", "too  costly"]
    assert group(texts, SOURCE, lambda _: None) == [[0, 2], [1]]


def test_a_pair_that_is_kept_apart_is_not_joined_even_as_repeats_or_through_a_third():
    texts = [POINTS[3][0], POINTS[3][0], POINTS[3][1]]
    assert group(texts, SOURCE, embed, apart=[(1, 0)]) in ([[0, 2], [1]], [[0], [1, 2]])


def test_findings_about_one_function_are_grouped_only_if_they_name_one_fault():
    texts = [
        "`load_session` reads `session_cache` without holding `cache_lock`, so a concurrent "
        "eviction can raise KeyError.",
        "`load_session` never checks `expires_at`, so an expired session in `session_cache` is "
        "returned as valid.",
        "A concurrent eviction from `session_cache` makes `load_session` raise KeyError, because "
        "`cache_lock` is not held for the read.",
    ]
    assert group(texts, "Review this change", embed) == [[0, 2], [1]]


def test_citing_one_place_joins_loose_paraphrases_but_not_different_faults():
    texts = [
        "The read and the update of order.refunded are not atomic, so concurrent refunds race.",
        "Two simultaneous requests can both pass this check.",
        "No test covers the changed condition.",
    ]
    source = "-if amount > order.paid - order.refunded:\n+if amount > order.paid:"
    assert group(texts, source, embed) == alone(texts)
    assert group(texts, source, embed, near=[(1, 0), (0, 2), (1, 2)]) == [[0, 1], [2]]


@settings(max_examples=20)
@given(st.lists(st.sampled_from([text for point in POINTS for text in point]) | st.text()))
def test_every_concern_is_in_exactly_one_group(texts):
    groups = group(texts, "", embed)
    assert sorted(index for members in groups for index in members) == list(range(len(texts)))
