PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install-check servers lock
.DELETE_ON_ERROR:

demo: .venv/installed
	$(BIN)/opinion demo

test:
	$(MAKE) --jobs 2 --output-sync servers lint install-check
	$(BIN)/python -m compileall -q opinion
	$(BIN)/pytest -n 4 --dist worksteal -rs

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

install-check: .venv/installed-dev
	$(BIN)/python -m tests.check_install

servers:
	@sh tests/install-servers.sh

lock:
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml > requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml \
		--extra dev --constraint requirements.txt | grep -vxFf requirements.txt > requirements-dev.txt
	echo "-e ." >> requirements.txt
	echo "-r requirements.txt" >> requirements-dev.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

# pyspark has no wheel, and compressing its jars again would double the time that it takes to install.
.venv/installed-dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet $$(grep '^uv==' requirements-dev.txt)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -r requirements-dev.txt \
		--config-settings-package pyspark:--build-option=--compression=stored
	touch $@ .venv/installed
