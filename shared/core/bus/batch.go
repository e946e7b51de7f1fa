package bus

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// RunBatch runs a number of operations that are answered as one. No outcome may be told unless it returns nil.
// On one machine they run in a row and share a sync. Where each commit is a round trip, a few run
// at once, unless they share a claw's slots: those would only conflict, and a write that loses is paid for too.
func (c Caller) RunBatch(ctx context.Context, count int, shareSlots bool, operation func(as Principal, i int)) error {
	unsynced := Principal{c.bus.unsynced()}
	unsynced.bus.inBatch = true
	var group errgroup.Group
	group.SetLimit(4)
	for i := range count {
		if shareSlots || !c.bus.db.Store.Traits().Remote {
			operation(unsynced, i)
			continue
		}
		group.Go(func() error {
			operation(unsynced, i)
			return nil
		})
	}
	_ = group.Wait() // no operation returns an error
	return c.bus.db.Durable(ctx)
}
