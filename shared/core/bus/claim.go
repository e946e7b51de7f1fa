package bus

import (
	"cmp"
	"context"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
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
		return h.Receipt(t.Now), nil
	})
}

func (t *tx) work(who protocol.Credentials, id, verb string, do step, alsoRead ...store.Key) (*rules.Head, error) {
	claw, err := t.authenticate(who, append([]store.Key{records.Slots.Key(who.ClawID), records.Heads.Key(id)}, alsoRead...)...)
	if err != nil {
		return nil, err
	}
	if err := t.checkMayWorkOn(id); err != nil {
		return nil, err
	}
	return t.workAs(claw, id, verb, do)
}

func (t *tx) workAs(claw *rules.Claw, id, verb string, do step) (*rules.Head, error) {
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
func (wk Worker) Claim(ctx context.Context, id string, r protocol.ClaimRequest) (protocol.Receipt, error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return protocol.Receipt{}, err
	}
	var heldBefore bool
	var own ownClaim
	receipt, err := wk.bus.work(ctx, r.Credentials, id, "claim", func(t *tx, claw *rules.Claw, h *rules.Head) error {
		if err := claw.CheckStanding(t.Clock); err != nil {
			return err
		}
		t.pairPluginClaws(claw, h)
		if heldBefore = h.HeldBy() == claw.ID && !own.is(h, claw); h.HeldBy() == claw.ID {
			return nil
		}
		return t.claim(claw, h, claimTerms{key: t.key.Named(), lease: t.policy.LeaseFor(r.LeaseSeconds)}, &own)
	})
	receipt.AlreadyHeld = heldBefore
	return receipt, err
}

// claimTerms are what differs between the ways of claiming.
type claimTerms struct {
	key   protocol.KeyName
	lease float64
	// assigned is set if the bus chose the claw. Only then may a parent that waits lend its slot.
	assigned   bool
	startAhead time.Duration // how far off its turn under a rate may be
}

// ownClaim lets an operation recognise a claim that it made itself, in an attempt whose commit got through unanswered.
type ownClaim struct{ madeAt rules.Time }

func (o *ownClaim) is(h *rules.Head, claw *rules.Claw) bool {
	return h.HeldBy() == claw.ID && h.Since == o.madeAt
}

// claim is every way of claiming: by id, by /claims/next and by assignment. So slots and limits hold for them all.
func (t *tx) claim(claw *rules.Claw, h *rules.Head, terms claimTerms, own *ownClaim) error {
	if err := h.CheckClaim(claw.ID); err != nil {
		return err
	}
	if spent := t.spentBudget(h); spent != "" { // a task has died of it by now, but other facts can be claimed too
		return refusal.New(refusal.WrongState, "%s, so no more work starts below it", spent)
	}
	if terms.assigned && t.isKeptForPlugin(h) {
		return errNotThisTask
	}
	if err := t.checkRoomToClaim(h); err != nil {
		return err
	}
	slots := t.Slots(claw.ID)
	if !terms.assigned {
		if err := slots.CheckRoom(claw); err != nil {
			return err
		}
	} else if places := slots.Places(claw, t.Clock); places == 0 || slots.Held.Len() >= protocol.MaxHeld || !slots.Admits(h, places, t.WaitsForSubtask) {
		return noRoom{lends: places > 0 && slots.HasParents()}
	}
	if limited := t.Limited(h, t.Now.Add(terms.startAhead)); limited != nil {
		return limited
	}
	limits, start := t.Limits(h.Needs), t.Now
	for _, l := range limits {
		start = max(start, l.NextStart())
	}
	for _, l := range limits {
		if l.Rate > 0 {
			l.LastStart = start
			t.SaveLimit(l)
		}
	}
	h.Claim(claw.ID, terms.lease, start, t.Now)
	h.HolderKey, h.Borrowed = terms.key, terms.assigned && slots.Held.Len() >= claw.MaxClaims
	t.CountClaim(h)
	own.madeAt = t.Now
	return nil
}
