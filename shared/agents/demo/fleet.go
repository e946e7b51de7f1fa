package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/support/pause"
	"factbus/shared/worker"
)

// A specialist is a real worker whose work is only to take some time, and now and then to fail.
type specialist struct {
	name, capability, description string
	slots                         int
	takes                         time.Duration
	failsWith                     string
}

var specialists = []specialist{
	{"reviewer-1", "review", "Reviews pull requests", 2, 2500 * time.Millisecond, "the model answered 529: overloaded"},
	{"reviewer-2", "review", "Reviews pull requests", 2, 3 * time.Second, "the diff does not fit the context window"},
	{"triager", "triage", "Sorts support tickets", 3, 900 * time.Millisecond, "the help desk answered 503"},
	{"researcher-1", "research", "Searches and reads", 1, 4 * time.Second, "the search timed out"},
	{"researcher-2", "research", "Searches and reads", 1, 5 * time.Second, "the search timed out"},
	{"writer", "write", "Turns notes into prose", 1, 4 * time.Second, "the draft came back empty"},
}

// Fleet keeps a bus busy until ctx ends, with all that an operator meets: work that flows, queues, retries, and things that are stuck.
func Fleet(ctx context.Context, bus *client.Client) error {
	group, running := errgroup.WithContext(ctx)
	quiet := slog.New(slog.DiscardHandler)
	for _, s := range specialists {
		config := worker.Config{Name: s.name, Description: s.description, Filter: offering(s.capability), Concurrency: s.slots, Log: quiet}
		group.Go(func() error { return worker.Run(running, bus, config, s) })
	}
	for _, role := range []func(context.Context, *client.Client) error{reviews, tickets, reports, readings, troubles} {
		group.Go(func() error { return role(running, bus) })
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// Handle implements worker.Handler.
func (s specialist) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	const steps, failsOneIn = 3, 15
	for step := range steps {
		task.Progress(fmt.Sprintf("step %d of %d", step+1, steps))
		if err := dawdle(ctx, s.takes/steps); err != nil {
			return nil, err
		}
	}
	if rand.N(failsOneIn) == 0 {
		return nil, errors.New(s.failsWith)
	}
	return jsonio.Encode(map[string]any{"done_by": s.name, "tokens": 400 + rand.N(4000)}), nil
}

func offering(capability string) protocol.Filter {
	return protocol.Filter{CapabilityOffer: []string{capability}}
}

func request(factType, capability string, payload map[string]any) protocol.Draft {
	return protocol.Draft{Type: factType, Kind: protocol.Request, NeedCapabilities: []string{capability}, Payload: jsonio.Encode(payload)}
}

// repeat plays a round on the stage, again and again, until one fails or the stage's context ends.
func (s *stage) repeat(every time.Duration, round func(number int)) error {
	for number := 0; s.err == nil; number++ {
		if round(number); s.err == nil {
			s.err = dawdle(s.ctx, every)
		}
	}
	return s.err
}

func (s *stage) connect(name, description string, filter protocol.Filter) *client.Claw {
	return step(s, func() (*client.Claw, error) {
		return s.bus.Connect(s.ctx, protocol.ConnectRequest{Name: name, Description: description, Filter: filter})
	})
}

// post publishes without a word, and returns the fact's id.
func (s *stage) post(claw *client.Claw, d protocol.Draft) (id string) {
	if fact := step(s, func() (*protocol.Fact, error) { return claw.Publish(s.ctx, d) }); s.err == nil {
		return fact.ID
	}
	return ""
}

// try is step for what has no result.
func (s *stage) try(do func() error) {
	step(s, func() (struct{}, error) { return struct{}{}, do() })
}

// dawdle waits for about so long.
func dawdle(ctx context.Context, about time.Duration) error {
	return pause.For(ctx, about/4+rand.N(3*about/2))
}
