package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Next claims the most urgent exclusive fact that matches the claw's filter. It returns nil if none comes within the wait.
func (a Agent) Next(ctx context.Context, r protocol.NextRequest) (fact *protocol.Fact, err error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return nil, err
	}
	filter, err := transact(ctx, a.bus, func(t *tx) (*rules.Filter, error) {
		claw, err := t.authenticate(r.Credentials, records.Slots.Key(r.ClawID))
		if err != nil {
			return nil, err
		}
		return &claw.Filter, cmp.Or(claw.CheckStanding(t.Clock), cmp.Or(t.Slots(claw.ID), new(rules.Slots)).CheckRoom(claw))
	})
	if err != nil {
		return nil, err
	}
	w := &waiter{filter: filter, claims: true}
	err = a.bus.wait(ctx, r.WaitSeconds, w, func() (done bool, err error) {
		fact, err = a.bus.claimFirst(ctx, filter, r.ClaimRequest)
		if fact != nil && w.wokeBy.Head != nil && w.wokeBy.ID == fact.ID {
			w.wokeBy = rules.Fact{}
		}
		return fact != nil, err
	})
	return fact, err
}

func (b *Bus) claimFirst(ctx context.Context, filter *rules.Filter, r protocol.ClaimRequest) (*protocol.Fact, error) {
	const firstPage = 2
	exclusive := func(queue rules.Queue) bool { return queue.Mode == protocol.Exclusive }
	for facts, err := range b.db.Waiting(ctx, filter, firstPage, exclusive) {
		if err != nil {
			return nil, err
		}
		for _, f := range facts {
			fact, err := b.claimWaiting(ctx, f, r)
			if code := refusal.CodeOf(err); code != refusal.Taken && code != refusal.WrongState && code != refusal.NotFound {
				return fact, err
			}
		}
	}
	return nil, nil
}

// claimWaiting is Claim, but refuses the holder too: two workers that share a claw must not both be handed one fact.
func (b *Bus) claimWaiting(ctx context.Context, f rules.Fact, r protocol.ClaimRequest) (*protocol.Fact, error) {
	return transact(ctx, b, func(t *tx) (*protocol.Fact, error) {
		h, err := t.work(r.Credentials, f.ID, "claim", func(t *tx, claw *rules.Claw, h *rules.Head) error {
			if h.HeldBy() == claw.ID {
				return refusal.New(refusal.Taken, "you already hold fact %s", h.ID)
			}
			return claimStep(r)(t, claw, h)
		})
		if err != nil {
			return nil, err
		}
		return rules.Fact{Head: h, Body: f.Body, Votes: f.Votes}.Show(t.Clock), nil
	})
}
