package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// A step is what one claw does to one fact's head.
type step func(t *tx, claw *rules.Claw, h *rules.Head) error

// work reads the claw, its slots and the head in one round trip, and commits the step in a second.
// The verb goes into the claw's activity, unless it is empty.
func (b *Bus) work(ctx context.Context, who protocol.Credentials, id, verb string, do step, alsoRead ...store.Key) (protocol.Receipt, error) {
	return transact(ctx, b, func(t *tx) (protocol.Receipt, error) {
		h, err := t.work(who, id, verb, do, alsoRead...)
		if err != nil {
			return protocol.Receipt{}, err
		}
		return h.Receipt(), nil
	})
}

func (t *tx) work(who protocol.Credentials, id, verb string, do step, alsoRead ...store.Key) (*rules.Head, error) {
	claw, err := t.authenticate(who, append([]store.Key{slots.key(who.ClawID), heads.key(id)}, alsoRead...)...)
	if err != nil {
		return nil, err
	}
	if t.slots(claw.ID) == nil { // it was removed between the reads
		t.err = cmp.Or(t.err, store.ErrConflict)
		return nil, t.err
	}
	h, err := t.current(id)
	if err != nil {
		return nil, err
	}
	version := h.Version
	if err := do(t, claw, h); err != nil || h.Version == version {
		return h, err
	}
	if verb != "" {
		t.note(claw.ID, verb, id)
	}
	t.saveHead(h)
	return h, nil
}

// Claim gives a fact to a claw. Of racing claims exactly one wins.
func (a Agent) Claim(ctx context.Context, id string, r protocol.ClaimRequest) (protocol.Receipt, error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return protocol.Receipt{}, err
	}
	var heldBefore bool
	var ownClaimAt rules.Time // of an attempt whose commit may have got through unanswered
	receipt, err := a.bus.work(ctx, r.Credentials, id, "claim", func(t *tx, claw *rules.Claw, h *rules.Head) error {
		if heldBefore = h.HeldBy() == claw.ID && h.ClaimedAt != ownClaimAt; h.HeldBy() == "" {
			ownClaimAt = t.Now
		}
		return claimStep(r)(t, claw, h)
	})
	receipt.AlreadyHeld = heldBefore
	return receipt, err
}

func claimStep(r protocol.ClaimRequest) step {
	return func(t *tx, claw *rules.Claw, h *rules.Head) error {
		if err := claw.CheckStanding(t.Clock); err != nil {
			return err
		}
		if err := t.checkSpaceToClaim(h); err != nil {
			return err
		}
		return h.Claim(claw, t.slots(claw.ID), t.policy.LeaseFor(r.LeaseSeconds), t.Now)
	}
}

// Release hands a claim back.
func (a Agent) Release(ctx context.Context, id string, r protocol.Hold) (protocol.Receipt, error) {
	return a.bus.work(ctx, r.Credentials, id, "release", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Release(r, t.Now)
	})
}

// Renew extends a claim, and may report progress.
func (a Agent) Renew(ctx context.Context, id string, r protocol.RenewRequest) (protocol.Receipt, error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return protocol.Receipt{}, err
	}
	return a.bus.work(ctx, r.Credentials, id, "", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Renew(r, t.Now)
	})
}

// Fail ends a claim with an error.
func (a Agent) Fail(ctx context.Context, id string, r protocol.FailRequest) (protocol.Receipt, error) {
	if err := rules.CheckFail(r); err != nil {
		return protocol.Receipt{}, err
	}
	return a.bus.work(ctx, r.Credentials, id, "fail", func(t *tx, _ *rules.Claw, h *rules.Head) error {
		return h.Fail(r, t.Now)
	})
}

// Resolve finishes a fact and publishes its results, together or not at all.
func (a Agent) Resolve(ctx context.Context, id string, r protocol.ResolveRequest) (protocol.Receipt, error) {
	drafts, err := rules.CheckResults(r.Results, r.ClawID, id)
	if err != nil {
		return protocol.Receipt{}, err
	}
	var needed []store.Key
	for _, d := range drafts {
		needed = append(needed, draftKeys(d, id)...)
	}
	return a.bus.work(ctx, r.Credentials, id, "resolve", func(t *tx, claw *rules.Claw, h *rules.Head) error {
		switch repeat, err := h.Resolve(r.Hold, len(drafts), t.Now); {
		case err != nil:
			return err
		case repeat:
			return h.CheckRepeatedResults(drafts, t.results(h))
		}
		for i, d := range drafts { // before anything is staged, since a penalty makes what is staged stand
			if err := t.checkSchema(claw, d); err != nil {
				return rules.InResult(i, err)
			}
		}
		for i, resultID := range h.ResultIDs() {
			if _, err := t.accept(claw, drafts[i], resultID, true); err != nil {
				return rules.InResult(i, err)
			}
		}
		return nil
	}, needed...)
}

// results returns those of a fact's results that are still kept, by id.
func (t *tx) results(h *rules.Head) map[string]rules.Fact {
	ids, kept := h.ResultIDs(), map[string]rules.Fact{}
	t.fetch(append(keysOf(heads, ids), keysOf(bodies, ids)...)...)
	for _, id := range ids {
		if result, ok := t.fact(id); ok {
			kept[id] = result
		}
	}
	return kept
}
