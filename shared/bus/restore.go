package bus

import (
	"factbus/shared/protocol"
	"factbus/shared/rules"
)

// restore stages a line of an export, unless an earlier run has stored it.
func (t *tx) restore(l line) error {
	switch {
	case l.Key != nil:
		t.addKey(l.Key)
	case l.Schema != nil:
		return t.addSchema(l.Schema.Type, &l.Schema.SchemaRequest)
	case l.Claw != nil && t.claw(l.Claw.ID) == nil:
		claw := *l.Claw
		claw.Resume(t.Now)
		t.register(&claw)
	case l.Fact != nil && t.head(l.Fact.ID) == nil:
		t.restoreFact(rules.Fact{Head: new(*l.Fact.Head), Body: l.Fact.Body, Votes: l.Fact.Votes})
	}
	return nil
}

func (t *tx) restoreFact(f rules.Fact) {
	f.Resume(t.Clock)
	if f.Voted {
		t.knownAbsent(ballots.key(f.ID))
		t.put(ballots.key(f.ID), &f.Votes)
	}
	if f.Subject != "" {
		t.fetch(subjects.key(f.Subject))
		t.put(subjects.key(f.Subject), &f.ID)
	}
	if f.State == protocol.Created {
		inputs := t.heads(f.Awaits)
		f.Awaits = nil
		t.link(f.Head, inputs)
		f.Wake(inputs, t.Clock)
	}
	t.insert(f)
}
