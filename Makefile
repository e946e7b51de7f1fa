export AWS_EC2_METADATA_DISABLED = true

.PHONY: build tools test interop lint stack functions deploy cost

build:
	go build -o factbus ./cmd/factbus

tools:
	@.ci/tools python

test: tools
	go test -count=1 -parallel 8 ./...

interop: tools
	@.ci/tools node
	@.ci/tools langgraph
	go test -count=1 -tags interop -timeout 25m ./tests/interop/...

lint:
	@.ci/tools lint
	go vet -tags interop ./...
	.tools/lint/bin/golangci-lint run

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
