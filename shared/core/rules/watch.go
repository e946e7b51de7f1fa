package rules

import (
	"slices"

	"factbus/shared/protocol"
)

// WatchFilter is that of a watcher which names none. It passes every fact.
func WatchFilter() Filter {
	everything, _ := CheckFilter(protocol.Filter{ExcludeSuperseded: new(false)}) // it is valid
	return everything
}

// WatchNotices are the events of a change as a watcher hears them: no offers, and
// fact_changed for a change that no claw is told of, such as a failure or a delayed fact.
func (c Change) WatchNotices() []Notice {
	notices := slices.DeleteFunc(c.Notices(), func(n Notice) bool { return n.filters == offeredOnly || n.filters == matchNewly })
	if len(notices) == 0 && (c.Before.Version != c.After.Version || c.Before.State != c.After.State) {
		return []Notice{{Type: protocol.FactChanged, ClawID: c.Before.HeldBy()}}
	}
	return notices
}

// Concerns reports whether a watcher with this filter hears of the change.
func (c Change) Concerns(f *Filter, now Time) bool {
	return f.Matches(c.After, now) || c.Before.State != "" && f.Matches(c.Before, now)
}
