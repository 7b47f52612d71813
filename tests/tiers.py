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
    "faults/test_takeover.py::test_a_frozen_worker",
    "faults/test_takeover.py::test_on_four_processes",
    "api/test_restart.py",
    # A language model, and outside programs.
    "cli/test_embedded.py::test_a_review_runs_on_a_real_model",
    "manual/test_proxy.py",
    "cli/test_gate.py::test_workflow_passes_actionlint",
    # More of what a quick test does: all routes, the released examples, another way to upgrade.
    "api/test_fuzz.py::test_no_generated_request_gets_a_500",
    "compatibility/test_examples.py",
    "compatibility/test_releases.py::*export",
]


def is_slow(test):
    return bool(SLOW_FIXTURES & set(test.fixturenames)) or any(
        fnmatchcase(test.nodeid, f"tests/{start}*") for start in SLOW_TESTS
    )
