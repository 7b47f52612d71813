"""Which tests are slow. `make test` leaves them out, and `make test-slow` runs them.

Every feature keeps a test in the quick tier.
"""

from fnmatch import fnmatchcase

# A test that uses one of these needs an outside program or a language model.
SLOW_FIXTURES = {
    "cluster",  # PostgreSQL
    "launch",  # Chromium
    "tiny",  # The embedded model
}
# By the start of a test's id, under tests/.
SLOW_TESTS = [
    # Fault storms.
    "faults/test_storm.py",
    "faults/test_commits.py",
    "faults/test_takeover.py",
    "faults/test_tool_steps.py",
    "api/test_restart.py",
    # A language model, and outside programs.
    "cli/test_embedded.py",
    "manual/test_proxy.py",
    "notify/test_mail.py",
    "models/programs/test_real.py",
    "cli/test_workflow.py::test_it_passes_actionlint",
    "cli/test_workflow.py::test_two_pushes",
    "models/test_real_servers.py",
    # More of what a quick test does: all routes, all examples, another way to upgrade.
    "api/test_fuzz.py::test_no_generated_request_gets_a_500",
    "compatibility/test_examples.py",
    "manual/test_examples.py::test_examples_run[[][a-z]",
    "compatibility/test_releases.py::*export",
    # The same at full size, or through a process that is killed.
    "mcp/test_context.py::test_an_outside_voter_reads_every_word",
    "mcp/test_context.py::test_the_majoritys_concerns",
    "mcp/test_stdio.py::test_sigterm",
    "api/test_fuzz.py::test_generated_councils",
    "api/test_openai.py::test_late_failure",
    "api/test_seal.py::test_another_organisations_id",
    "api/test_sealed_lookups.py",
    "cli/test_review.py::test_ctrl_c",
    "debates/test_api.py::test_a_debate_killed",
    "pages/test_queries.py",
    "text/test_files.py::test_a_small_file_that_swells",
    "test_logs.py::test_a_command_that_waits_across_a_restart",
    "transfer/test_moving.py::test_an_organisation_is_never_in_memory_whole",
    "api/test_private.py::test_no_route_or_page",
    "compatibility/test_releases.py::test_work_left_half_done",
    "proposals/test_revealing.py::test_a_long_round",
    # One more rule of a feature, which takes a process of its own or a long wait to show.
    "api/test_private.py::test_no_tool_tells",
    "api/test_private.py::test_the_same_walk",
    "cli/test_doctor.py::test_each_tool_server",
    "cli/test_review.py::test_a_full_disk",
    "cli/test_review.py::test_piped_output",
    "cli/test_setup.py::test_from_an_empty_home",
    "cli/test_setup.py::test_it_finds",
    "client/test_example_pm.py",
    "compatibility/test_http.py::test_the_other_reasons_to_escalate",
    "councils/test_prompts.py::test_a_thread_goes_on",
    "councils/test_tools.py::test_members_that_take_every_step",
    "councils/test_tools.py::test_members_use_the_operators",
    "debates/test_channel.py::test_a_prompt_does_not_grow",
    "debates/test_rooms.py::test_challenges_to_challenges",
    "instance/test_schema.py::test_a_store_",
    "instance/test_worker.py::test_work_that_falls_due",
    "mcp/test_choices.py::test_a_woken_agent",
    "mcp/test_context.py::test_fifty_voters",
    "mcp/test_stdio.py::test_review_runs_with_no_server",
    "models/programs/test_calls.py::test_a_failure*how[1-9]",
    "models/programs/test_calls.py::test_a_killed",
    "models/programs/test_calls.py::test_a_timeout",
    "models/programs/test_seats.py::test_a_missing",
    "models/programs/test_seats.py::test_a_server_runs",
    "models/programs/test_seats.py::test_programs_answer",
    "models/test_providers.py::test_a_short_wait",
    "notify/test_sending.py::test_a_webhook_that_answers_404",
    "orgs/test_access.py::test_budgets_hold",
    "orgs/test_ending_access.py::test_each_printed_link",
    "orgs/test_ending_access.py::test_mcp_with_no_key_is",
    "orgs/test_ending_access.py::test_mcp_with_no_key_works_in_default",
    "pages/test_every_page.py::test_markup_stays_text",
    "pages/test_picker.py::test_the_picker",
    "proposals/test_evidence.py::test_a_finding_that_a_person_dismissed",
    "proposals/test_precedents.py::test_a_seat_reads_in_under_400",
    "proposals/test_properties.py::test_only_consensus",
    "proposals/test_quorum.py::test_at_the_deadline_a_quorum_of_people",
    "proposals/test_rounds.py::test_a_vote_that_never_comes",
    "repos/test_doors.py::test_a_diff_of_another_revision",
    "repos/test_doors.py::test_a_member_with_no_tools",
    "repos/test_doors.py::test_a_server_keeps_one_snapshot",
    "repos/test_doors.py::test_mcp_on_the_users_machine",
    "repos/test_doors.py::test_the_repositorys_file",
    "repos/test_reading.py::test_a_change_with_nothing_to_read_or_too_much",
    "repos/test_reading.py::test_a_partial_clone",
    "repos/test_reading.py::test_a_vendored_tree",
    "runs/test_caps.py::test_fifty_councils",
    "runs/test_caps.py::test_no_order_of_starts",
    "runs/test_holders.py::test_a_review_that_was_killed",
    "runs/test_holders.py::test_a_server_shows_a_killed",
    "runs/test_looking.py::test_a_retry_goes_on",
    "runs/test_tool_servers.py::*[[]slow ",
    "runs/test_tool_servers.py::test_a_call_that_hangs",
    "runs/test_tool_servers.py::test_a_server_at_a_url",
    "snapshots/test_files.py::test_any_input",
    "snapshots/test_keeping.py::test_it_is_stored_once",
    "test_logs.py::test_clients_that_leave",
    "text/test_files.py::test_a_document_that_takes_too_long",
    "track_record/test_backtests.py::test_it_is_for_admins",
    "track_record/test_trust.py::test_a_text_that_was_spot_checked",
    "track_record/test_trust.py::test_trust_is_off_by_default",
    "transfer/test_backups.py::test_sigterm",
    "transfer/test_moving.py::test_live_work_goes_on",
]
# Each case of a test that uses one of these makes a store, so only its first case is quick.
STORE_FIXTURES = {"model", "server"}


def is_slow(test):
    fixtures = set(test.fixturenames)
    is_later_case = hasattr(test, "callspec") and any(test.callspec.indices.values())
    return (
        bool(SLOW_FIXTURES & fixtures)
        or (is_later_case and bool(STORE_FIXTURES & fixtures))
        or any(fnmatchcase(test.nodeid, f"tests/{start}*") for start in SLOW_TESTS)
    )
