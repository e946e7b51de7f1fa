package rules

import (
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// CheckCanceller refuses a claw that did not publish the fact.
func (h *Head) CheckCanceller(claw string) error {
	if claw != h.Source {
		return refusal.New(refusal.NotYours, "fact %s was published by %s; only its publisher or an admin can cancel it", h.ID, h.Source)
	}
	return nil
}

// Cancel kills the fact, and marks its descendants up to a sequence number to follow.
func (h *Head) Cancel(upTo int64, now Time) error {
	if !h.Abort(now) {
		return h.wrongState()
	}
	h.CancelsUpTo = upTo
	return nil
}

// Abort kills the fact alone if it is unfinished, and reports whether it was.
func (h *Head) Abort(now Time) bool {
	if h.State.Ended() {
		return false
	}
	h.die(protocol.Cancelled, now)
	return true
}
