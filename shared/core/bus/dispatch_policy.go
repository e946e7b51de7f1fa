package bus

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/refusal"
)

// This file is the one policy by which assignments, /claims/next and offers choose a task.

// noRoom means that a worker cannot take a task of that depth now. With lends, it may take a deeper one.
type noRoom struct{ lends bool }

func (noRoom) Error() string { return "the worker has no room" }

var (
	// errNotThisTask passes over one task, and errNotThisQueue over the rest of its queue.
	errNotThisTask  = errors.New("the task is for another worker")
	errNotThisQueue = errors.New("nobody can take the queue's first task")
)

// choose calls take with one waiting task after another, until it returns nil, and reports whether it did.
// Groups take turns, and within a group the most urgent task comes first. What take refuses decides what is passed over.
func (b *Bus) choose(ctx context.Context, filter *rules.Filter, queues []records.ListedQueue, take func(rules.Fact) error) (bool, error) {
	b.sortByTurn(queues)
	for len(queues) > 0 {
		group := queues[0].Group
		size := len(queues)
		if next := slices.IndexFunc(queues, func(q records.ListedQueue) bool { return q.Group != group }); next >= 0 {
			size = next
		}
		f, passOver, err := b.chooseIn(ctx, filter, queues[:size], take)
		switch {
		case err != nil:
			return false, err
		case passOver != nil:
			queues = slices.DeleteFunc(queues, passOver)
		case f.Head != nil:
			b.turns.Add(b.scoped(group), b.db.NextSequence(b.db.Clock().Now))
			return true, nil
		default:
			queues = queues[size:]
		}
	}
	return false, nil
}

// sortByTurn puts first the group that this process served longest ago. Groups that it has never served come in any order.
func (b *Bus) sortByTurn(queues []records.ListedQueue) {
	if !slices.ContainsFunc(queues, func(q records.ListedQueue) bool { return q.Group != queues[0].Group }) {
		return
	}
	served := map[string]int64{}
	for _, q := range queues {
		last, _ := b.turns.Peek(b.scoped(q.Group))
		served[q.Group] = cmp.Or(last, -rand.Int64())
	}
	slices.SortFunc(queues, func(x, y records.ListedQueue) int { return cmp.Compare(served[x.Group], served[y.Group]) })
}

// chooseIn returns the task that was taken, or which queues to pass over, or neither if these have nothing more.
func (b *Bus) chooseIn(ctx context.Context, filter *rules.Filter, queues []records.ListedQueue, take func(rules.Fact) error) (
	taken rules.Fact, passOver func(records.ListedQueue) bool, _ error,
) {
	for facts, err := range b.db.WaitingIn(ctx, filter, 1, queues) {
		if err != nil {
			return taken, nil, err
		}
		for _, f := range facts {
			switch err := take(f); {
			case err == nil:
				return f, nil, nil
			case isGone(err), errors.Is(err, errNotThisTask):
			case queuesStoppedBy(err, f) != nil:
				return taken, queuesStoppedBy(err, f), nil
			default:
				return taken, nil, err
			}
		}
	}
	return taken, nil, nil
}

// isGone reports a claim that lost its race.
func isGone(err error) bool {
	code := refusal.CodeOf(err)
	return code == refusal.Taken || code == refusal.WrongState || code == refusal.NotFound
}

// queuesStoppedBy returns a test for the queues whose tasks would be refused as f was, or nil for any other error.
func queuesStoppedBy(err error, f rules.Fact) func(records.ListedQueue) bool {
	stops := func(alsoStopped func(records.ListedQueue) bool) func(records.ListedQueue) bool {
		return func(q records.ListedQueue) bool { return q.ID == f.QueueID || alsoStopped(q) }
	}
	if room, ok := errors.AsType[noRoom](err); ok {
		return stops(func(q records.ListedQueue) bool { return !room.lends || q.Depth <= f.Depth })
	}
	if limited, ok := errors.AsType[*rules.Limited](err); ok {
		return stops(func(q records.ListedQueue) bool { return limited.AlsoStops(q.Queue, f.Head) })
	}
	if errors.Is(err, errNotThisQueue) || errors.Is(err, errNoRoomToStart) {
		return stops(func(records.ListedQueue) bool { return false })
	}
	return nil
}

// pollerPatience is how long a retry is kept for another claw that has no socket, and so may have gone.
const pollerPatience = 30 * time.Second

// checkTurn keeps a task from a claw that has failed it, while there is another that has not, or did so longer ago.
// It waits for that one even if it is busy, or the worker that fails fastest would spend every attempt.
func (b *Bus) checkTurn(ctx context.Context, f rules.Fact, claw string) error {
	if !f.HasFailed(claw) {
		return nil
	}
	listeners, err := b.audience(ctx)
	if err != nil {
		return err
	}
	t := b.beginList(ctx)
	isBetter := func(other rules.Candidate) bool {
		return f.Prefers(other.Claw.ID, claw) && other.Claw.CanWork(t.Clock) && other.Slots.Rest == nil && other.Filter.Matches(f, t.Now)
	}
	for _, worker := range listeners.Workers(f.Queue()) {
		if slices.ContainsFunc(t.Workers([]string{worker.Claw}), isBetter) {
			return errNotThisTask
		}
	}
	for _, capability := range f.Needs {
		if t.Now.Sub(f.Since) > pollerPatience {
			break
		}
		for other, err := range b.db.Offerers(ctx, capability) {
			if err != nil || isBetter(other) {
				return cmp.Or(err, errNotThisTask)
			}
		}
	}
	return t.Err
}
