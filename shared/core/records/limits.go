package records

import (
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// Limits returns those that are set on any of some capabilities.
func (t *Tx) Limits(capabilities []string) (limits []*rules.Limit) {
	t.Fetch(KeysOf(Limits, capabilities)...)
	for _, capability := range capabilities {
		if l := Load[rules.Limit](t, Limits.Key(capability)); l != nil && !slices.Contains(limits, l) {
			limits = append(limits, l)
		}
	}
	return limits
}

// Limited returns nil if no limit keeps a task from starting by a time.
func (t *Tx) Limited(task *rules.Head, by rules.Time) *rules.Limited {
	for _, l := range t.Limits(task.Needs) {
		if limited := l.Stops(task, t.Now, by, t.WaitsForSubtask); limited != nil {
			return limited
		}
	}
	return nil
}

// SaveLimit stages a limit that was loaded, with a deadline for when it next lets a task be assigned.
func (t *Tx) SaveLimit(l *rules.Limit) {
	entries := []store.Entry{listed(Limits, l.Capability)}
	if at := max(l.NextStart().Add(-t.config.StartAhead), l.TokensAt()); at > t.Now {
		entries = append(entries, due(at, string(Limits)+l.Capability))
	}
	t.Put(Limits.Key(l.Capability), l, entries...)
}

// CountClaim makes the limits on a claimed task count it. Save its head afterwards.
func (t *Tx) CountClaim(task *rules.Head) {
	if slices.ContainsFunc(t.Limits(task.Needs), (*rules.Limit).Counts) {
		task.Counted = true
		t.followLimits(task)
	}
}

func (t *Tx) followLimits(task *rules.Head) {
	for _, l := range t.Limits(task.Needs) {
		if l.Counts() {
			l.Follow(task)
			t.SaveLimit(l)
		}
	}
}
