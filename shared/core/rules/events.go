package rules

import (
	"slices"

	"factbus/shared/protocol"
)

// Change is a fact before and after a commit. Before has an empty Head if the fact is new.
type Change struct {
	Before, After Fact
}

// Notice is an event and the rule for who hears it.
type Notice struct {
	Type   protocol.EventType
	ClawID string
	Detail any

	// Told are the claws that hear it whatever their filters.
	Told    []string
	filters reach
}

// reach says which filters hear a notice, by whether they match the fact before and after the change.
type reach uint8

const (
	matchNow reach = iota + 1
	matchedBefore
	matchEither
	matchNewly
	offeredOnly
)

// Notices derives the events of a change from the two heads.
func (c Change) Notices() []Notice {
	return append(c.workNotices(), c.trustNotices()...)
}

func (c Change) workNotices() []Notice {
	before, after := c.Before.Head, c.After.Head
	publisher := []string{after.Source, after.Listener()}
	// One commit can pass through several states, as when a claim finds a lapsed lease.
	if before.State == after.State && before.Attempt == after.Attempt {
		switch {
		case after.State == protocol.Claimed && (after.Progress != before.Progress || after.ProgressLines != before.ProgressLines):
			return []Notice{{Type: protocol.FactProgress, ClawID: after.Holder, Detail: after.Progress, Told: publisher}}
		case after.OfferedTo != "" && after.Until != before.Until:
			return []Notice{{Type: protocol.FactAvailable, filters: offeredOnly}}
		}
		return nil
	}
	switch {
	case after.State == protocol.Published:
		return []Notice{{Type: protocol.FactAvailable, filters: matchNow, Told: []string{after.Asker}}}
	case after.State == protocol.Claimed:
		return []Notice{{Type: protocol.FactClaimed, ClawID: after.Holder, filters: matchNow, Told: publisher}}
	case after.IsParked() && before.State == protocol.Claimed:
		return []Notice{{Type: protocol.FactParked, ClawID: after.Holder, Told: []string{after.Holder}}}
	case after.State == protocol.Resolved && before.State == "": // a step
		return nil
	case after.State == protocol.Resolved:
		return []Notice{{Type: protocol.FactResolved, ClawID: after.Holder, filters: matchNow, Told: publisher}}
	case after.ListedState() == protocol.Dead:
		return []Notice{{Type: protocol.FactDead, Detail: after.Reason, filters: matchNow, Told: append(publisher, before.HeldBy())}}
	}
	return nil
}

func (c Change) trustNotices() []Notice {
	before, after := c.Before.Head, c.After.Head
	publisher := []string{after.Source}
	switch {
	case before.Trust == "" || before.Trust == after.Trust:
		return nil
	case after.Trust == protocol.Superseded:
		return []Notice{{Type: protocol.FactSuperseded, filters: matchedBefore, Told: publisher}}
	}
	notices := []Notice{{
		Type:    protocol.FactTrustChanged,
		Detail:  protocol.Transition{Old: string(before.Trust), New: string(after.Trust)},
		filters: matchEither,
		Told:    publisher,
	}}
	if after.State == protocol.Published {
		notices = append(notices, Notice{Type: protocol.FactAvailable, filters: matchNewly})
	}
	return notices
}

// Reaches reports whether a socket of the claw, with this filter, hears the notice.
func (c Change) Reaches(n Notice, claw string, f *Filter, p Policy, now Time) bool {
	if slices.Contains(n.Told, claw) {
		return true
	}
	if f.Narrow && n.filters != offeredOnly {
		return false
	}
	if n.Type == protocol.FactAvailable && p.Paces(claw, f, c.After.Queue()) != (n.filters == offeredOnly) {
		return false
	}
	switch n.filters {
	case matchNow:
		return f.Matches(c.After, now)
	case matchedBefore:
		return f.Matches(c.Before, now)
	case matchEither:
		return f.Matches(c.After, now) || f.Matches(c.Before, now)
	case matchNewly:
		return f.Matches(c.After, now) && !f.Matches(c.Before, now)
	case offeredOnly:
		return claw == c.After.OfferedTo && f.Matches(c.After, now)
	default:
		return false
	}
}
