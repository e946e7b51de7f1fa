package bus

import (
	"context"
	"errors"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// SetLimit changes what holds back the tasks that need a capability.
func (a Admin) SetLimit(ctx context.Context, capability string, r protocol.LimitRequest) (protocol.Limit, error) {
	limit, err := transact(ctx, a.bus, func(t *tx) (*rules.Limit, error) {
		stored := t.Limits([]string{capability})
		limit := append(stored, &rules.Limit{Capability: capability})[0]
		if err := limit.Set(r, t.Now); err != nil {
			return nil, err
		}
		t.audit("set_limit", capability, r)
		if !limit.IsLifted() {
			t.SaveLimit(limit)
		} else if len(stored) > 0 {
			t.Remove(records.Limits.Key(capability))
		}
		return limit, nil
	})
	if err == nil && limit.Counts() && (r.Concurrency != nil || r.PerGroup != nil) {
		limit, err = a.bus.countRunning(ctx, limit)
	}
	if err != nil {
		return protocol.Limit{}, err
	}
	return limit.Show(), nil
}

// countRunning makes a limit count the tasks that were claimed before it was set.
func (b *Bus) countRunning(ctx context.Context, limit *rules.Limit) (*rules.Limit, error) {
	for ids, err := range b.db.IDs(ctx, records.Claws, records.EveryClaw("")...) {
		t := b.beginList(ctx)
		var held []string
		for _, worker := range t.Workers(ids) {
			held = append(held, worker.Slots.Held.All()...)
		}
		for _, h := range t.Heads(held) {
			if err == nil && h != nil && slices.Contains(h.Needs, limit.Capability) {
				limit, err = b.countClaim(ctx, h.ID, limit)
			}
		}
		if err = errors.Join(err, t.Err); err != nil {
			return nil, err
		}
	}
	return limit, nil
}

func (b *Bus) countClaim(ctx context.Context, id string, limit *rules.Limit) (*rules.Limit, error) {
	return transact(ctx, b, func(t *tx) (*rules.Limit, error) {
		if h := t.Head(id); h != nil && h.State == protocol.Claimed {
			t.CountClaim(h)
			t.SaveHead(h)
		}
		return append(t.Limits([]string{limit.Capability}), limit)[0], nil
	})
}

// Limits lists the limits, by capability.
func (rd Reader) Limits(ctx context.Context) (limits []protocol.Limit, err error) {
	err = records.Visit(ctx, rd.bus.db, records.Limits, func(_ string, l *rules.Limit) error {
		limits = append(limits, l.Show())
		return nil
	}, records.Catalog(records.Limits))
	return limits, err
}

// reviewLimit clears a limit's deadline, and assigns what it now allows.
func (b *Bus) reviewLimit(ctx context.Context, capability string) error {
	if err := b.run(ctx, func(t *tx) error {
		for _, l := range t.Limits([]string{capability}) {
			t.SaveLimit(l)
		}
		return nil
	}); err != nil {
		return err
	}
	return b.placeInTurn(ctx, capability)
}
