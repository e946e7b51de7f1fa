package bus

import (
	"slices"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// A watcher is a socket that belongs to no claw. It hears of every change, and
// takes no part: it gets no catch-up and no offer, and keeps nobody alive.

// owner returns the claw that a socket's path names. A watcher has a stand-in, which is never stored.
func (t *tx) owner(id string) (*rules.Claw, error) {
	if id != protocol.Watcher {
		return t.registered(id)
	}
	return &rules.Claw{Filter: rules.WatchFilter()}, t.key.CheckRole(protocol.Reader)
}

// tellWatchers sends a fact's change to the watchers whose filters it concerns.
func (a *announcement) tellWatchers(change rules.Change) {
	told := slices.DeleteFunc(slices.Clone(a.watchers), func(s *audience.Subscriber) bool { return !change.Concerns(&s.Filter, a.Now) })
	if len(told) == 0 {
		return
	}
	for _, n := range change.WatchNotices() {
		a.deliver(protocol.Event{Type: n.Type, Fact: change.After.Show(a.Clock), ClawID: n.ClawID, Detail: n.Detail}, told)
	}
}
