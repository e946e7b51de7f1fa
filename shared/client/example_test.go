package client_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/worker"
)

// One program works, and another asks. For brevity these examples drop errors, which yours should not.
func Example() {
	url, stop := startBus()
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	bus, _ := client.New(url, "")

	stopped := make(chan error)
	go func() {
		config := worker.Config{Name: "greeter", Filter: protocol.Filter{CapabilityOffer: []string{"greet"}}}
		stopped <- worker.Run(ctx, bus, config, worker.HandlerFunc(func(_ context.Context, task *worker.Task) (protocol.JSON, error) {
			return payload.OfText("Hello, " + task.Prompt()), nil
		}))
	}()

	claw, _ := bus.Connect(ctx, protocol.ConnectRequest{Name: "asker", Filter: client.OwnFactsOnly()})
	events, _ := claw.Subscribe(ctx)
	task, _ := claw.Publish(ctx, protocol.Draft{Type: "greeting.needed", NeedCapabilities: []string{"greet"}, Payload: payload.OfText("Ada")})
	task, _ = events.Await(ctx, task, nil)
	results, _ := bus.Results(ctx, task)
	fmt.Println(task.State, payload.Text(results[0].Payload))

	cancel()
	fmt.Println(<-stopped)
	// Output:
	// resolved Hello, Ada
	// <nil>
}

func ExampleCall() {
	url, stop := startBus()
	defer stop()
	ctx, cancel := context.WithCancel(context.Background())
	bus, _ := client.New(url, "")

	type sum struct {
		Terms []int `json:"terms"`
	}
	stopped := make(chan error)
	go func() {
		stopped <- worker.Serve(ctx, bus, "add", func(_ context.Context, _ *worker.Task, in sum) (string, error) {
			return fmt.Sprint(in.Terms[0] + in.Terms[1]), nil
		})
	}()

	fmt.Println(client.Call[string](ctx, bus, "add", sum{[]int{2, 3}}))
	_, err := client.Call[string](ctx, bus, "add", map[string]string{"terms": "two"})
	dead, _ := errors.AsType[client.DeadError](err)
	fmt.Println(dead.DeadReason, time.Since(dead.CreatedTime()) < time.Hour, dead.LastError)

	cancel()
	<-stopped
	// Output:
	// 5 <nil>
	// rejected true the input does not fit the handler
	// terms must be an array
}

// Of two claims one wins, and the other is told why it did not.
func ExampleClaw_Claim() {
	url, stop := startBus()
	defer stop()
	ctx := context.Background()
	bus, _ := client.New(url, "")
	first, _ := bus.Connect(ctx, protocol.ConnectRequest{Name: "first"})
	second, _ := bus.Connect(ctx, protocol.ConnectRequest{Name: "second"})
	task, _ := first.Publish(ctx, protocol.Draft{Type: "code.review.needed"})

	claim, _ := first.Claim(ctx, task.ID, time.Minute)
	_, err := second.Claim(ctx, task.ID, time.Minute)
	fmt.Println(refusal.CodeOf(err))

	receipt, _ := claim.Resolve(ctx, protocol.Draft{Type: "code.review.completed"})
	fmt.Println(receipt.State, len(receipt.ResultIDs))
	// Output:
	// taken
	// resolved 1
}

// A subscriber first hears of the facts that were already waiting.
func ExampleClaw_Subscribe() {
	url, stop := startBus()
	defer stop()
	ctx := context.Background()
	bus, _ := client.New(url, "")
	claw, _ := bus.Connect(ctx, protocol.ConnectRequest{Name: "monitor", Filter: protocol.Filter{TypePatterns: []string{"incident.*"}}})
	_, _ = claw.Publish(ctx, protocol.Draft{Type: "incident.latency.high", Mode: protocol.Broadcast})

	events, _ := claw.Subscribe(ctx)
	defer events.Close()
	event, _ := events.Next(ctx)
	fmt.Println(event.Type, event.Fact.Type)
	// Output: fact_available incident.latency.high
}

// A query follows the pages for as long as the loop goes on.
func ExampleClient_Query() {
	url, stop := startBus()
	defer stop()
	ctx := context.Background()
	bus, _ := client.New(url, "")
	claw, _ := bus.Connect(ctx, protocol.ConnectRequest{Name: "counter"})
	for _, word := range []string{"one", "two", "three"} {
		_, _ = claw.Publish(ctx, protocol.Draft{Type: "count." + word})
	}
	for fact := range bus.Query(ctx, protocol.Query{Type: "count.*", Limit: new(2)}) {
		fmt.Println(fact.Type)
	}
	// Output:
	// count.three
	// count.two
	// count.one
}
