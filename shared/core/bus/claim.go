package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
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
	claw, err := t.authenticate(who, append([]store.Key{records.Slots.Key(who.ClawID), records.Heads.Key(id)}, alsoRead...)...)
	if err != nil {
		return nil, err
	}
	if t.Slots(claw.ID) == nil { // it was removed between the reads
		t.Err = cmp.Or(t.Err, store.ErrConflict)
		return nil, t.Err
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
	t.SaveHead(h)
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
		return h.Claim(claw, t.Slots(claw.ID), t.policy.LeaseFor(r.LeaseSeconds), t.Now)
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
