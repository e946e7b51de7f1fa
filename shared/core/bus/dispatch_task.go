package bus

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"factbus/shared/core/audience"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// This file finds a worker for a task that waits.

// placeAtOnce assigns a task that is being published, if a worker is idle, so that the claim shares the publish's sync.
// A task under a limit is left to placeTask, since others may be ahead of it.
func (b *Bus) placeAtOnce(ctx context.Context, f rules.Fact) (made []*assignment) {
	if listeners, err := b.audience(ctx); err != nil || !listeners.HasWorkers() {
		return nil
	}
	if f.State != protocol.Published || f.Mode != protocol.Exclusive || len(b.begin(ctx).Limits(f.Needs)) > 0 {
		return nil
	}
	if a, _ := b.place(ctx, f); a != nil { // after an error the feed tries again
		made = append(made, a)
	}
	return made
}

// placeTask assigns a waiting task if a worker can take it, and otherwise offers it to a paced claw.
func (b *Bus) placeTask(ctx context.Context, id string) error {
	t := b.beginList(ctx)
	f, ok := t.Fact(id)
	if !ok || f.State != protocol.Published {
		return t.Err
	}
	for _, l := range t.Limits(f.Needs) {
		if err := b.placeInTurn(ctx, l.Capability); err != nil {
			return err
		}
	}
	a, err := b.unsynced().place(ctx, f)
	switch {
	case a != nil:
		return b.deliver(ctx, a)
	case errors.Is(err, errNotThisQueue):
		err = b.offerTask(ctx, f)
	case isGone(err), queuesStoppedBy(err, f) != nil:
		return nil
	}
	return err
}

// placeInTurn assigns the tasks that need a capability, for as long as its limit allows and workers have room.
func (b *Bus) placeInTurn(ctx context.Context, capability string) error {
	queues, err := b.db.QueuesNeeding(ctx, capability)
	everything, unsynced := rules.WatchFilter(), b.unsynced()
	var made []*assignment
	for taken := true; taken && err == nil; {
		taken, err = unsynced.choose(ctx, &everything, slices.Clone(queues), func(f rules.Fact) error {
			a, err := unsynced.place(ctx, f)
			switch {
			case a != nil:
				made = append(made, a)
			case errors.Is(err, errNotThisQueue) && (f.FailedBy != "" || f.OfferedTo != ""): // the next may suit a worker that this one does not
				return errNotThisTask
			case errors.Is(err, errNotThisQueue):
				return cmp.Or(b.offerTask(ctx, f), err)
			}
			return err
		})
	}
	return errors.Join(err, b.deliver(ctx, made...))
}

// place tries the workers that match a task, and returns errNotThisQueue if none takes it.
func (b *Bus) place(ctx context.Context, f rules.Fact) (*assignment, error) {
	workers, err := b.workersFor(ctx, f)
	if err != nil {
		return nil, err
	}
	for worker, ticket := range workers {
		a, err := b.assign(ctx, f, worker, "")
		room, isFull := errors.AsType[noRoom](err)
		switch {
		case a != nil && !a.hasRoom:
			b.lineup.Full(worker, ticket, a.lends)
		case isFull:
			b.lineup.Full(worker, ticket, room.lends)
		}
		if !isFull && !errors.Is(err, errNotThisTask) {
			return a, err
		}
	}
	return nil, errNotThisQueue
}

// workersFor yields the workers that match a task and may have room: the one idle longest first, where this process keeps a lineup.
func (b *Bus) workersFor(ctx context.Context, f rules.Fact) (iter.Seq2[string, audience.Ticket], error) {
	now := b.db.Clock().Now
	if !b.config.HoldsSockets {
		return b.anyWorkersFor(ctx, f, now)
	}
	return func(yield func(string, audience.Ticket) bool) {
		var tried []string
		accept := func(w *audience.Idle) bool {
			return (!w.OnlyLends || f.Depth > 0) && !slices.Contains(tried, w.Claw) && w.Filter.Matches(f, now)
		}
		for worker, ticket := b.lineup.Next(f.Queue(), accept); worker != "" && yield(worker, ticket); worker, ticket = b.lineup.Next(f.Queue(), accept) {
			tried = append(tried, worker)
		}
	}, nil
}

// anyWorkersFor yields them in any order, so that fan-outs side by side do not collide. Each costs a read,
// so it stops after a few if the task's queue has a backlog: then all are busy, and each asks for more when it is done.
func (b *Bus) anyWorkersFor(ctx context.Context, f rules.Fact, now rules.Time) (iter.Seq2[string, audience.Ticket], error) {
	const few = 4
	listeners, err := b.audience(ctx)
	if err != nil {
		return nil, err
	}
	workers := slices.DeleteFunc(listeners.Workers(f.Queue()), func(s *audience.Subscriber) bool { return !s.Filter.Matches(f, now) })
	return func(yield func(string, audience.Ticket) bool) {
		for tried, i := range rand.Perm(len(workers)) {
			if tried == few && b.hasBacklog(ctx, f, now) || !yield(workers[i].Claw, 0) {
				return
			}
		}
	}, nil
}

func (b *Bus) hasBacklog(ctx context.Context, f rules.Fact, now rules.Time) bool {
	const longWait = 5 * time.Second
	everything := rules.WatchFilter()
	for facts := range b.db.WaitingIn(ctx, &everything, 1, []records.ListedQueue{{ID: f.QueueID}}) { // after an error it tries every worker
		if len(facts) > 0 {
			first := facts[0]
			return first.ID != f.ID && first.FailedBy == "" && first.About == "" && now.Sub(first.Since) > longWait
		}
	}
	return false
}
