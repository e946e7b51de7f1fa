package bus

import (
	"cmp"
	"context"
	"errors"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

// Next claims the exclusive fact whose turn it is, of those that match the claw's filter. It returns nil if none comes within the wait.
func (wk Worker) Next(ctx context.Context, r protocol.NextRequest) (fact *protocol.Fact, err error) {
	if err := rules.CheckLease(r.LeaseSeconds); err != nil {
		return nil, err
	}
	if err := rules.CheckWait(r.WaitSeconds); err != nil {
		return nil, err
	}
	var rest time.Duration
	poller, err := transact(ctx, wk.bus, func(t *tx) (none rules.Candidate, _ error) {
		claw, err := t.authenticate(r.Credentials, records.Slots.Key(r.ClawID))
		if err != nil {
			return none, err
		}
		if err := claw.CheckStanding(t.Clock); err != nil {
			return none, err
		}
		slots := cmp.Or(t.Slots(claw.ID), new(rules.Slots))
		rest = slots.RestLeft(t.Now)
		return rules.Candidate{Claw: claw, Slots: slots, Filter: &claw.Filter}, slots.CheckRoom(claw)
	})
	if err != nil {
		return nil, err
	}
	if rest > 0 {
		if err := pause.For(ctx, min(rest, rules.Duration(r.WaitSeconds))); err != nil || rest.Seconds() >= r.WaitSeconds {
			return nil, err
		}
	}
	w := &waiter{filter: poller.Filter, claims: true}
	err = wk.bus.wait(ctx, r.WaitSeconds-rest.Seconds(), w, func() (done bool, err error) {
		fact, w.lookAgainIn, err = wk.bus.claimFirst(ctx, poller, r.ClaimRequest)
		if fact != nil && w.wokeBy.Head != nil && w.wokeBy.ID == fact.ID {
			w.wokeBy = rules.Fact{}
		}
		return fact != nil, err
	})
	return fact, err
}

// claimFirst also says when a rate will let a task start that it held back, if it did.
func (b *Bus) claimFirst(ctx context.Context, poller rules.Candidate, r protocol.ClaimRequest) (fact *protocol.Fact, rateWait time.Duration, _ error) {
	queues, err := b.db.QueuesFor(ctx, poller.Filter, rules.Queue.IsExclusive)
	if err != nil {
		return nil, 0, err
	}
	err = b.chooseFor(ctx, poller, queues, func(f rules.Fact) (err error) {
		if err := b.checkTurn(ctx, f, r.ClawID); err != nil {
			return err
		}
		fact, err = b.claimWaiting(ctx, f, r)
		if limited, ok := errors.AsType[*rules.Limited](err); ok && limited.Wait > 0 {
			rateWait = min(cmp.Or(rateWait, limited.Wait), limited.Wait)
		}
		return err
	})
	return fact, rateWait, err
}

// claimWaiting is Claim, but refuses the holder too: two workers that share a claw must not both be handed one fact.
func (b *Bus) claimWaiting(ctx context.Context, f rules.Fact, r protocol.ClaimRequest) (*protocol.Fact, error) {
	var own ownClaim
	return transact(ctx, b, func(t *tx) (*protocol.Fact, error) {
		h, err := t.work(r.Credentials, f.ID, "claim", func(t *tx, claw *rules.Claw, h *rules.Head) error {
			switch err := claw.CheckStanding(t.Clock); {
			case err != nil, own.is(h, claw):
				return err
			case h.HeldBy() == claw.ID:
				return refusal.New(refusal.Taken, "you already hold fact %s", h.ID)
			}
			return t.claim(claw, h, claimTerms{key: t.key.Named(), lease: t.policy.LeaseFor(r.LeaseSeconds)}, &own)
		})
		if err != nil {
			return nil, err
		}
		return rules.Fact{Head: h, Body: f.Body, Votes: f.Votes}.Show(t.Clock), nil
	})
}
