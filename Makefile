PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint benchmark

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/ancut-tcga demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy ancut_tcga flows
	$(BIN)/lint-imports

benchmark: install
	$(BIN)/python benchmarks/run.py
