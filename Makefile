PYTHON ?= python3
BIN := .venv/bin
LOWEST ?= build/lowest

.PHONY: install demo test test-quick test-lowest lint benchmark

install: .venv/installed

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BIN)/ancut-tcga: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: $(BIN)/ancut-tcga
	$(BIN)/ancut-tcga demo

test: install
	$(BIN)/pytest

test-quick: install
	$(BIN)/pytest -m "not slow"

# The quick tests, with each dependency at its lower bound.
test-lowest: $(LOWEST)/bin/uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --upgrade \
		--editable . --requirements pyproject.toml --extra anndata --extra dask --extra test
	$(LOWEST)/bin/pytest -m "not slow"

$(LOWEST)/bin/uv:
	$(PYTHON) -m venv $(LOWEST)
	$(LOWEST)/bin/pip install --quiet uv

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy ancut_tcga flows
	$(BIN)/lint-imports

benchmark: install
	$(BIN)/python benchmarks/run.py
