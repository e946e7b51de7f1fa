package bus

import (
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// current returns a fact's head with whatever is due applied. That stands even if the operation is then refused.
func (t *tx) current(id string) (*rules.Head, error) {
	h := t.Head(id)
	if h == nil {
		return nil, records.NoSuchFact(id)
	}
	if t.settle(h) {
		t.SaveHead(h)
	}
	t.Keep()
	return h, nil
}

// settle applies a budget that is spent and a deadline that is due, and reports whether the head changed.
func (t *tx) settle(h *rules.Head) bool {
	if t.stopIfSpent(h) {
		return true
	}
	waitChanged := len(h.WaitsFor()) > 0 && t.settleWait(h)
	return t.settleState(h) || waitChanged
}

func (t *tx) settleState(h *rules.Head) bool {
	switch h.State {
	case protocol.Created:
		return h.Wake(t.Heads(h.Awaits), t.Clock)
	case protocol.Published:
		return t.settleWaiting(h)
	case protocol.Claimed:
		holder := t.Claw(h.Holder)
		if h.MayLapse(holder, t.Clock) {
			t.ReadUptime()
		}
		if !h.Lapse(holder, t.Clock) {
			return false
		}
		if h.IsParked() {
			return true
		}
		if slots := t.Slots(h.Holder); slots != nil {
			slots.NoteLapse(h, t.Now)
		}
		t.note(h.Holder, "lapse", h.ID)
		t.penalise(holder, rules.LapsePenalty)
		t.stopIfSpent(h)
		return true
	default:
		return false
	}
}

func (t *tx) settleWaiting(h *rules.Head) bool {
	missedBy := h.Withdraw(t.Clock)
	if missedBy != "" {
		if s := t.Slots(missedBy); s != nil {
			s.Miss(t.Now) // SaveHead stages the slots, as the offer leaves them
		}
	}
	if t.Passed(h.Expiry(t.Clock)) {
		t.ReadUptime()
	}
	return h.IsQuestion() && t.Passed(h.Expiry(t.Clock)) && t.answerByDefault(h) || h.Expire(t.Clock) || missedBy != ""
}
