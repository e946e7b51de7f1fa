package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Cancel kills a fact and its unfinished descendants, for its publisher or an admin. An admin needs no credentials.
func (a Agent) Cancel(ctx context.Context, id string, who protocol.Credentials) (protocol.Receipt, error) {
	h, err := transact(ctx, a.bus, func(t *tx) (*rules.Head, error) {
		t.fetch(heads.key(id), claws.key(who.ClawID))
		// On a bus without keys everyone is an admin, so there a claw that names itself acts as itself.
		asAdmin := a.identity.Role == protocol.Admin && (a.identity.KeyID != "" || who == protocol.Credentials{})
		if !asAdmin || who.Token != "" {
			if _, err := t.authenticate(who); err != nil {
				return nil, err
			}
		}
		h, err := t.current(id)
		if err == nil && !asAdmin {
			err = h.CheckCanceller(who.ClawID)
		}
		if err == nil && h.Reason != protocol.Cancelled {
			if err = h.Cancel(t.Now); err == nil {
				t.saveHead(h)
			}
		}
		return h, err
	})
	if err != nil {
		return protocol.Receipt{}, err
	}
	return h.Receipt(), a.bus.propagateEnd(ctx, h)
}

func (b *Bus) cancelDescendants(ctx context.Context, cancelled *rules.Head) (failure error) {
	if cancelled.CancellingSince == 0 {
		return nil
	}
	// Within a batch the newest descendants may not be synced yet, and so be in no index.
	if err := b.durable(ctx); err != nil {
		return err
	}
	unfinished := func(h *rules.Head) bool { return !h.State.Ended() }
	for facts, err := range b.descendants(ctx, cancelled, "", unfinished) {
		failure = cmp.Or(failure, err, each(facts, func(f rules.Fact) error { return b.abort(ctx, f.ID) }))
	}
	return failure
}

// checkAncestors refuses new work below a cancelled fact. The commit depends on each ancestor,
// so the new fact is either refused or there to be found when a cancel looks for descendants.
func (t *tx) checkAncestors(parent rules.Fact) error {
	ancestors := slices.DeleteFunc(t.existing(parent.Chain), func(h *rules.Head) bool { return h.Follows(parent.Head) })
	ancestors = append(ancestors, parent.Head)
	for _, h := range ancestors {
		if h.State != protocol.Resolved || h == parent.Head { // a resolved fact cannot be cancelled, but a parent can be removed
			t.guard(heads.key(h.ID))
		}
	}
	return rules.CheckAncestors(ancestors)
}

// abort kills one fact if it is unfinished.
func (b *Bus) abort(ctx context.Context, id string) error {
	return b.run(ctx, func(t *tx) error {
		if h := t.head(id); h != nil && h.Abort(t.Now) {
			t.saveHead(h)
		}
		return nil
	})
}

// Redispatch brings a dead fact back.
func (a Admin) Redispatch(ctx context.Context, id string) (protocol.Receipt, error) {
	return transact(ctx, a.bus, func(t *tx) (protocol.Receipt, error) {
		f, ok := t.fact(id)
		if !ok {
			return protocol.Receipt{}, noSuchFact(id)
		}
		h, err := t.current(id)
		if err == nil {
			err = h.Redispatch(t.Now)
		}
		if err != nil {
			return protocol.Receipt{}, err
		}
		// An input that was removed since cannot be waited for, and the admin has asked for the fact to run.
		if t.await(h, t.existing(f.After)); h.State == protocol.Dead {
			return protocol.Receipt{}, refusal.New(refusal.WrongState, "fact %s waits for a fact that is dead; first redispatch the dead ones among %v", id, f.After)
		}
		t.saveHead(h)
		return h.Receipt(), nil
	})
}
