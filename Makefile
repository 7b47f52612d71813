PYTHON ?= python3
BIN := .venv/bin
# Tests start many processes, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/pytest -q -n 3 --dist loadfile
# The embedded model needs both cores to itself.
ALONE := tests/cli/test_embedded.py
# The tests whose subject depends on the database. They run once more, on PostgreSQL.
ON_BOTH := tests/faults tests/store tests/instance tests/orgs tests/notify tests/runs \
	--ignore tests/store/test_deleting.py tests/proposals/test_inbox.py tests/track_record/test_trust.py \
	tests/proposals/test_private_projects.py tests/catalog/test_versions.py \
	tests/compatibility/test_releases.py tests/proposals/test_rounds.py tests/proposals/test_seats.py \
	tests/councils/test_service.py tests/catalog/test_service.py tests/debates/test_api.py

.PHONY: install demo test test-slow test-all lint

install: .venv/installed

# The exit codes 3 and 4 are verdicts, not failures.
demo: install
	@$(BIN)/unswayed review src/unswayed/examples/cache-prices.md; code=$$?; \
	case $$code in 0|3|4) echo; echo "To use the command in this shell: . $(BIN)/activate";; *) exit $$code;; esac

test: .venv/installed-dev
	$(PYTEST) -m 'not slow' $(TESTS)

test-slow: .venv/installed-dev
	$(PYTEST) -m slow --ignore $(ALONE)
	$(BIN)/pytest -q -m slow $(ALONE)
	STORM_SEEDS=1 $(PYTEST) --database postgresql $(ON_BOTH)

test-all: test test-slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/ready:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	{ echo "Unswayed needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -m venv .venv || \
	{ echo "Python's venv module is missing. On Debian or Ubuntu: apt install python3-venv"; exit 1; }
	@touch $@

.venv/installed: .venv/ready pyproject.toml constraints.txt
	@echo "Installing Unswayed into .venv. This takes a minute or two."
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: .venv/ready pyproject.toml constraints.txt
	@echo "Installing Unswayed and its test tools into .venv. This takes a minute or two."
	@$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
