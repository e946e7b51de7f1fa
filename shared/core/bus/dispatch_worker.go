package bus

import (
	"context"
	"errors"
	"slices"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/support/pause"
)

// This file finds a task for a worker that has room.

// fillWorker assigns a worker tasks until it is full or none is left.
func (b *Bus) fillWorker(ctx context.Context, worker string) error {
	var made []*assignment
	for unsynced := b.unsynced(); ; {
		next, err := unsynced.assignNext(ctx, worker, "")
		if next != nil {
			made = append(made, next)
		}
		if next == nil || !next.hasRoom && !next.lends {
			return errors.Join(err, b.deliver(ctx, made...))
		}
	}
}

// FillAfterLag looks again for a new worker's tasks, where the sweeper would be a minute in coming.
// A task may have been fanned out just before the worker came, and yet be missing from the index just after.
func (b *Bus) FillAfterLag(ctx context.Context, worker *audience.Subscriber) error {
	if err := pause.For(ctx, b.db.Store.Traits().IndexLag); err != nil {
		return err
	}
	return b.in(worker.Space).fillWorker(ctx, worker.Claw)
}

// assignNext claims for a worker the task whose turn it is. It returns nil if there is none, or no room.
func (b *Bus) assignNext(ctx context.Context, worker, after string) (*assignment, error) {
	t := b.beginList(ctx)
	found := t.Workers([]string{worker})
	if len(found) == 0 || !found[0].Claw.TakesAssignments(t.Now) {
		return nil, t.Err
	}
	filter, slots := found[0].Filter, found[0].Slots
	places := slots.Places(found[0].Claw, t.Clock)
	onlyLends := slots.Busy() >= places
	if onlyLends && (places == 0 || !slots.HasParents()) {
		return nil, nil
	}
	look := func() (next *assignment, _ error) {
		queues, err := b.db.QueuesFor(ctx, filter, func(q rules.Queue) bool { return q.IsExclusive() && (!onlyLends || q.Depth > 0) })
		if err != nil {
			return nil, err
		}
		err = b.chooseFor(ctx, found[0], queues, func(f rules.Fact) (err error) {
			next, err = b.assign(ctx, f, worker, after)
			return err
		})
		return next, err
	}
	misses := b.lineup.Misses()
	next, err := look()
	if next != nil || err != nil || !b.lineUp(ctx, audience.Idle{Claw: worker, Filter: filter, OnlyLends: onlyLends}) || b.lineup.Misses() == misses {
		return next, err
	}
	// A task that came during the first look found nobody in the lineup. Any later one finds this worker.
	return look()
}

// lineUp adds a worker to the lineup if this process keeps one and has the worker's socket, and reports whether it did.
func (b *Bus) lineUp(ctx context.Context, worker audience.Idle) bool {
	if !b.config.HoldsSockets {
		return false
	}
	listeners, err := b.audience(ctx)
	if err != nil || !slices.ContainsFunc(listeners.Of(worker.Claw), func(s *audience.Subscriber) bool { return s.Worker }) {
		return false
	}
	b.lineup.Add(worker)
	return true
}

// resend sends a worker that has connected again the assignments that it may have missed. It starts none of them twice.
func (b *Bus) resend(ctx context.Context, s *audience.Subscriber) error {
	tasks, err := b.heldBy(ctx, s.Claw, func(h *rules.Head) bool { return h.AssignedTo != "" && h.AssignedTo != s.Socket })
	if err != nil {
		return err
	}
	return records.Each(tasks, func(f rules.Fact) error {
		moved, err := transact(ctx, b, func(t *tx) (bool, error) {
			h := t.Head(f.ID)
			if h == nil || h.HeldBy() != s.Claw || h.Attempt != f.Attempt {
				return false, nil
			}
			h.AssignedTo = s.Socket // so that the old socket's end cannot take it back
			t.SaveHead(h)
			return true, nil
		})
		if !moved {
			return err
		}
		return b.sockets.Send(ctx, s.Socket, b.assignmentFrame(f))
	})
}
