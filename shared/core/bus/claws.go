package bus

import (
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// This file reads and writes a claw's records within an attempt.

func noSuchClaw(id string) error {
	return refusal.New(refusal.NotFound, "there is no claw %.64q; register with POST /claws/connect", id)
}

func (t *tx) claw(id string) *rules.Claw { return load[rules.Claw](t, claws.key(id)) }

// slots exist for as long as their claw does.
func (t *tx) slots(id string) *rules.Slots { return load[rules.Slots](t, slots.key(id)) }

// registered returns a claw that has not retired.
func (t *tx) registered(id string) (*rules.Claw, error) {
	if c := t.claw(id); c != nil && !c.Retired {
		return c, nil
	}
	return nil, noSuchClaw(id)
}

// workers returns those of the claws that are registered, each with its slots and the filter that it connected with.
func (t *tx) workers(ids []string) (found []rules.Candidate) {
	t.fetch(append(keysOf(claws, ids), keysOf(slots, ids)...)...)
	for _, id := range ids {
		if c, s := t.claw(id), t.slots(id); c != nil && s != nil {
			found = append(found, rules.Candidate{Claw: c, Slots: s, Filter: &c.Filter})
		}
	}
	return found
}

// authenticate returns the claw behind a write, and notes that it is alive. The other keys are read in the same round trip.
func (t *tx) authenticate(who protocol.Credentials, alsoRead ...store.Key) (*rules.Claw, error) {
	t.fetch(append(alsoRead, claws.key(who.ClawID))...)
	c := t.claw(who.ClawID)
	if err := c.CheckToken(who.Token); err != nil {
		return nil, err
	}
	t.touch(c)
	return c, nil
}

func (t *tx) touch(c *rules.Claw) {
	if c.Touch(t.config.SeenEvery, t.Now) {
		t.saveClaw(c)
		t.keep()
	}
}

func (t *tx) saveClaw(c *rules.Claw) {
	c.State = c.StateAt(t.Clock)
	t.put(claws.key(c.ID), c, listed(clawsIn(c.State), c.ID), due(c.Deadline(t.policy.KeepClaws, t.Clock), c.ID))
}

// penalise raises the error count of a claw, which may be gone, in the commit of its fault. So a fault counts once.
func (t *tx) penalise(c *rules.Claw, penalty int) {
	if c != nil {
		c.Penalise(penalty, t.Now)
		t.saveClaw(c)
	}
}

// note adds to a claw's activity. That lives in its slots, which a task's claim and end write anyway.
func (t *tx) note(claw, verb, fact string) {
	if s := t.slots(claw); s != nil {
		s.Recent.Note(verb, fact, t.Now)
		t.put(slots.key(claw), s)
	}
}
