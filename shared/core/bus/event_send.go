package bus

import (
	"slices"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/jsonio"
)

// tellFacts reads the bodies of the facts that moved, and encodes each event once for all who hear it.
func (a *announcement) tellFacts() {
	// A result goes before its task's end, so that the caller has it by then.
	isNewResult := func(c rules.Change) bool { return c.Before.State == "" && c.After.Asker != "" }
	if a.Store.Traits().IndexLag > 0 {
		slices.SortStableFunc(a.moved, func(x, y rules.Change) int {
			if isNewResult(x) == isNewResult(y) {
				return 0
			} else if isNewResult(x) {
				return -1
			}
			return 1
		})
	}
	var needed []store.Key
	for _, change := range a.moved {
		a.recallBody(change.After.Head)
		needed = append(needed, records.RestKeys(change.After.Head)...)
	}
	a.Fetch(needed...)
	for _, change := range a.moved {
		var ok bool
		if change.After, ok = a.Whole(change.After.Head); !ok {
			a.Fact(change.After.ID) // fails the batch, to come again, unless the fact was really deleted
			continue
		}
		a.rememberBody(change.After)
		a.RememberQueue(change.After)
		change.Before.Body = change.After.Body
		a.waiters.wakeMatching(change.After, a.Now)
		for _, notice := range change.Notices() {
			a.tell(change, notice)
		}
		a.tellWatchers(change)
	}
}

// A bodyID has the sequence number because a fact's id may come again, with another body, once it has been removed.
type bodyID struct {
	fact     scoped
	sequence int64
}

// recallBody spares paying to read a task's body again for its claim and for its end.
func (t *tx) recallBody(h *rules.Head) {
	if body, ok := t.announced.Get(bodyID{t.scoped(h.ID), h.Sequence}); ok {
		t.Recall(records.Bodies.Key(h.ID), body)
	}
}

func (t *tx) rememberBody(f rules.Fact) {
	if f.IsTask() && t.Store.Traits().Billed {
		t.announced.Add(bodyID{t.scoped(f.ID), f.Sequence}, f.Body)
	}
}

func (a *announcement) tell(change rules.Change, n rules.Notice) {
	told := slices.DeleteFunc(a.listeners.Near(change.After.Queue(), n.Told...), func(s *audience.Subscriber) bool {
		if s.Worker { // it needs to know only when to stop
			return n.Type != protocol.FactDead && n.Type != protocol.FactParked || s.Claw != change.Before.HeldBy()
		}
		if n.Type == protocol.FactAvailable && change.After.OfferedTo == "" && a.policy.Paces(s.Claw, &s.Filter, change.After.Queue()) {
			a.follow(placeTask, change.After.ID)
		}
		return !change.Reaches(n, s.Claw, &s.Filter, a.policy, a.Now)
	})
	if len(told) > 0 {
		a.deliver(protocol.Event{Type: n.Type, Fact: change.After.Show(a.Clock), ClawID: n.ClawID, Detail: n.Detail}, told)
	}
}

func (a *announcement) deliver(event protocol.Event, to []*audience.Subscriber) {
	event.Timestamp = a.Now.Seconds()
	for _, omitZero := range []bool{false, true} {
		var sockets []string
		for _, s := range to {
			if s.OmitZero == omitZero && !rules.HasExpired(s.Until, a.Now) {
				sockets = append(sockets, s.Socket)
			}
		}
		if len(sockets) > 0 {
			a.deliveries = append(a.deliveries, Delivery{Frame: jsonio.EncodeOmitting(omitZero, &event), Sockets: sockets})
		}
	}
}
