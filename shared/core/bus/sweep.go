package bus

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Sweep makes sure that somebody looks at each deadline that is due, and makes the offers that are.
// It is safe to run at any pace, and in several processes at once.
func (b *Bus) Sweep(ctx context.Context) error {
	return b.eachAwakeSpace(ctx, func(in *Bus, overdue bool) error {
		if err := in.sweep(ctx); err != nil || !overdue {
			return err
		}
		return in.db.Sleep(ctx, b.policy.KeepFacts)
	})
}

func (b *Bus) sweep(ctx context.Context) error {
	overdue := store.Range{Index: store.Due, Partition: records.Deadlines, To: records.SortKey(b.db.Clock().Now+1, "")}
	err := b.workThrough(ctx, overdue, 1, func(one []store.Hit) error {
		if err := b.review(ctx, one[0].Key); !records.IsDamaged(err) { // that has been logged, and must not slow the sweeps
			return err
		}
		return nil
	})
	return errors.Join(err, b.revisitSubscribers(ctx))
}

// workThrough hands out a range's entries in lots, and reads on while those are worked on. One failure holds up no other lot.
func (b *Bus) workThrough(ctx context.Context, r store.Range, lotSize int, work func([]store.Hit) error) error {
	var group errgroup.Group
	group.SetLimit(b.db.Allowance().Chores)
	for hits, err := range b.db.Walk(ctx, records.PageSize, r) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return errors.Join(err, group.Wait())
		}
		for lot := range slices.Chunk(hits, lotSize) {
			group.Go(func() error { return work(lot) })
		}
	}
	return group.Wait()
}

func (b *Bus) review(ctx context.Context, key store.Key) error {
	if id, ok := records.Heads.ID(key); ok {
		return b.reviewFact(ctx, id)
	}
	if id, ok := records.Claws.ID(key); ok {
		return b.reviewClaw(ctx, id)
	}
	if id, ok := records.Queues.ID(key); ok {
		return b.db.ReviewQueue(ctx, id)
	}
	if capability, ok := records.Limits.ID(key); ok {
		return b.reviewLimit(ctx, capability)
	}
	if name, ok := records.Schedules.ID(key); ok {
		return b.reviewSchedule(ctx, name)
	}
	if id, ok := records.Isolations.ID(key); ok {
		return b.db.ReviewIsolation(ctx, id)
	}
	if id, ok := records.Blobs.ID(key); ok {
		return b.db.ReviewBlob(ctx, id)
	}
	if _, ok := records.Acts.ID(key); ok { // it has been kept long enough
		return b.db.Store.Commit(ctx, store.Write{Key: key, Expect: store.AnyVersion})
	}
	name, _ := records.Types.ID(key)
	return b.db.ReviewType(ctx, name)
}

// reviewFact applies what is due, and then passes on a fact's end, or that its budget is spent, to those that depend on it.
func (b *Bus) reviewFact(ctx context.Context, id string) error {
	h, err := transact(ctx, b, func(t *tx) (*rules.Head, error) {
		h := t.Head(id)
		if h != nil && (t.settle(h) || h.NextCheckAt != 0 && h.NextCheckAt <= t.Now) {
			t.SaveHead(h)
		}
		return h, nil
	})
	if h != nil && h.StoppingSince != 0 {
		err = b.stopDescendants(ctx, h)
	}
	if h == nil || !h.NeedsPropagation() {
		return err
	}
	return errors.Join(err, b.propagateEnd(ctx, h))
}

// reviewClaw applies a claw's deadlines. Its claims lapse before it is marked silent, so a crash between strands none.
func (b *Bus) reviewClaw(ctx context.Context, id string) error {
	t := b.begin(ctx)
	for _, worker := range t.Workers([]string{id}) {
		if worker.Claw.Retired || !worker.Claw.IsGone(t.Clock) {
			continue
		}
		for _, fact := range worker.Slots.Held.All() {
			t.Err = errors.Join(t.Err, b.reviewFact(ctx, fact))
		}
	}
	if t.Err != nil {
		return t.Err
	}
	lookedAt := t.Clock
	retired, err := transact(ctx, b, func(t *tx) (bool, error) {
		c := t.Claw(id)
		if c == nil {
			return false, nil
		}
		c.Silent = c.IsSilent(lookedAt)
		c.Retired = c.Retired || c.Outlived(t.policy.KeepClaws, lookedAt)
		t.SaveClaw(c)
		return c.Retired, nil
	})
	if !retired {
		return err
	}
	return b.removeClaw(ctx, id)
}
