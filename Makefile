PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint lint-python lint-sql test-long bench docs golden lock

demo: $(INSTALLED)
	$(BIN)/foldaudit demo

# By default xdist leaves the files with few tests to the end, and those are the slowest.
test: lint
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(MAKE) --jobs 2 --no-print-directory lint-python lint-sql

lint-python:
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-sql:
	$(BIN)/sqlfluff lint sql dashboards

test-long: $(INSTALLED)
	$(BIN)/pytest -m long

# All of it takes about an hour and 30 GB. For some: make bench ONLY="kernels whole-run"
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks $(ONLY)

# Writes the generated pages of docs/ again.
docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

# Records the results of a metric or reader whose version was raised.
golden: $(INSTALLED)
	PYTHONPATH=tests $(BIN)/python -m golden.cases

# Pins what is installed now.
lock:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
