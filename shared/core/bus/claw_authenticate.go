package bus

import (
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// authenticate returns the claw behind a write, and notes that it is alive. The other keys are read in the same round trip.
func (t *tx) authenticate(who protocol.Credentials, alsoRead ...store.Key) (*rules.Claw, error) {
	t.Fetch(append(alsoRead, records.Claws.Key(who.ClawID))...)
	c := t.Claw(who.ClawID)
	if c != nil && !t.key.HasClaw(c) {
		c = nil
	}
	if err := c.CheckToken(who.Token); err != nil {
		return nil, err
	}
	t.touch(c)
	return c, nil
}

func (t *tx) touch(c *rules.Claw) {
	if c.Touch(t.config.SeenEvery, t.Now) {
		t.SaveClaw(c)
		t.Keep()
	}
}

// penalise raises the error count of a claw, which may be gone, in the commit of its fault. So a fault counts once.
func (t *tx) penalise(c *rules.Claw, penalty int) {
	if c != nil {
		if c.Penalise(penalty, t.Now); c.Overflowed {
			t.SaveIsolation(c.Isolation(t.Isolation(c), t.Now))
		}
		t.SaveClaw(c)
	}
}

// note adds to a claw's activity. That lives in its slots, which a task's claim and end write anyway.
func (t *tx) note(claw, verb, fact string) {
	if s := t.Slots(claw); s != nil {
		s.Recent.Note(verb, fact, t.Now)
		t.Put(records.Slots.Key(claw), s)
	}
}
