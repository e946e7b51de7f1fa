package bus

import (
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// placeChild finds where a fact goes that its parent's holder publishes. call is the id that it would otherwise have.
// If an earlier attempt has published it, or this one has and sends it again, placeChild returns that fact too.
func (t *tx) placeChild(source *rules.Claw, d rules.Draft, call string) (id string, earlier *rules.Head, _ error) {
	if d.ParentID == "" {
		return "", nil, refusal.New(refusal.Invalid, "parent_attempt needs a parent_fact_id")
	}
	parent, err := t.held(d.ParentID, d.ParentAttempt)
	if err != nil {
		return "", nil, err
	}
	t.Guard(records.Heads.Key(parent.ID))
	switch {
	case d.Step != "":
		id = protocol.StepID(parent.ID, parent.Sequence, d.Step)
		return id, t.Head(id), nil
	case !d.IsReplayed():
		return call, nil, nil
	}
	idAt := d.ReplayIDs(parent)
	for from, count := 0, 1; from < rules.MostIdentical; from, count = from+count, 2*count {
		ids := make([]string, min(count, rules.MostIdentical-from))
		for i := range ids {
			ids[i] = idAt(from + i)
		}
		for i, h := range t.Heads(ids) {
			if h == nil {
				return ids[i], nil, nil
			}
			if h.Replays(parent, call) {
				return h.ID, h, t.takeOver(source, h, parent, call)
			}
		}
	}
	return "", nil, refusal.New(refusal.Invalid, "fact %s has %d identical children, which is the limit; make each differ, as by a number in its payload", parent.ID, rules.MostIdentical)
}

func (t *tx) takeOver(source *rules.Claw, child, parent *rules.Head, call string) error {
	if child.Replay.Attempt == parent.Attempt {
		return nil
	}
	child.TakeOver(parent, call, source.ID)
	t.SaveHead(child)
	return t.noteAwaited(source, child)
}
