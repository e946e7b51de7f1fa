package rules

import (
	"slices"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// CheckCanceller refuses a claw that did not publish the fact. For a narrow key it is enough that any of its claws did,
// and so it is for a task's child, whose claw may be that of any attempt.
func (h *Head) CheckCanceller(claw string, key *Key) error {
	switch {
	case claw != "" && claw == h.Listener(), h.Replay != nil && h.KeyID == key.ID:
	case key.IsNarrow() && h.KeyID != key.ID:
		return refusal.New(refusal.Forbidden, "fact %s was published with another key; cancelling it needs that key, or one with the role admin", h.ID)
	case !key.IsNarrow() && claw != h.Source:
		return refusal.New(refusal.NotYours, "fact %s was published by %s; only its publisher or an admin can cancel it", h.ID, h.Source)
	}
	return nil
}

// Cancel kills the fact, and marks its descendants to follow.
func (h *Head) Cancel(now Time) error {
	if !h.Abort(now) {
		return h.wrongState()
	}
	h.CancellingSince = now
	return nil
}

// Abort kills the fact alone if it is unfinished, and reports whether it was.
func (h *Head) Abort(now Time) bool {
	if h.State.Ended() {
		return false
	}
	if h.State == protocol.Claimed {
		h.Ending = protocol.Interrupted
	}
	h.die(protocol.Cancelled, now)
	return true
}

// CheckAncestors refuses new work below a cancelled fact. The ancestors come root first.
// One that is unfinished although the cancel is complete was redispatched, and its work goes on.
func CheckAncestors(ancestors []*Head) error {
	redispatched := false
	for _, h := range slices.Backward(ancestors) {
		if h.CancellingSince != 0 || h.Reason == protocol.Cancelled && !redispatched {
			return refusal.New(refusal.WrongState, "fact %s was cancelled, so no more work can start below it; stop, or publish without parent_fact_id", h.ID)
		}
		redispatched = redispatched || h.IsUnfinishedWork()
	}
	return nil
}
