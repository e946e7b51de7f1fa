package bus

import (
	"context"
	"errors"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// Cancel kills a fact and its unfinished descendants, for its publisher or an admin. An admin needs no credentials, nor does a narrow key for a fact of its own.
func (c Caller) Cancel(ctx context.Context, id string, who protocol.Credentials) (protocol.Receipt, error) {
	h, err := transact(ctx, c.bus, func(t *tx) (*rules.Head, error) {
		t.Fetch(records.Heads.Key(id), records.Claws.Key(who.ClawID))
		// On a bus without keys everyone is an admin, so there a claw that names itself acts as itself.
		asAdmin := t.key.Role == protocol.Admin && (t.key.ID != "" || who == protocol.Credentials{})
		if !asAdmin && !t.key.IsNarrow() || who.Token != "" {
			if _, err := t.authenticate(who); err != nil {
				return nil, err
			}
		}
		if err := t.checkSeen(id); err != nil {
			return nil, err
		}
		h, err := t.current(id)
		if err == nil && !asAdmin {
			err = h.CheckCanceller(who.ClawID, t.key)
		}
		if err == nil && h.Reason != protocol.Cancelled {
			if err = h.Cancel(t.Now); err == nil {
				t.SaveHead(h)
			}
			if asAdmin && h.Source != who.ClawID {
				t.audit("cancel", id, nil)
			}
		}
		return h, err
	})
	if err != nil {
		return protocol.Receipt{}, err
	}
	return h.Receipt(h.Since), c.bus.propagateEnd(ctx, h)
}

func (b *Bus) cancelDescendants(ctx context.Context, cancelled *rules.Head) (failure error) {
	if cancelled.CancellingSince == 0 {
		return nil
	}
	// Within a batch the newest descendants may not be synced yet, and so be in no index.
	if err := b.db.Durable(ctx); err != nil {
		return err
	}
	unfinished := func(h *rules.Head) bool { return !h.State.Ended() }
	for facts, err := range b.db.Descendants(ctx, cancelled, "", unfinished) {
		failure = errors.Join(failure, err, records.Each(facts, func(f rules.Fact) error { return b.abort(ctx, f.ID) }))
	}
	return failure
}

// checkAncestors refuses new work below a cancelled fact. The commit depends on each ancestor,
// so the new fact is either refused or there to be found when a cancel looks for descendants.
func (t *tx) checkAncestors(parent rules.Fact) error {
	ancestors := slices.DeleteFunc(t.Existing(parent.Chain), func(h *rules.Head) bool { return h.Follows(parent.Head) })
	ancestors = append(ancestors, parent.Head)
	for _, h := range ancestors {
		if h.State != protocol.Resolved || h == parent.Head { // a resolved fact cannot be cancelled, but a parent can be removed
			t.Guard(records.Heads.Key(h.ID))
		}
	}
	return rules.CheckAncestors(ancestors)
}

// abort kills one fact if it is unfinished.
func (b *Bus) abort(ctx context.Context, id string) error {
	return b.run(ctx, func(t *tx) error {
		if h := t.Head(id); h != nil && h.Abort(t.Now) {
			t.SaveHead(h)
		}
		return nil
	})
}
