package bus

import (
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// attempts adds the one that runs, or that resolved the task, to those before it.
func (b *Bus) attempts(ctx context.Context, h *rules.Head) (rules.Attempts, error) {
	t := b.beginList(ctx)
	t.Fetch(records.Attempts.Key(h.ID), records.Claws.Key(h.Holder))
	attempts := t.PastAttempts(h)
	if h.ClaimedBy() != "" {
		attempts = attempts.With(h, t.Claw(h.Holder))
	}
	return attempts, t.Err
}

// Settled reads a fact whole, with whatever is due applied, if the key may see it.
func (g Guest) Settled(ctx context.Context, id string) (rules.Fact, error) {
	b := g.bus
	f, err := transact(ctx, b, func(t *tx) (rules.Fact, error) {
		f, _ := t.Fact(id)
		if err := t.checkSeen(id); err != nil {
			return f, err
		}
		_, err := t.current(id)
		return f, err
	})
	if errors.Is(err, store.ErrFull) { // what is due must wait for room, and a read need not
		return transact(ctx, b, func(t *tx) (rules.Fact, error) {
			f, _ := t.Fact(id)
			return f, t.checkSeen(id)
		})
	}
	return f, err
}

// Fact returns a fact once it has ended, or as it is when the wait is over.
func (g Guest) Fact(ctx context.Context, id string, waitSeconds float64) (fact *protocol.Fact, err error) {
	err = g.bus.wait(ctx, waitSeconds, &waiter{fact: id}, func() (done bool, err error) {
		f, err := g.Settled(ctx, id)
		if err != nil {
			return false, err
		}
		fact = f.Show(g.bus.db.Clock())
		if fact.VoteKeys = f.Keys; f.HasPastAttempts {
			fact.Attempts, err = g.bus.attempts(ctx, f.Head)
		}
		return f.State.Ended(), err
	})
	return fact, err
}
