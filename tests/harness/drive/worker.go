package drive

import (
	"context"
	"log/slog"
	"slices"
	"testing"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// Work runs a function as a worker with so many slots, until the test ends.
func Work(t testing.TB, bus *client.Client, capability string, slots int, handle worker.HandlerFunc) {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	config := worker.Config{
		Name: capability, Description: "Can " + capability, Concurrency: slots,
		Filter: protocol.Filter{CapabilityOffer: []string{capability}}, Log: slog.New(slog.DiscardHandler),
	}
	go func() { ended <- worker.Run(ctx, bus, config, handle) }()
	t.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	Eventually(t, capability+" is offered", func() bool {
		offered, err := bus.Capabilities(ctx)
		return err == nil && slices.Contains(offered, capability)
	})
}
