package rules

import (
	"cmp"

	"factbus/shared/protocol"
)

const maxProgressBytes = 512

// The last_error of a claim that lapsed.
const (
	leaseRanOut       = "the claim lapsed: its lease ran out"
	holderWentOffline = "the claim lapsed: its holder went offline"
	neverTakenUp      = "the claim lapsed: its worker is connected, but did not take it up"
)

// CheckLease validates the lease that a claw asks for.
func CheckLease(seconds *float64) error {
	return checkRange("lease_seconds", seconds, 1, protocol.MaxLeaseSeconds)
}

// LeaseFor is the length in seconds of a claim that asked for this.
func (p Policy) LeaseFor(asked *float64) float64 { return orDefault(asked, p.Lease.Seconds()) }

// CheckWait validates how long a request may be held.
func CheckWait(seconds float64) error {
	return checkRange("wait_seconds", &seconds, 0, protocol.MaxWaitSeconds)
}

// Renew makes the claim last from now, for as long as asked or as it was first given.
// It returns the stream's next piece, if there is one.
func (h *Head) Renew(r protocol.RenewRequest, now Time) (piece []protocol.Chunk, _ error) {
	if err := h.checkHolder(r.Hold); err != nil {
		return nil, err
	}
	h.Lease = orDefault(r.LeaseSeconds, h.Lease)
	h.Until, h.AssignedTo = now.Add(Duration(h.Lease)), ""
	lines := h.ProgressLines
	piece = h.append(r)
	h.Progress = cmp.Or(progressLine(r.Progress), h.Progress)
	if piece == nil || r.Progress != "" || lines != h.ProgressLines { // watchers need not hear of each piece of text
		h.Version++
	}
	return piece, nil
}

// LeaseEnd is when a claim lapses unless it is renewed.
func (h *Head) LeaseEnd(clock Clock) Time {
	return clock.After(h.Until.Add(-Duration(h.Lease)), Duration(h.Lease))
}

// MayLapse reports whether the claim's lease has run out, or its holder is gone. The holder is nil if it was removed.
func (h *Head) MayLapse(holder *Claw, clock Clock) bool {
	return h.State == protocol.Claimed && (holder.IsGone(clock) || clock.Passed(h.LeaseEnd(clock)))
}

// Lapse ends a claim that MayLapse, and reports whether it did. That costs an attempt, unless the task's
// worker is still connected and has never renewed it: then it was not this task that stopped the worker.
func (h *Head) Lapse(holder *Claw, clock Clock) bool {
	switch {
	case !h.MayLapse(holder, clock):
		return false
	case h.HolderWaits():
		h.park(clock.Now)
		return true
	case h.AssignedTo != "" && holder != nil && holder.WorkSocket == h.AssignedTo:
		h.LastError = neverTakenUp
	case holder.IsGone(clock):
		h.LastError, h.Failures = holderWentOffline, h.Failures+1
	default:
		h.LastError, h.Failures = leaseRanOut, h.Failures+1
	}
	h.Ending = protocol.Lapsed
	h.noteFailer()
	h.requeue(0, clock.Now)
	h.Lapsed = h.State == protocol.Published
	return true
}
