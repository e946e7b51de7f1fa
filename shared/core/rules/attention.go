package rules

import (
	"cmp"

	"factbus/shared/protocol"
)

// Lapsing describes a claim in the last quarter of its lease, or of its holder's silence.
// A healthy worker renews and sends heartbeats well before then.
func (h *Head) Lapsing(holder *Claw, clock Clock) (claim protocol.Lapsing, soon bool) {
	if h.HeldBy() != holder.ID {
		return claim, false
	}
	at := h.LeaseEnd(clock)
	soon = at.Sub(clock.Now) <= Duration(h.Lease)/4
	if gone := holder.silentFrom(clock); holder.HadSocket && gone.Sub(clock.Now) <= offlineAfter/4 {
		at, soon = min(at, gone), true
	}
	return protocol.Lapsing{FactID: h.ID, Type: h.Type, ClawID: holder.ID, LapsesAt: at.Seconds()}, soon
}

// ShowQueue describes the tasks of one queue by the fact, which is first in line. The fleet may leave out the claws that have no interest in it.
func (f Fact) ShowQueue(depth int, fleet []Member, limited *Limited, clock Clock) protocol.Queue {
	shared := f.Queue().Shared()
	return protocol.Queue{
		Type: shared.Type, NeedCapabilities: f.Capabilities, DomainTags: shared.Tags, Group: f.Group, Depth: depth,
		FactID: f.ID, WaitSeconds: max(0, clock.Now.Sub(f.Since).Seconds()), Cause: f.cause(fleet, limited, clock),
	}
}

// MorePressing orders queues: those that nobody can take, and then the longest wait.
func MorePressing(a, b protocol.Queue) int {
	if aStranded := a.Cause == protocol.Stranded; aStranded != (b.Cause == protocol.Stranded) {
		if aStranded {
			return -1
		}
		return 1
	}
	return cmp.Compare(b.WaitSeconds, a.WaitSeconds)
}
