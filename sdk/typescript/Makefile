# FACTBUS names a built binary. Without it, one is built from the checkout.
export FACTBUS ?= $(CURDIR)/build/factbus
BIN = node_modules/.bin
# The package is for Node 22 and later. Compiled, and with this flag, its checks also run on Node 20.
NODE = node --experimental-websocket --no-warnings

.PHONY: build lint types test interop dist $(CURDIR)/build/factbus

build: build/.compiled

lint: build $(FACTBUS)
	$(BIN)/biome ci --error-on-warnings
	$(NODE) build/test/generate.js | diff -u src/openapi.ts - || { echo 'The wire types have drifted. Run: make -C sdk/typescript types'; exit 1; }

types: node_modules $(FACTBUS)
	$(BIN)/tsc --noCheck
	$(NODE) build/test/generate.js >build/openapi.ts
	mv build/openapi.ts src/

test: build $(FACTBUS)
	$(NODE) --test --test-timeout 30000 build/test/*.test.js

interop: node_modules
	../../.ci/tools node
	go test -C ../.. -count=1 -tags interop ./tests/interop/typescript

dist: node_modules
	mkdir -p ../../dist
	npm pack --loglevel error --pack-destination ../../dist

build/.compiled: node_modules tsconfig.json $(wildcard src/*.ts test/*.ts)
	rm -rf build/src build/test
	$(BIN)/tsc
	@touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund --loglevel error
	@touch $@

$(CURDIR)/build/factbus:
	go build -C ../.. -o $@ ./cmd/factbus
