PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint servers lock

demo: .venv/installed
	$(BIN)/opinion demo

test: lint servers
	$(BIN)/pytest -n 3 --dist worksteal -rs

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

servers:
	@sh tests/install-servers.sh

lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml > requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml \
		--extra dev --constraint requirements.txt | grep -vxFf requirements.txt > requirements-dev.txt
	echo "-e ." >> requirements.txt
	echo "-r requirements.txt" >> requirements-dev.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@ .venv/installed
