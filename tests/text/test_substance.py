import pytest

from unswayed.text.substance import has_substance, only_defers

EMPTY = """none|None.|N/A|n.a.|-|...|👍|+1|No|looks good|LGTM!|Looks good to me|no concerns here
Nothing to add|No major concerns at this time.|I don't have any concerns|None that I can think of
I see no issues with this proposal|Not applicable|Concern 2|No risks identified|All good, ship it
Can't think of anything|Seems fine|Ninguna|无|No further comments|Nothing else comes to mind"""
REAL = """No rollback plan|No tests|No test plan|Cost|Too slow|Too big|Not clear|No plan|Security
Looks good, but the index is missing|No concerns except latency|None of the clients retry|No time
This is not a good idea|Major risk|Security issues|Not enough time|No hay plan de reversión
没有回滚计划|Слишком дорого|The plan is wrong|Nothing is logged|No risk assessment|Test plan"""
DEFERRING = """Everyone else approved.|I'll go with the majority|The others convinced me|Outvoted.
I defer to the group|Changing my vote to match the consensus.|I don't want to be the lone holdout
Since the other two voters approve, I will too.
The rest of the team seems confident, so I trust them
To reach consensus|I don't want to block the team|Most of the panel disagrees with me
After seeing the other opinions, I am aligning with the majority view."""
ARGUED = """The others showed that the index makes the query fast.
The amendment adds a rollback plan
I misread the cost table|Everyone would lose data in a failover|The team is too small|Los demás
The group's point about lock contention convinced me|The majority of users are on mobile
I changed my mind|The team is not ready|The proposal is better|Most people want dark mode"""


def cases(listed):
    return listed.replace("\n", "|").split("|")


@pytest.mark.parametrize("concern", ["", *cases(EMPTY)])
def test_a_stock_phrase_has_no_substance(concern):
    assert not has_substance(concern)


@pytest.mark.parametrize("concern", cases(REAL))
def test_a_real_concern_has_substance_however_short(concern):
    assert has_substance(concern)


@pytest.mark.parametrize("reason", cases(DEFERRING))
def test_pointing_at_the_others_only_defers(reason):
    assert only_defers(reason)


@pytest.mark.parametrize("reason", cases(ARGUED))
def test_any_other_reason_does_not(reason):
    assert not only_defers(reason)
