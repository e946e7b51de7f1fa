ROOT = $(abspath ../..)
BIN = $(ROOT)/.tools/sdk/bin
export FACTBUS ?= $(ROOT)/build/factbus-for-python
WIRE = $(BIN)/python scripts/wire.py $(FACTBUS) | $(BIN)/ruff format --stdin-filename src/factbus/wire.py
ELSEWHERE = $(ROOT)/examples $(ROOT)/localstack $(ROOT)/tests/bench/testdata
# The examples are checked against this package. Their frameworks are not installed beside mypy.
WITHOUT_FRAMEWORKS = --ignore-missing-imports --allow-untyped-decorators --allow-subclassing-any --no-warn-return-any
SHELL = bash -o pipefail

.PHONY: tools lint test interop wire dist $(ROOT)/build/factbus-for-python

tools:
	@$(ROOT)/.ci/tools sdk

$(ROOT)/build/factbus-for-python:
	go build -C $(ROOT) -o $@ ./cmd/factbus

lint: tools $(FACTBUS)
	$(BIN)/ruff format --config pyproject.toml --check . $(ELSEWHERE)
	$(BIN)/ruff check --config pyproject.toml . $(ELSEWHERE)
	$(BIN)/mypy
	for example in $(ROOT)/examples/*/*.py; do MYPYPATH=src $(BIN)/mypy $(WITHOUT_FRAMEWORKS) $$example || exit; done
	$(WIRE) | diff -u src/factbus/wire.py - || { echo "The wire types have drifted: run make -C sdk/python wire"; exit 1; }

test: tools $(FACTBUS)
	$(BIN)/pytest -q

wire: tools $(FACTBUS)
	$(WIRE) > src/factbus/wire.py

interop: tools
	@$(ROOT)/.ci/tools langgraph
	@$(ROOT)/.ci/tools agents
	go test -C $(ROOT) -count=1 -tags interop ./tests/interop/python

dist: tools
	$(BIN)/python -m build --no-isolation --wheel --outdir $(ROOT)/dist .
