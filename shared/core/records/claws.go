package records

import (
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// This file reads and writes a claw's records within an attempt.

// NoSuchClaw is the refusal for an id that names no claw.
func NoSuchClaw(id string) error {
	return refusal.New(refusal.NotFound, "there is no claw %.64q; register with POST /claws/connect", id)
}

// Claw returns nil if there is none.
func (t *Tx) Claw(id string) *rules.Claw { return Load[rules.Claw](t, Claws.Key(id)) }

// Slots exist for as long as their claw does.
func (t *Tx) Slots(id string) *rules.Slots { return Load[rules.Slots](t, Slots.Key(id)) }

// Registered returns a claw that has not retired.
func (t *Tx) Registered(id string) (*rules.Claw, error) {
	if c := t.Claw(id); c != nil && !c.Retired {
		return c, nil
	}
	return nil, NoSuchClaw(id)
}

// Workers returns those of the claws that are registered, each with its slots and the filter that it connected with.
func (t *Tx) Workers(ids []string) (found []rules.Candidate) {
	t.Fetch(append(KeysOf(Claws, ids), KeysOf(Slots, ids)...)...)
	for _, id := range ids {
		if c, s := t.Claw(id), t.Slots(id); c != nil && s != nil {
			found = append(found, rules.Candidate{Claw: c, Slots: s, Filter: &c.Filter})
		}
	}
	return found
}

// SaveClaw stages a claw, with its place in the list of its state and its next deadline.
func (t *Tx) SaveClaw(c *rules.Claw) {
	c.State = c.StateAt(t.Clock)
	t.listOfferings(c)
	t.Put(Claws.Key(c.ID), c, listed(ClawsIn(c.State), c.ID), due(c.Deadline(t.config.KeepClaws, t.Clock), c.ID))
}

// RemoveClaw stages the deletion of a claw that holds nothing. A claim that raced with it conflicts on the slots.
func (t *Tx) RemoveClaw(c *rules.Claw) {
	for _, key := range append(offeringKeys(c), Slots.Key(c.ID), Claws.Key(c.ID)) {
		t.Remove(key)
	}
}

// Register stages a new claw and its slots.
func (t *Tx) Register(c *rules.Claw) {
	t.SaveClaw(c)
	t.KnownAbsent(Slots.Key(c.ID))
	t.Put(Slots.Key(c.ID), new(rules.Slots))
}

// Isolation returns what an earlier claw like this one left behind, or nil.
func (t *Tx) Isolation(c *rules.Claw) *rules.Isolation {
	return Load[rules.Isolation](t, Isolations.Key(c.IsolationID()))
}

// SaveIsolation stages one, with its end if it has one.
func (t *Tx) SaveIsolation(i *rules.Isolation) {
	entries := []store.Entry{listed(Isolations, i.ID)}
	if i.Until != 0 {
		entries = append(entries, due(i.Until, i.ID))
	}
	t.Fetch(Isolations.Key(i.ID))
	t.Put(Isolations.Key(i.ID), i, entries...)
}

// ReviewIsolation drops one that has ended.
func (db *DB) ReviewIsolation(ctx context.Context, id string) error {
	return db.Run(ctx, func(t *Tx) error {
		if i := Load[rules.Isolation](t, Isolations.Key(id)); i != nil && i.Until != 0 && i.Until <= t.Now {
			t.Remove(Isolations.Key(id))
		}
		return nil
	})
}
