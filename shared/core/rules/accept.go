package rules

import (
	"cmp"
	"slices"

	"factbus/shared/protocol"
)

// Acceptance is what the bus adds to a draft.
type Acceptance struct {
	ID       string
	Now      Time
	Sequence int64
	Parent   Fact // zero for a root
	IsResult bool

	Doubted bool   // the publisher is degraded
	Secret  []byte // signs the fact
}

// Accept makes the fact. It is created, and Wake publishes it when nothing holds it back.
func (d Draft) Accept(a Acceptance) (Fact, error) {
	head, body := d.parts(a.ID)
	f := Fact{Head: head, Body: body}

	f.Sequence, f.KeyID, f.KeyName, f.Narrow = a.Sequence, d.Key.ID, d.Key.Name, d.Narrow
	if d.Key.IsNarrow() && f.IsTask() {
		f.Caller = d.Key.ID
	}
	f.State, f.Since, f.Trust = protocol.Created, a.Now, protocol.Asserted
	f.Doubted = a.Doubted
	if d.CreatedAt == nil {
		f.CreatedAt = a.Now.Seconds()
	}
	if f.Delay > 0 {
		f.Until = a.Now.Add(Duration(f.Delay))
	}
	if a.Parent.Head != nil {
		if err := f.descend(a.Parent, a.IsResult); err != nil {
			return Fact{}, err
		}
	}
	if d.IsReplayed() {
		f.TakeOver(a.Parent.Head, d.Call, d.Source)
	}
	if f.Step != "" { // it is a note of the task's own, which nobody need hear of
		f.enter(protocol.Resolved, a.Now)
	}
	f.Derive()
	f.pointToWhole()
	f.seal(a.Secret)
	return f, nil
}

func (f Fact) descend(parent Fact, isResult bool) error {
	f.Chain = append(slices.Clone(parent.Chain), parent.ID)
	f.Root, f.Group = f.Chain[0], cmp.Or(f.Group, parent.Group)
	f.Sequence = max(f.Sequence, parent.Sequence+1) // another process's clock may run ahead
	f.MaxDepth, f.BudgetsAbove = min(f.MaxDepth, parent.MaxDepth), parent.budgetsBelow()
	// A resolution published as a child is how a claw answers a broadcast, so it is a result too.
	if isResult || f.Kind == protocol.Resolution {
		f.Asker = parent.Listener()
		if parent.IsTask() && !f.IsTask() {
			f.Caller = parent.Caller
		}
	}
	if f.IsQuestion() && !f.Question.Approval {
		f.Caller = parent.Caller
	}
	// A result that nobody can claim leads to no more work, and refusing it would throw finished work away.
	endsChain := f.Mode == protocol.Broadcast && (isResult || f.IsQuestion() || f.Step != "") && (len(parent.Chain) <= parent.MaxDepth || parent.IsQuestion())
	if len(f.Chain) > f.MaxDepth && !endsChain {
		return invalid("parent_fact_id %s would give a causation_depth of %d, and max_depth is %d; end this chain here",
			parent.ID, len(f.Chain), f.MaxDepth)
	}
	return nil
}

// UnknownFact refuses a field that names no fact.
func UnknownFact(field, id string) error {
	return invalid("%s names %q, and there is no such fact; check the id, or leave the field out", field, id)
}
