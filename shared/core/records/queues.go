package records

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// This file finds the waiting facts: a filter is matched against the queues, and only their queues are read.

type ListedQueue struct {
	id string
	rules.Queue
}

// queueList is the catalog of queues as it was last read. It is not changed.
type queueList struct {
	hits   []store.Hit
	queues []ListedQueue
}

// QueuesWith returns the queues that may have waiting facts, and whose queue is wanted.
func (db *DB) QueuesWith(ctx context.Context, wanted func(rules.Queue) bool) (found []ListedQueue, err error) {
	list, err := db.listQueues(ctx)
	if err != nil {
		return nil, err
	}
	for _, l := range list.queues {
		if wanted(l.Queue) {
			found = append(found, l)
		}
	}
	return found, nil
}

func (db *DB) listQueues(ctx context.Context) (*queueList, error) {
	last := cmp.Or(db.queueList.Load(), new(queueList))
	hits, err := db.Store.Scan(ctx, Catalog(Queues), everyQueue)
	if err != nil || slices.Equal(hits, last.hits) {
		return last, err
	}
	ids, t := Queues.IDsIn(hits), db.BeginList(ctx)
	t.Fetch(KeysOf(Queues, slices.DeleteFunc(slices.Clone(ids), db.knownQueues.Contains))...)
	list := &queueList{hits: hits}
	for _, id := range ids {
		queue, known := db.knownQueues.Get(id)
		if !known {
			l := Load[queueRecord](t, Queues.Key(id))
			if l == nil {
				continue
			}
			queue = l.Queue
			db.knownQueues.Add(id, queue)
		}
		list.queues = append(list.queues, ListedQueue{id, queue})
	}
	if t.Err == nil && len(list.queues) == len(hits) {
		db.queueList.Store(list)
	}
	return list, t.Err
}

// KnownQueue returns a queue that this process has met lately.
func (db *DB) KnownQueue(id string) (rules.Queue, bool) { return db.knownQueues.Peek(id) }

// RememberQueue makes a fact's queue a known one.
func (db *DB) RememberQueue(f rules.Fact) { db.knownQueues.Add(f.QueueID, f.Queue()) }

// everyQueue is a limit that no catalog reaches.
const everyQueue = 1 << 30

// Waiting yields the published facts that match a filter and whose queue is wanted, most urgent first.
func (db *DB) Waiting(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) FactPages {
	now := db.Clock().Now
	return db.Facts(ctx, db.Queued(ctx, filter, size, wanted),
		func(h *rules.Head) bool { return filter.AdmitsWaiting(h, now) },
		func(f rules.Fact) bool { return filter.Matches(f, now) })
}

// Queued yields the index entries among which waiting looks.
func (db *DB) Queued(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) HitPages {
	open, err := db.QueuesWith(ctx, func(queue rules.Queue) bool { return wanted(queue) && filter.Admits(queue) })
	if err != nil {
		return Failed[[]store.Hit](err)
	}
	return db.Walk(ctx, size, RangesOf(open, filter.AdmitsSuperseded())...)
}

func RangesOf(open []ListedQueue, withSuperseded bool) []store.Range {
	ranges := make([]store.Range, 0, len(open))
	for _, l := range open {
		ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(l.id, false)})
		if withSuperseded {
			ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(l.id, true)})
		}
	}
	return ranges
}
