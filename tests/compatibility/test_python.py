"""The Python names that a released manual shows. Its examples call the main ones."""

import inspect

import pytest

import unswayed

METHODS = """
    propose inbox get_proposal vote start_round escalate withdraw escalations decide review_flag
    start_debate get_debate post_message challenge
    start_council get_council synthesise upload
    follow wait get_run retry cancel events add_agent
    list_strategies get_strategy create_strategy update_strategy delete_strategy
    list_personas get_persona create_persona update_persona delete_persona
    list_packs get_pack create_pack update_pack delete_pack
    add_project change_project join_project delete_project start_review list_proposals extend
    remind answer_finding write_records report_outcome track_record backtest write_cast
    draft_imitation get_card propose_from get_result get_file move delete list_costs
    upload_snapshot stopped_runs dismiss mute audit_log add_org change_org renew_key invite
"""
ERRORS = """
    Unavailable WrongServer Unauthorized Forbidden NotFound Conflict Stale Invalid TooLarge TooFast
"""


@pytest.mark.parametrize("name", ["Client", "AsyncClient"])
def test_a_client_keeps_its_methods(name):
    client = getattr(unswayed, name)

    assert [name for name in METHODS.split() if not callable(getattr(client, name, None))] == []
    assert list(inspect.signature(client).parameters)[:2] == ["url", "key"]
    assert list(inspect.signature(client.events).parameters)[1:3] == ["subject", "after"]


@pytest.mark.parametrize("name", ["review", "council", "debate"])
def test_each_function_keeps_its_async_twin(name):
    assert callable(getattr(unswayed, name))
    assert inspect.iscoroutinefunction(getattr(unswayed, f"a{name}"))


def test_the_errors_keep_their_names_and_name_the_field(client):
    for name in ERRORS.split():
        assert issubclass(getattr(unswayed.errors, name), unswayed.UnswayedError)
    with pytest.raises(unswayed.errors.Invalid) as refusal:
        client.start_council("")
    assert refusal.value.field == "question"
