export AWS_EC2_METADATA_DISABLED = true
BROWSER = tests/interop/browser
# SDK runs a target in each client's own Makefile, with the binary that `make build` left.
SDK = for client in sdk/python sdk/typescript; do $(MAKE) --no-print-directory -C $$client FACTBUS=$(CURDIR)/factbus $(1) || exit; done

.PHONY: build tools test race interop lint stack functions deploy cost soak bench dist

build:
	go build -o factbus ./cmd/factbus

tools:
	@.ci/tools python

test: tools build
	$(call SDK,test)
	RAPID_SEED=1 go test -count=1 -parallel 8 ./...

# The harness builds factbus with the race detector too, and a race there ends the process.
race: tools
	RAPID_SEED=1 go test -race -count=1 -parallel 8 -timeout 20m ./shared/... ./tests/conformance ./tests/runs

interop: tools build
	@.ci/tools node
	@.ci/tools sdk
	@.ci/tools langgraph
	@.ci/tools agents
	-@$(MAKE) --no-print-directory $(BROWSER)/node_modules
	go test -count=1 -tags interop -timeout 25m ./tests/interop/...
	go test -count=1 -tags interop -run Stack ./tests/sdk

lint: $(BROWSER)/node_modules build
	@.ci/tools lint
	go vet -tags interop ./...
	.tools/lint/bin/golangci-lint run
	cd tests/bench && ../../.tools/lint/bin/golangci-lint run
	$(BROWSER)/node_modules/.bin/tsc --project $(BROWSER)
	$(BROWSER)/node_modules/.bin/biome ci --error-on-warnings
	$(call SDK,lint)

# What checks and tests the dashboard's scripts. Building needs none of it.
$(BROWSER)/node_modules: $(BROWSER)/package-lock.json
	npm ci --prefix $(BROWSER) --no-audit --no-fund
	@touch $@

# PARAMETERS sets the template's, as in `make stack PARAMETERS="Paced=true Lease=5m"`.
stack: tools
	@go build -o build/run-stack ./localstack/run
	@exec build/run-stack $(PARAMETERS)

functions:
	infra/build-functions

# STACK names the stack, which is factbus by default.
deploy:
	@infra/deploy $(PARAMETERS)

cost: tools
	@go run ./infra/cost

# The random tests with fresh seeds and for longer, and then the fuzzers.
FUZZTIME = 1m
soak: tools
	RAPID_CHECKS=5000 go test -count=1 -timeout 1h ./shared/core/rules
	RAPID_CHECKS=5000 go test -count=1 -timeout 1h ./shared/core/bus -histories 60
	go test -count=1 -timeout 1h ./tests/durability -kills 100
	go test -run NONE -fuzz FuzzRequest -fuzztime $(FUZZTIME) ./shared/transport/rest
	go test -run NONE -fuzz FuzzCall -fuzztime $(FUZZTIME) -fuzzminimizetime 1s ./shared/transport/mcpbus
	go test -run NONE -fuzz FuzzCall -fuzztime $(FUZZTIME) -fuzzminimizetime 1s ./shared/transport/a2abus
	go test -run NONE -fuzz FuzzAppend -fuzztime $(FUZZTIME) ./shared/core/canon
	go test -run NONE -fuzz FuzzMatch -fuzztime $(FUZZTIME) ./shared/core/glob

# ONLY picks sections, as in `make bench ONLY=cycles`.
bench: build
	@.ci/tools bench
	@.ci/tools celery
	@.ci/tools node
	go run -C tests/bench . -only '$(ONLY)'

dist:
	@infra/dist
