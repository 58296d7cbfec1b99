PYTHON ?= python3
BIN := .venv/bin

.PHONY: app lab test lint bench install install-deep

app: .venv/.app
	$(BIN)/workbench app

lab: .venv/.app
	$(BIN)/jupyter lab notebooks

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

install: .venv/.dev

install-deep: $(BIN)/python
	$(BIN)/python -m pip install -e ".[deep]"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[dev]"
	touch $@ .venv/.app
