package main

import (
	"context"
	"crypto/rand"

	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Only a fact's publisher or an admin can cancel it, and a command keeps no token. So each fact is published by a lasting
// claw that is named after it, which the same key can get again. Commands share no claw, and so no rate limit or errors.

// publishing runs do as the publisher of a draft. It gives the draft an idempotency key, which settles the fact's id.
func publishing(ctx context.Context, bus *client.Client, d *protocol.Draft, do func(*client.Claw) error) error {
	if d.IdempotencyKey == "" && bus.IsHolderOf(d.ParentID) { // the bus gives a task's child its id, and lets the key cancel it
		return asPublisherOf(ctx, bus, rand.Text(), do)
	}
	if d.IdempotencyKey == "" {
		d.IdempotencyKey = "cli/" + rand.Text()
	}
	id := protocol.IDOfKey(d.IdempotencyKey)
	return asPublisherOf(ctx, bus, id, do)
}

// asPublisherOf registers a fact's claw for the length of do, which must be safe to repeat.
func asPublisherOf(ctx context.Context, bus *client.Client, id string, do func(*client.Claw) error) error {
	for tries := 1; ; tries++ {
		claw, err := bus.Connect(ctx, protocol.ConnectRequest{Name: "factbus " + id, Lasting: true, Filter: client.OwnFactsOnly()})
		if err != nil {
			return err
		}
		// Another command about the same fact retires the claw when it ends.
		if err = do(claw); refusal.CodeOf(err) != refusal.BadToken || tries == 10 {
			_ = claw.Disconnect(ctx) // a claw that is left behind retires by itself
			return err
		}
	}
}

// cancelFact cancels anybody's fact with an admin key. With an agent key it cancels what ask, publish or run began with that key.
func cancelFact(ctx context.Context, bus *client.Client, id string) (receipt protocol.Receipt, err error) {
	if receipt, err = bus.Cancel(ctx, id); refusal.CodeOf(err) != refusal.BadToken {
		return receipt, err
	}
	err = asPublisherOf(ctx, bus, id, func(claw *client.Claw) (err error) {
		receipt, err = claw.Cancel(ctx, id)
		return err
	})
	if refusal.CodeOf(err) == refusal.NotYours {
		if run, notOurs := supervisor.Resume(ctx, bus, id); notOurs == nil {
			return run.Cancel(ctx)
		}
	}
	return receipt, err
}
