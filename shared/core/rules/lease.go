package rules

import (
	"cmp"
	"strings"

	"factbus/shared/protocol"
)

const maxProgressBytes = 512

// The last_error of a claim that lapsed.
const (
	leaseRanOut       = "the claim lapsed: its lease ran out"
	holderWentOffline = "the claim lapsed: its holder went offline"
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
func (h *Head) Renew(r protocol.RenewRequest, now Time) error {
	if err := h.checkHolder(r.Hold); err != nil {
		return err
	}
	h.Lease = orDefault(r.LeaseSeconds, h.Lease)
	h.Until = now.Add(Duration(h.Lease))
	h.Progress = cmp.Or(strings.ReplaceAll(cut(r.Progress, maxProgressBytes), "\n", " "), h.Progress)
	h.Version++
	return nil
}

// LeaseEnd is when a claim lapses unless it is renewed.
func (h *Head) LeaseEnd(clock Clock) Time {
	return clock.After(h.Until.Add(-Duration(h.Lease)), Duration(h.Lease))
}

// Lapse ends a claim whose lease ran out or whose holder is gone, and reports whether it did.
func (h *Head) Lapse(holderGone bool, clock Clock) bool {
	if h.State != protocol.Claimed || !holderGone && !clock.Passed(h.LeaseEnd(clock)) {
		return false
	}
	h.LastError = leaseRanOut
	if holderGone {
		h.LastError = holderWentOffline
	}
	h.Failures++
	h.requeue(0, clock.Now)
	h.Lapsed = h.State == protocol.Published
	return true
}
