package bus

import (
	"context"

	"factbus/shared/core/records"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Redispatch brings a dead fact back.
func (a Admin) Redispatch(ctx context.Context, id string) (protocol.Receipt, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Receipt, error) {
		f, ok := t.Fact(id)
		if !ok {
			return protocol.Receipt{}, records.NoSuchFact(id)
		}
		h, err := t.current(id)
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
		t.audit("redispatch", id, nil)
		return h.Receipt(), nil
	})
}
