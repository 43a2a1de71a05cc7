# Each target sets up what it needs, in .venv.
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p -c '$(NEW_ENOUGH)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test check bench fuzz pins

run: .venv/run.stamp
	@exec $(BIN)/passado $(ARGS)

test: .venv/dev.stamp
	$(BIN)/python -m pytest --numprocesses auto $(ARGS)

check: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.stamp
	$(BIN)/python -m bench $(ARGS)

fuzz: .venv/dev.stamp
	$(INSTALL) atheris
	for parser in dice stat-block gcs sheet; do $(BIN)/python -m tests.fuzz $$parser -max_total_time=60 || exit; done

# Pins the newest versions that pyproject.toml allows.
pins:
	rm -rf .venv && $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[practice,postgres,test,check]"
	{ echo "# The versions that CI and the Makefile install. \`make pins\` renews them."; \
	  $(BIN)/python -m pip freeze --exclude-editable; } > constraints.txt

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "Passado needs Python 3.11 or later: install it, or run make PYTHON=/path/to/python."; exit 1; }
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Passado into .venv. The first time takes a minute or so."
	$(INSTALL) --editable ".[practice]"
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[practice,postgres,test,check]"
	@touch $@ .venv/run.stamp
