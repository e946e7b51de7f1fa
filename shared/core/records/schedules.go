package records

import (
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Schedule returns nil if there is none.
func (t *Tx) Schedule(name string) *rules.Schedule {
	return Load[rules.Schedule](t, Schedules.Key(name))
}

// SaveSchedule stages a schedule that was loaded, with its next firing as its deadline.
func (t *Tx) SaveSchedule(s *rules.Schedule) {
	entries := []store.Entry{listed(Schedules, s.Name)}
	if s.Next != 0 {
		entries = append(entries, due(s.Next, string(Schedules)+s.Name))
	}
	t.Put(Schedules.Key(s.Name), s, entries...)
}

// KeyOf returns the key that a schedule fires under, or nil if that was revoked or has expired.
func (t *Tx) KeyOf(s *rules.Schedule) *rules.Key {
	if s.Key.ID == "" { // it was added to a bus without keys
		return &rules.Key{Role: protocol.Admin, SpaceID: t.Space()}
	}
	if key := t.Key(s.Key.ID); key != nil && key.CheckExpiry(t.Now) == nil {
		return key
	}
	return nil
}
