# Each target sets up .venv by itself. It needs Python 3.11 or later: make PYTHON=python3.12 …
PYTHON ?= python3
BIN := .venv/bin
PYTEST := pytest --quiet --numprocesses auto --maxprocesses 8 --dist worksteal -rs

# Tests start many processes, which would each compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo browser run test test-newest lint bench

demo: .venv/has-demo
	@$(BIN)/kaijudex demo

browser: .venv/has-demo
	@$(BIN)/kaijudex demo --browser

run: .venv/has-postgres
	@$(BIN)/kaijudex run

test: .venv/has-dev
	$(BIN)/$(PYTEST)

# On the newest versions that pyproject.toml allows, as an install without constraints.txt has.
test-newest:
	$(PYTHON) -m venv --clear .venv-newest
	.venv-newest/bin/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	.venv-newest/bin/$(PYTEST)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	$(BIN)/python -m benchmarks $(ONLY)

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv …"
	@$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$*]"
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Kaijudex needs Python 3.11 or later. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
