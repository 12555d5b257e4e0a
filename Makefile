PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
RUNNABLE := $(VENV)/.runnable
INSTALLED := $(VENV)/.installed

.PHONY: vsix test-editors install demo test test-windows test-newest-python lint bench fuzz docs

install: $(INSTALLED)

$(RUNNABLE): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q bicepvm server
	touch $@

$(INSTALLED): $(RUNNABLE)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

demo: $(RUNNABLE)
	@PATH="$(BIN):$$PATH" sh docs/examples/demo.sh

test: install
	$(BIN)/python -m pytest --quiet --numprocesses auto

test-windows:
	tests/platforms/windows.sh --numprocesses auto $(ONLY)

test-newest-python:
	tests/platforms/newest-python.sh --numprocesses auto $(ONLY)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python -m tests.reference.generate

bench: install
	$(BIN)/python -m tests.benchmarks.run $(ONLY)

FUZZ_SECONDS ?= 1200

# The guided run records failures and carries on, so it is the replay that fails.
fuzz: install
	$(BIN)/python -m pip install --quiet --disable-pip-version-check atheris
	$(BIN)/python -m tests.fuzzing.guided .fuzz $(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzzing.guided .fuzz 0
	$(BIN)/python -m tests.fuzzing.languages $(FUZZ_SECONDS)

vsix:
	editors/vscode/package.sh

test-editors: install vsix
	BICEPVM="$(BIN)/bicepvm" tests/editors/run.sh
