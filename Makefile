PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint docs

demo: .venv/installed
	$(BIN)/taiyaku run taiyaku/sample --db demo.db
	@printf '\nCategory links\n'
	@$(BIN)/taiyaku export categories --db demo.db | cut -f 1-4
	@printf '\nPairs that the dictionary lacks\n'
	@$(BIN)/taiyaku export terms --new --db demo.db | cut -f 1-3 | head -n 21

test: .venv/installed-dev
	bash tools/install-browser
	$(BIN)/pytest $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/installed
	$(BIN)/python docs/make_reference.py > docs/cli.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
