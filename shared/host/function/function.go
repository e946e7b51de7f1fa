// Package function is the bus on AWS Lambda: it wires the table, the operations and API Gateway's
// sockets into one process, and turns Lambda's events into calls. Each main under functions/ is one call of it.
package function

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"

	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/host/gateway"
	"factbus/shared/host/settings"
	"factbus/shared/host/webhook"
	"factbus/shared/store"
	"factbus/shared/store/dynamostore"
)

const (
	// seenEvery writes down every third of the plugin's heartbeats.
	seenEvery = 75 * time.Second
	pollEvery = time.Second
	// downAfter allows for two of the sweeper's minutes to be missed.
	downAfter = 3 * time.Minute

	// startAhead outlasts the sweeper's minute, so that a rate's starts stay evenly spaced.
	startAhead = 75 * time.Second

	// timeToAnswer is kept back from Lambda's deadline, so that a call which runs out of time can still say so.
	timeToAnswer = time.Second
)

// home is what a function keeps from one call to the next.
type home struct {
	bus      *bus.Bus
	sockets  *gateway.Sockets
	policy   rules.Policy
	webhooks map[string]string
	table    *dynamostore.Store
}

// An Option adds what only some functions need, so that the others neither hold nor start its library.
type Option func(aws.Config, *bus.Config)

// WithBlobs lets a function reach the stack's bucket.
func WithBlobs[B store.Blobs](open func(account aws.Config, bucket string) B) Option {
	return func(account aws.Config, config *bus.Config) { config.Blobs = open(account, bucketName()) }
}

func bucketName() string { return os.Getenv("FACTBUS_BUCKET") }

// mustOpen ends the process if it fails, and Lambda starts another for the next call.
func mustOpen(options ...Option) *home {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	h, err := open(context.Background(), options)
	if err != nil {
		slog.Error("the function could not start", "error", err)
		os.Exit(1)
	}
	return h
}

func open(ctx context.Context, options []Option) (*home, error) {
	policy, err := settings.PolicyFromEnvironment()
	if err != nil {
		return nil, err
	}
	shards, err := strconv.Atoi(os.Getenv("FACTBUS_SHARDS"))
	if err != nil {
		return nil, fmt.Errorf("FACTBUS_SHARDS: %w", err)
	}
	webhooks, err := webhook.Parse(os.Getenv("FACTBUS_NOTIFY"))
	if err != nil {
		return nil, fmt.Errorf("FACTBUS_NOTIFY: %w", err)
	}
	account := accountFromEnvironment()
	table := dynamostore.New(account, os.Getenv("FACTBUS_DYNAMODB"), shards)
	h := &home{policy: policy, webhooks: webhooks, table: table, sockets: gateway.New(account, os.Getenv("FACTBUS_SOCKETS_URL"), table)}
	config := bus.Config{
		Store: table, Policy: policy, Sockets: h.sockets, DownAfter: downAfter, StartAhead: startAhead, SeenEvery: seenEvery, PollEvery: pollEvery,
		FinestSchedule: time.Minute, Webhooks: webhooks,
	}
	for _, option := range options {
		option(account, &config)
	}
	h.bus, err = bus.Open(ctx, config)
	return h, err
}

// start hands the process to Lambda, and never returns.
func start[In, Out any](handle func(context.Context, In) (Out, error)) {
	lambda.Start(func(ctx context.Context, event In) (Out, error) {
		deadline, _ := ctx.Deadline() // Lambda always sets one
		ctx, cancel := context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
		defer cancel()
		return handle(ctx, event)
	})
}
