PYTHON ?= python3
BIN := .venv/bin
RECIPE := $(BIN)/python -m recognition.training

.PHONY: run test lint bench bench-review bench-entities bench-interfaces bench-load faults fuzz data translations

run: .venv/installed
	$(BIN)/kinscribe serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(ARGS)

# mypy loads the settings, and loading them makes a data folder: keep that one out of the way.
lint: export KINSCRIBE_DATA = .mypy_cache/data
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

bench-review: .venv/installed-dev
	$(BIN)/python -m benchmarks.review $(ARGS)

bench-entities: .venv/installed-dev
	$(BIN)/python -m benchmarks.entities $(ARGS)

bench-interfaces: .venv/installed-dev
	$(BIN)/python -m benchmarks.interfaces $(ARGS)

bench-load: .venv/installed-dev
	$(BIN)/python -m benchmarks.load $(ARGS)

faults: .venv/installed-dev
	$(BIN)/python -m benchmarks.faults $(ARGS)

fuzz: .venv/installed-dev
	$(BIN)/pip install --editable '.[fuzz]'
	$(BIN)/python -m fuzz $(ARGS)

translations: .venv/installed-dev
	$(BIN)/python -m translating

# SHEETS are folders of census sheets.
data: .venv/installed-dev
	$(RECIPE) download $(ARGS)
	$(RECIPE) pack
	$(RECIPE) census $(SHEETS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/installed
