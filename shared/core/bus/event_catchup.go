package bus

import (
	"cmp"
	"context"
	"errors"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/support/pause"
)

// CatchUp tells a new subscriber of the waiting facts that match, most urgent first. A worker is assigned its first tasks.
//
// Where indexes lag, a fact can be fanned out just before the subscribe and yet be missing
// from the index just after. So there it looks a second time, and takes that long to return.
func (b *Bus) CatchUp(ctx context.Context, s *audience.Subscriber) error {
	if b = b.in(s.Space); s.Worker {
		return errors.Join(b.resend(ctx, s), b.fillWorker(ctx, s.Claw))
	}
	if err := b.resendOffers(ctx, s); err != nil {
		return err
	}
	sent := map[string]bool{}
	if err := b.sendWaiting(ctx, s, sent, records.Never); err != nil {
		return err
	}
	if lag := b.db.Store.Traits().IndexLag; lag > 0 {
		if err := pause.For(ctx, lag); err != nil {
			return err
		}
		current, err := b.audience(ctx)
		for _, latest := range cmp.Or(current, new(audience.Audience)).Of(s.Claw) {
			if latest.Socket == s.Socket { // its filter may have changed meanwhile
				err = b.sendWaiting(ctx, latest, sent, s.Since)
			}
		}
		if err != nil {
			return err
		}
	}
	if !b.policy.PacesClaw(s.Claw, &s.Filter) {
		return nil
	}
	return b.offerPaced(ctx, s)
}

// sendWaiting sends the facts that were published by a time and have not been sent.
func (b *Bus) sendWaiting(ctx context.Context, s *audience.Subscriber, sent map[string]bool, publishedBy rules.Time) error {
	unpaced := func(queue rules.Queue) bool { return !b.policy.Paces(s.Claw, &s.Filter, queue) }
	seen := 0
	for facts, err := range b.db.Waiting(ctx, &s.Filter, protocol.MaxCatchUp, unpaced) {
		if err == nil {
			err = b.db.Durable(ctx)
		}
		if err != nil {
			return err
		}
		for _, f := range facts {
			if seen++; seen > protocol.MaxCatchUp || len(sent) == protocol.MaxCatchUp {
				return nil
			}
			if sent[f.ID] || f.Since > publishedBy || !unpaced(f.Queue()) { // a shared queue does not tell of each fact
				continue
			}
			sent[f.ID] = true
			if err := b.sockets.Send(ctx, s.Socket, b.availableFrame(f)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Bus) availableFrame(f rules.Fact) []byte {
	clock := b.db.Clock()
	return jsonio.Encode(protocol.Event{Type: protocol.FactAvailable, Timestamp: clock.Now.Seconds(), Fact: f.Show(clock)})
}
