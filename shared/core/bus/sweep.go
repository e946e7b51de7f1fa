package bus

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Sweep makes sure that somebody looks at each deadline that is due, and makes the offers that are.
// It is safe to run at any pace, and in several processes at once.
func (b *Bus) Sweep(ctx context.Context) error {
	overdue := store.Range{Index: store.Due, Partition: deadlines, To: sortKey(b.clock().Now+1, "")}
	err := b.workThrough(ctx, overdue, 1, func(one []store.Hit) error {
		if err := b.review(ctx, one[0].Key); !isDamaged(err) { // that has been logged, and must not slow the sweeps
			return err
		}
		return nil
	})
	return cmp.Or(err, b.reoffer(ctx))
}

// workThrough hands out a range's entries in lots, and reads on while those are worked on. One failure holds up no other lot.
func (b *Bus) workThrough(ctx context.Context, r store.Range, lotSize int, work func([]store.Hit) error) error {
	var group errgroup.Group
	group.SetLimit(b.allowance().chores)
	for hits, err := range b.walk(ctx, pageSize, r) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		for lot := range slices.Chunk(hits, lotSize) {
			group.Go(func() error { return work(lot) })
		}
	}
	return group.Wait()
}

func (b *Bus) review(ctx context.Context, key store.Key) error {
	if id, ok := heads.id(key); ok {
		return b.reviewFact(ctx, id)
	}
	if id, ok := claws.id(key); ok {
		return b.reviewClaw(ctx, id)
	}
	if id, ok := queues.id(key); ok {
		return b.reviewQueue(ctx, id)
	}
	name, _ := types.id(key)
	return b.reviewType(ctx, name)
}

// reviewFact applies what is due, and then passes on a fact's end to those that depend on it.
func (b *Bus) reviewFact(ctx context.Context, id string) error {
	h, err := transact(ctx, b, func(t *tx) (*rules.Head, error) {
		h := t.head(id)
		if h != nil && (t.settle(h) || h.NextCheckAt != 0 && h.NextCheckAt <= t.Now) {
			t.saveHead(h)
		}
		return h, nil
	})
	if h == nil || !h.NeedsPropagation() {
		return err
	}
	return b.propagateEnd(ctx, h)
}

// reviewClaw applies a claw's deadlines. Its claims lapse before it is marked silent, so a crash between strands none.
func (b *Bus) reviewClaw(ctx context.Context, id string) error {
	t := b.begin(ctx)
	for _, worker := range t.workers([]string{id}) {
		if worker.Claw.Retired || !worker.Claw.IsGone(t.Clock) {
			continue
		}
		for _, fact := range worker.Slots.Held.All() {
			t.err = cmp.Or(t.err, b.reviewFact(ctx, fact))
		}
	}
	if t.err != nil {
		return t.err
	}
	lookedAt := t.Clock
	retired, err := transact(ctx, b, func(t *tx) (bool, error) {
		c := t.claw(id)
		if c == nil {
			return false, nil
		}
		c.Silent = c.IsSilent(lookedAt)
		c.Retired = c.Retired || c.Outlived(t.policy.KeepClaws, lookedAt)
		t.saveClaw(c)
		return c.Retired, nil
	})
	if !retired {
		return err
	}
	return b.removeClaw(ctx, id)
}
