package bus

import (
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Redispatch brings a dead fact back.
func (a Admin) Redispatch(ctx context.Context, id string) (protocol.Receipt, error) {
	return a.bus.redispatch(ctx, id, func(t *tx, _ *rules.Head) error {
		t.audit("redispatch", id, nil)
		return nil
	})
}

// Retry is Redispatch for the fact's publisher, or for whoever holds its parent.
func (a Agent) Retry(ctx context.Context, id string, who protocol.Credentials) (protocol.Receipt, error) {
	return a.bus.redispatch(ctx, id, func(t *tx, h *rules.Head) error {
		if _, err := t.authenticate(who); err != nil || h.Source == who.ClawID {
			return err
		}
		if parent := t.Head(h.Parent); parent != nil && parent.State == protocol.Claimed && parent.CheckHeldWith(t.key, nil) == nil {
			return nil
		}
		return refusal.New(refusal.NotYours, "fact %s was published by %s; only its publisher or an admin can redispatch it", id, h.Source)
	})
}

func (b *Bus) redispatch(ctx context.Context, id string, allow func(*tx, *rules.Head) error) (protocol.Receipt, error) {
	return transact(ctx, b, func(t *tx) (protocol.Receipt, error) {
		f, ok := t.Fact(id)
		if !ok {
			return protocol.Receipt{}, records.NoSuchFact(id)
		}
		h, err := t.current(id)
		if err == nil {
			err = allow(t, h)
		}
		if err == nil {
			err = h.Redispatch(t.Now)
		}
		if err != nil {
			return protocol.Receipt{}, err
		}
		if spent := t.spentBudget(h); spent != "" {
			return protocol.Receipt{}, refusal.New(refusal.WrongState, "%s; redispatch that fact first, or ask again with a new budget", spent)
		}
		// An input that was removed since cannot be waited for, and the admin has asked for the fact to run.
		if t.await(h, t.Existing(f.After)); h.State == protocol.Dead {
			return protocol.Receipt{}, refusal.New(refusal.WrongState, "fact %s waits for a fact that is dead; first redispatch the dead ones among %v", id, f.After)
		}
		t.SaveHead(h)
		return h.Receipt(t.Now), nil
	})
}
