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
	shown.Held, shown.Sockets, shown.Rest = m.Slots.Held.Len(), len(m.Sockets), m.Slots.Rest.Show()
	return shown
}

// IsWaiting reports whether the fact is neither held nor ended.
func (h *Head) IsWaiting() bool { return h.State == protocol.Created || h.State == protocol.Published }

// Why explains a fact's wait. limited is nil unless a limit holds it back.
func (f Fact) Why(fleet []Member, limited *Limited, clock Clock) protocol.Why {
	why := protocol.Why{FactID: f.ID, Cause: protocol.NotWaiting}
	switch {
	case f.IsQuestion() && f.State == protocol.Published:
		why.Cause = protocol.AwaitsAnswer
		return why
	case len(f.WaitsFor()) > 0:
		why.Cause, why.Awaits = protocol.AwaitsSubtasks, f.WaitsFor()
		return why
	case !f.IsWaiting():
		return why
	}
	fleet = withJoinedPairs(fleet)
	verdicts := make([]protocol.Verdict, len(fleet))
	for i, m := range fleet {
		obstacle, filter := m.nearestFilter(f, clock)
		verdicts[i] = protocol.Verdict{
			ClawID: m.Claw.ID, Name: m.Claw.Name, Held: m.Slots.Held.Len(), MaxClaims: m.Claw.MaxClaims, Filter: protocol.Filter(*filter), Obstacle: obstacle,
			Rest: m.Slots.Rest.Show(),
		}
	}
	slices.SortStableFunc(verdicts, func(a, b protocol.Verdict) int { return nearer(a.Obstacle, b.Obstacle) })
	why.Claws = verdicts[:min(len(verdicts), mostVerdicts)]
	why.MoreClaws = len(verdicts) - len(why.Claws)
	why.Until, why.Awaits, why.OfferedTo = f.Until.Seconds(), f.Awaits, f.OfferedTo
	if why.Cause = f.cause(fleet, limited, clock); limited != nil {
		why.Limit = new(limited.Limit.Show())
	}
	if why.Cause == protocol.MinuteTokenLimit || why.Cause == protocol.DayTokenLimit {
		why.Until = limited.Limit.TokensAt().Seconds()
	}
	return why
}

// NarrowWhy leaves out the claws, of which a narrow key may not know.
func (k *Key) NarrowWhy(why protocol.Why) protocol.Why {
	if k.IsNarrow() {
		why.Claws, why.MoreClaws, why.OfferedTo = nil, 0, ""
	}
	return why
}

func (f Fact) cause(fleet []Member, limited *Limited, clock Clock) protocol.Cause {
	switch {
	case len(f.Awaits) > 0:
		return protocol.AwaitsInputs
	case f.State == protocol.Created && f.Attempt > 0:
		return protocol.AwaitsRetry
	case f.State == protocol.Created:
		return protocol.Delayed
	case !f.IsTask():
		return protocol.NoTask
	case limited != nil:
		return limited.Cause
	case f.OfferedTo != "":
		return protocol.Offered
	}
	cause := protocol.Stranded
	for _, m := range fleet {
		switch obstacle, _ := m.nearestFilter(f, clock); obstacle {
		case "":
			return protocol.Unclaimed
		case protocol.NoFreeSlot, protocol.CoolingDown:
			cause = protocol.AllBusy
		case protocol.ClawResting:
			if cause == protocol.Stranded {
				cause = protocol.AllResting
			}
		}
	}
	return cause
}

func nearer(a, b protocol.Obstacle) int {
	return cmp.Compare(slices.Index(protocol.Obstacles, a), slices.Index(protocol.Obstacles, b))
}

// Filters are those that the claw is closest by: a socket's replaces the one that it connected with.
func (m Member) Filters() []*Filter {
	if len(m.Sockets) == 0 {
		return []*Filter{&m.Claw.Filter}
	}
	return m.Sockets
}

// nearestFilter returns the claw's filter that comes nearest to taking the fact, and what stops that.
func (m Member) nearestFilter(f Fact, clock Clock) (nearest protocol.Obstacle, closest *Filter) {
	for _, filter := range m.Filters() {
		if obstacle := m.obstacle(filter, f, clock); closest == nil || nearer(obstacle, nearest) < 0 {
			nearest, closest = obstacle, filter
		}
	}
	return nearest, closest
}

func (m Member) obstacle(filter *Filter, f Fact, clock Clock) protocol.Obstacle {
	if gate := filter.Stops(f, clock.Now); gate != "" {
		return gate
	}
	ignores := m.Claw.Ignores(filter, f, clock.Now)
	if ignores != "" && ignores != protocol.CoolingDown {
		return ignores
	}
	switch state := m.Claw.StateAt(clock); {
	// A claw that only publishes sets no filter, and so matches everything. It must not hide a stranded task.
	case filter.IsObserver() && len(m.Sockets) == 0 && m.Slots.Held.Len() == 0 && m.Slots.FreedAt == 0:
		return protocol.NotListening
	case state == protocol.Isolated:
		return protocol.ClawIsolated
	case state == protocol.Offline:
		return protocol.ClawOffline
	case m.Slots.IsResting(clock.Now):
		return protocol.ClawResting
	case m.Slots.Places(m.Claw, clock) <= m.Slots.Busy():
		return protocol.NoFreeSlot
	}
	return ignores
}
