package backup

import (
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// restore stages a line of an export, unless an earlier run has stored it.
func restore(t *records.Tx, l line) error {
	switch {
	case l.Key != nil:
		t.AddKey(l.Key)
	case l.Space != nil && t.SpaceNamed(l.Space.Name) == nil:
		t.SaveSpace(l.Space)
	case l.Isolation != nil:
		t.SaveIsolation(l.Isolation)
	case l.Act != nil:
		t.AddAct(l.Act)
	case l.Usage != nil:
		l.Usage.restore(t)
	case l.Piece != nil:
		l.Piece.restore(t)
	case l.Schedule != nil && t.Schedule(l.Schedule.Name) == nil:
		t.SaveSchedule(l.Schedule)
	case l.Pending != nil:
		t.AddPending(l.Pending)
	case l.Outbox != nil:
		t.SaveOutbox(l.Outbox)
	case l.Schema != nil:
		return t.AddSchema(l.Schema.Type, &l.Schema.SchemaRequest)
	case l.Limit != nil && len(t.Limits([]string{l.Limit.Capability})) == 0:
		t.SaveLimit(new(*l.Limit))
	case l.Claw != nil && t.Claw(l.Claw.ID) == nil:
		t.Register(new(*l.Claw))
	case l.Fact != nil && t.Head(l.Fact.ID) == nil:
		if err := checkBlobs(t, l.Fact); err != nil {
			return err
		}
		restoreFact(t, rules.Fact{Head: new(*l.Fact.Head), Body: l.Fact.Body, Votes: l.Fact.Votes}, l.Attempts)
	}
	return nil
}

func restoreFact(t *records.Tx, f rules.Fact, attempts rules.Attempts) {
	if len(attempts) > 0 {
		t.PutAttempts(f.Head, attempts)
	}
	if f.Voted {
		t.KnownAbsent(records.Ballots.Key(f.ID))
		t.Put(records.Ballots.Key(f.ID), &f.Votes)
	}
	if f.Subject != "" {
		if latest := records.Load[string](t, records.Subjects.Key(f.Subject)); latest == nil || t.Head(*latest) == nil || f.Follows(t.Head(*latest)) {
			t.Put(records.Subjects.Key(f.Subject), &f.ID)
		}
	}
	switch f.ForgetWait(); {
	case f.State == protocol.Published:
		f.Until = 0 // a paced offer does not travel
	case f.State == protocol.Claimed && t.Slots(f.Holder) == nil:
		f.Unclaim()
	case f.State == protocol.Claimed:
		t.CountClaim(f.Head)
	}
	if !f.State.Ended() {
		t.Link(f.Head, t.Existing(f.After))
		f.Wake(t.Heads(f.Awaits), t.Clock)
	}
	t.Adopt(f.Head)
	t.Insert(f)
}
