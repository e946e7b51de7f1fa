package bus

import (
	"cmp"
	"context"
	"errors"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// An assignment is a claim that the bus has made for a worker. It is the same conditional commit
// as any other claim, so a stale idea of who is free costs a retry, and never a second holder.
type assignment struct {
	rules.Fact
	// What the worker has left afterwards.
	hasRoom, lends bool
}

func (a *assignment) show(clock rules.Clock) *protocol.Assignment {
	if a == nil {
		return nil
	}
	return a.Assignment(clock)
}

// assign claims a task for a worker. after is the task whose resolve will be answered with it, if any.
func (b *Bus) assign(ctx context.Context, f rules.Fact, worker, after string) (*assignment, error) {
	if err := b.checkTurn(ctx, f, worker); err != nil {
		return nil, err
	}
	var own ownClaim
	return transact(ctx, b, func(t *tx) (*assignment, error) {
		t.Fetch(append(records.KeysOf(records.Limits, f.Needs), records.Claws.Key(worker), records.Slots.Key(worker), records.Heads.Key(f.ID))...)
		claw := t.Claw(worker)
		if claw == nil || !claw.TakesAssignments(t.Now) {
			return nil, noRoom{}
		}
		h, err := t.workAs(claw, f.ID, "claim", func(t *tx, claw *rules.Claw, h *rules.Head) error {
			switch {
			case own.is(h, claw):
				return nil
			case h.HeldBy() == claw.ID, h.Sequence != f.Sequence:
				return refusal.New(refusal.Taken, "fact %s has moved on", h.ID)
			}
			err := t.claim(claw, h, claimTerms{key: claw.WorkKey, lease: claw.WorkLease, assigned: true, startAhead: t.config.StartAhead}, &own)
			if err == nil {
				h.AssignedTo, h.AssignedAfter = claw.WorkSocket, after
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		slots := t.Slots(worker)
		return &assignment{rules.Fact{Head: h, Body: f.Body, Votes: f.Votes}, slots.Busy() < slots.Places(claw, t.Clock), slots.HasParents()}, nil
	})
}

// deliver sends assignments once they are durable. Whoever made one sends it, and not the feed,
// which may repeat itself: so a socket that turns out to be closed cannot have had it before.
func (b *Bus) deliver(ctx context.Context, assignments ...*assignment) error {
	if len(assignments) == 0 {
		return nil
	}
	deliveries := make([]Delivery, len(assignments))
	for i, a := range assignments {
		id, attempt, socket := a.ID, a.Attempt, a.AssignedTo
		deliveries[i] = Delivery{Frame: b.assignmentFrame(a.Fact), Sockets: []string{socket}, Undelivered: func(ctx context.Context) {
			b.Report(ctx, "an assignment did not arrive, and is left to lapse", b.unassign(ctx, id, attempt, socket))
		}}
	}
	if err := b.db.Durable(ctx); err != nil {
		return err
	}
	return b.sockets.Post(context.WithoutCancel(ctx), deliveries)
}

func (b *Bus) assignmentFrame(f rules.Fact) []byte {
	clock := b.db.Clock()
	shown := f.Assignment(clock)
	return jsonio.Encode(protocol.Event{Type: protocol.FactAssigned, Timestamp: clock.Now.Seconds(), Fact: shown.Fact, StartAfterSeconds: shown.StartAfterSeconds, Borrowed: shown.Borrowed})
}

// unassign takes back an assignment that never left, and gives that socket no more.
func (b *Bus) unassign(ctx context.Context, id string, attempt int, socket string) error {
	return errors.Join(b.run(ctx, func(t *tx) error {
		if h := t.Head(id); h != nil && h.Unassign(socket, attempt) {
			t.SaveHead(h)
			t.unplug(t.Claw(h.Holder), socket)
		}
		return nil
	}), b.db.Durable(ctx))
}

// heldBy returns the tasks that a claw holds and that pass a test.
func (b *Bus) heldBy(ctx context.Context, claw string, wanted func(*rules.Head) bool) (tasks []rules.Fact, _ error) {
	t := b.beginList(ctx)
	for _, h := range t.Existing(cmp.Or(t.Slots(claw), new(rules.Slots)).Held.All()) {
		if h.HeldBy() != claw || !wanted(h) {
			continue
		}
		if f, ok := t.Whole(h); ok {
			tasks = append(tasks, f)
		}
	}
	return tasks, t.Err
}

// assignedAfter returns the task that a resolve was answered with, so that a repeat names the same one.
func (b *Bus) assignedAfter(ctx context.Context, worker, resolved string) (*protocol.Assignment, error) {
	tasks, err := b.heldBy(ctx, worker, func(h *rules.Head) bool { return h.AssignedAfter == resolved })
	if len(tasks) == 0 {
		return nil, err
	}
	return tasks[0].Assignment(b.db.Clock()), err
}
