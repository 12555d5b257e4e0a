PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := $(VENV)/.installed

.PHONY: vsix test-editors install demo test lint bench fuzz docs

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q bicepvm server
	touch $@

demo: install
	@PATH="$(BIN):$$PATH" sh docs/examples/demo.sh

test: install
	$(BIN)/python -m pytest --quiet --numprocesses auto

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

vsix:
	editors/vscode/package.sh

test-editors: install vsix
	BICEPVM="$(BIN)/bicepvm" tests/editors/run.sh
