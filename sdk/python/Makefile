ROOT = $(abspath ../..)
BIN = $(ROOT)/.tools/sdk/bin
export FACTBUS ?= $(ROOT)/build/factbus-for-python
WIRE = $(BIN)/python scripts/wire.py $(FACTBUS) | $(BIN)/ruff format --stdin-filename src/factbus/wire.py
SHELL = bash -o pipefail

.PHONY: tools lint test interop wire dist $(ROOT)/build/factbus-for-python

tools:
	@$(ROOT)/.ci/tools sdk

$(ROOT)/build/factbus-for-python:
	go build -C $(ROOT) -o $@ ./cmd/factbus

lint: tools $(FACTBUS)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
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
