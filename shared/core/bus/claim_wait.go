package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// Wait notes that a task's holder waits for a fact to end, or has given that up. rules/waiting.go says what follows.
func (wk Worker) Wait(ctx context.Context, id string, r protocol.WaitRequest) (protocol.Receipt, error) {
	return transact(ctx, wk.bus.forTasks(id), func(t *tx) (none protocol.Receipt, _ error) {
		t.Fetch(records.Heads.Key(id), records.Heads.Key(r.For))
		h, err := t.held(id, r.Attempt)
		if err != nil {
			return none, err
		}
		if t.checkSeen(r.For) != nil {
			return none, rules.UnknownFact("for", r.For)
		}
		changed := r.Stop && h.StopWaiting([]string{r.For}, t.Now)
		if !r.Stop {
			if changed, err = t.waitFor(h, t.Head(r.For)); err != nil {
				return none, err
			}
		}
		if changed {
			t.SaveHead(h)
		}
		return h.Receipt(t.Now), nil
	})
}

// held returns a task that is held with the request's key, in an attempt.
func (t *tx) held(id string, attempt *int) (*rules.Head, error) {
	if err := t.checkSeen(id); err != nil {
		return nil, err
	}
	h, err := t.current(id)
	if err == nil {
		err = h.CheckHeldWith(t.key, attempt)
	}
	return h, err
}

func (t *tx) waitFor(h, other *rules.Head) (bool, error) {
	holders := t.Workers([]string{h.Holder})
	if len(holders) == 0 { // it was removed between the reads
		t.Err = cmp.Or(t.Err, store.ErrConflict)
		return false, t.Err
	}
	isNew, err := h.WaitFor(other, holders[0].Claw, holders[0].Slots, t.Now)
	if isNew {
		t.Link(h, []*rules.Head{other})
		t.settleWait(h)
	}
	return isNew, err
}

// settleWait drops what has ended from a task's wait, and parks the task if it is due to be. It reports whether the head changed.
func (t *tx) settleWait(h *rules.Head) bool {
	var ended []string
	for i, other := range t.Heads(h.WaitsFor()) {
		if other == nil || other.State.Ended() {
			ended = append(ended, h.WaitsFor()[i])
		}
	}
	stopped := h.StopWaiting(ended, t.Now)
	return h.ReviewWait(func() bool { return len(t.openQuestions(h)) > 0 }, t.Now) || stopped
}
