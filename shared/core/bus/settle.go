package bus

import (
	"context"
	"errors"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// current returns a fact's head with whatever is due applied. That stands even if the operation is then refused.
func (t *tx) current(id string) (*rules.Head, error) {
	h := t.head(id)
	if h == nil {
		return nil, noSuchFact(id)
	}
	if t.settle(h) {
		t.saveHead(h)
	}
	t.keep()
	return h, nil
}

// settled reads a fact whole, with whatever is due applied.
func (b *Bus) settled(ctx context.Context, id string) (rules.Fact, error) {
	f, err := transact(ctx, b, func(t *tx) (rules.Fact, error) {
		f, _ := t.fact(id)
		_, err := t.current(id)
		return f, err
	})
	if errors.Is(err, store.ErrFull) { // what is due must wait for room, and a read need not
		return transact(ctx, b, func(t *tx) (rules.Fact, error) {
			if f, ok := t.fact(id); ok {
				return f, nil
			}
			return rules.Fact{}, noSuchFact(id)
		})
	}
	return f, err
}

// settle applies a deadline that is due, and reports whether the head changed.
func (t *tx) settle(h *rules.Head) bool {
	switch h.State {
	case protocol.Created:
		return h.Wake(t.heads(h.Awaits), t.Clock)
	case protocol.Published:
		return t.settleWaiting(h)
	case protocol.Claimed:
		holder := t.claw(h.Holder)
		if holder.IsGone(t.Clock) || t.Passed(h.LeaseEnd(t.Clock)) {
			t.readUptime()
		}
		if !h.Lapse(holder.IsGone(t.Clock), t.Clock) {
			return false
		}
		t.note(h.Holder, "lapse", h.ID)
		t.penalise(holder, rules.LapsePenalty)
		return true
	default:
		return false
	}
}

func (t *tx) settleWaiting(h *rules.Head) bool {
	missedBy := h.Withdraw(t.Clock)
	if missedBy != "" {
		if s := t.slots(missedBy); s != nil {
			s.Miss(t.Now) // saveHead stages the slots, as the offer leaves them
		}
	}
	if t.Passed(h.Expiry(t.Clock)) {
		t.readUptime()
	}
	return h.Expire(t.Clock) || missedBy != ""
}
