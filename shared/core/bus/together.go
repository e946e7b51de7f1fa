package bus

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"factbus/shared/store"
)

// RunBatch runs a number of operations that are answered as one. No outcome may be told unless it returns nil.
// On one machine they run in a row and share a sync. Where each commit is a round trip, a few run
// at once, unless they share a claw's slots: those would only conflict, and a write that loses is paid for too.
func (b *Bus) RunBatch(ctx context.Context, count int, shareSlots bool, operation func(ctx context.Context, i int)) error {
	if err := b.Admit(ctx); err != nil {
		return err
	}
	unsynced := store.Deferring(ctx)
	var group errgroup.Group
	group.SetLimit(4)
	for i := range count {
		if shareSlots || !b.store.Traits().Frugal {
			operation(unsynced, i)
			continue
		}
		group.Go(func() error {
			operation(unsynced, i)
			return nil
		})
	}
	return cmp.Or(group.Wait(), b.durable(ctx))
}
