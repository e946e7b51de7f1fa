package rules

import (
	"cmp"
	"slices"

	"factbus/shared/protocol"
)

const mostVerdicts = 50

// Member is a claw with all that decides whether it takes a fact.
type Member struct {
	Claw    *Claw
	Slots   *Slots
	Sockets []*Filter // the filter of each subscribed socket
}

// Show returns the claw as the protocol shows it, with its load.
func (m Member) Show(clock Clock) protocol.Claw {
	shown := m.Claw.Show(clock)
	shown.Held, shown.Sockets = m.Slots.Held.Len(), len(m.Sockets)
	return shown
}

// IsWaiting reports whether the fact is neither held nor ended.
func (h *Head) IsWaiting() bool { return h.State == protocol.Created || h.State == protocol.Published }

// Why explains a fact's wait.
func (f Fact) Why(fleet []Member, clock Clock) protocol.Why {
	why := protocol.Why{FactID: f.ID, Cause: protocol.NotWaiting}
	if !f.IsWaiting() {
		return why
	}
	verdicts := make([]protocol.Verdict, len(fleet))
	for i, m := range fleet {
		verdicts[i] = m.judge(f, clock)
	}
	slices.SortStableFunc(verdicts, nearer)
	why.Claws = verdicts[:min(len(verdicts), mostVerdicts)]
	why.MoreClaws = len(verdicts) - len(why.Claws)
	why.Until, why.Awaits, why.OfferedTo = f.Until.Seconds(), f.Awaits, f.OfferedTo
	why.Cause = f.cause(verdicts)
	return why
}

func (h *Head) cause(nearestFirst []protocol.Verdict) protocol.Cause {
	nearest := protocol.NoInterest
	if len(nearestFirst) > 0 {
		nearest = nearestFirst[0].Obstacle
	}
	switch {
	case len(h.Awaits) > 0:
		return protocol.AwaitsInputs
	case h.State == protocol.Created && h.Attempt > 0:
		return protocol.AwaitsRetry
	case h.State == protocol.Created:
		return protocol.Delayed
	case !h.IsTask():
		return protocol.NoTask
	case h.OfferedTo != "":
		return protocol.Offered
	case nearest == "":
		return protocol.Unclaimed
	case nearest == protocol.NoFreeSlot:
		return protocol.AllBusy
	}
	return protocol.Stranded
}

func nearer(a, b protocol.Verdict) int {
	return cmp.Compare(slices.Index(protocol.Obstacles, a.Obstacle), slices.Index(protocol.Obstacles, b.Obstacle))
}

// judge goes by the claw's sockets, since a socket's filter replaces the one that it connected with.
func (m Member) judge(f Fact, clock Clock) protocol.Verdict {
	filters := m.Sockets
	if len(filters) == 0 {
		filters = []*Filter{&m.Claw.Filter}
	}
	verdicts := make([]protocol.Verdict, len(filters))
	for i, filter := range filters {
		verdicts[i] = protocol.Verdict{
			ClawID: m.Claw.ID, Name: m.Claw.Name, Held: m.Slots.Held.Len(), MaxClaims: m.Claw.MaxClaims,
			Filter: protocol.Filter(*filter), Obstacle: m.obstacle(filter, f, clock),
		}
	}
	return slices.MinFunc(verdicts, nearer)
}

func (m Member) obstacle(filter *Filter, f Fact, clock Clock) protocol.Obstacle {
	if gate := filter.Stops(f, clock.Now); gate != "" {
		return gate
	}
	switch state := m.Claw.StateAt(clock); {
	// A claw that only publishes sets no filter, and so matches everything. It must not hide a stranded task.
	case filter.IsObserver() && len(m.Sockets) == 0 && m.Slots.Held.Len() == 0 && m.Slots.FreedAt == 0:
		return protocol.NotListening
	case state == protocol.Isolated:
		return protocol.ClawIsolated
	case state == protocol.Offline:
		return protocol.ClawOffline
	case m.Slots.Free(m.Claw) <= 0:
		return protocol.NoFreeSlot
	}
	return ""
}
