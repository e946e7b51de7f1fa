package bus

import (
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// restore stages a line of an export, unless an earlier run has stored it.
func (t *tx) restore(l line) error {
	switch {
	case l.Key != nil:
		t.addKey(l.Key)
	case l.Schema != nil:
		return t.addSchema(l.Schema.Type, &l.Schema.SchemaRequest)
	case l.Claw != nil && t.claw(l.Claw.ID) == nil:
		t.register(new(*l.Claw))
	case l.Fact != nil && t.head(l.Fact.ID) == nil:
		t.restoreFact(rules.Fact{Head: new(*l.Fact.Head), Body: l.Fact.Body, Votes: l.Fact.Votes})
	}
	return nil
}

func (t *tx) restoreFact(f rules.Fact) {
	if f.Voted {
		t.knownAbsent(ballots.key(f.ID))
		t.put(ballots.key(f.ID), &f.Votes)
	}
	if f.Subject != "" {
		if latest := load[string](t, subjects.key(f.Subject)); latest == nil || t.head(*latest) == nil || f.Follows(t.head(*latest)) {
			t.put(subjects.key(f.Subject), &f.ID)
		}
	}
	switch {
	case f.State == protocol.Published:
		f.Until = 0 // a paced offer does not travel
	case f.State == protocol.Claimed && t.slots(f.Holder) == nil:
		f.Unclaim()
	}
	if !f.State.Ended() {
		t.link(f.Head, t.existing(f.After))
		f.Wake(t.heads(f.Awaits), t.Clock)
	}
	t.adopt(f.Head)
	t.insert(f)
}

// adopt resolves the task of a result, if an export of format 1 caught it unfinished.
func (t *tx) adopt(result *rules.Head) {
	if result.Asker == "" {
		return
	}
	if task := t.head(result.Parent); task != nil && task.Adopt(result) {
		t.saveHead(task)
	}
}
