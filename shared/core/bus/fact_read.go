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

// Settled reads a fact whole, with whatever is due applied.
func (rd Reader) Settled(ctx context.Context, id string) (rules.Fact, error) {
	b := rd.bus
	f, err := transact(ctx, b, func(t *tx) (rules.Fact, error) {
		f, _ := t.Fact(id)
		_, err := t.current(id)
		return f, err
	})
	if errors.Is(err, store.ErrFull) { // what is due must wait for room, and a read need not
		return transact(ctx, b, func(t *tx) (rules.Fact, error) {
			if f, ok := t.Fact(id); ok {
				return f, nil
			}
			return rules.Fact{}, records.NoSuchFact(id)
		})
	}
	return f, err
}

// Fact returns a fact once it has ended, or as it is when the wait is over.
func (rd Reader) Fact(ctx context.Context, id string, waitSeconds float64) (fact *protocol.Fact, err error) {
	err = rd.bus.wait(ctx, waitSeconds, &waiter{fact: id}, func() (done bool, err error) {
		f, err := rd.Settled(ctx, id)
		if err != nil {
			return false, err
		}
		if fact = f.Show(rd.bus.db.Clock()); f.HasPastAttempts {
			fact.Attempts, err = rd.bus.attempts(ctx, f.Head)
		}
		return f.State.Ended(), err
	})
	return fact, err
}
