package records

import (
	"context"
	"slices"
	"strings"

	"factbus/shared/core/glob"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// This file finds the waiting facts. A filter's interests lead to the queues that it may match, and only those are read.

// ListedQueue is a queue that has had waiting facts lately.
type ListedQueue struct {
	ID string
	rules.Queue
}

// AllQueues returns up to so many of the queues that are wanted.
func (db *DB) AllQueues(ctx context.Context, most int, wanted func(rules.Queue) bool) ([]ListedQueue, error) {
	return db.listQueues(ctx, most, wanted, Catalog(Queues))
}

// QueuesNeeding returns the queues of the facts that need a capability and can be claimed.
func (db *DB) QueuesNeeding(ctx context.Context, capability string) ([]ListedQueue, error) {
	return db.listQueues(ctx, -1, rules.Queue.IsExclusive, Catalog(queuesNeeding(capability)))
}

// QueuesFor returns the queues that are wanted, and whose facts may match a filter.
func (db *DB) QueuesFor(ctx context.Context, filter *rules.Filter, wanted func(rules.Queue) bool) ([]ListedQueue, error) {
	var catalogs []store.Range
	if filter.IsObserver() {
		catalogs = append(catalogs, Catalog(Queues))
	}
	for _, capability := range filter.CapabilityOffer {
		catalogs = append(catalogs, Catalog(queuesNeeding(capability)))
	}
	for _, tag := range filter.DomainInterests {
		catalogs = append(catalogs, Catalog(queuesTagged(rules.SharedTag(tag))))
	}
	for _, pattern := range filter.TypePatterns {
		switch prefix := glob.Prefix(pattern); {
		case strings.HasPrefix(prefix, protocol.ThreadPrefix):
			catalogs = append(catalogs, startingWith(Queues, rules.AnyThread))
		case prefix == pattern:
			catalogs = append(catalogs, startingWith(Queues, prefix+"\t"))
		default:
			catalogs = append(catalogs, startingWith(Queues, prefix))
		}
	}
	return db.listQueues(ctx, -1, func(q rules.Queue) bool { return wanted(q) && filter.Admits(q) }, catalogs...)
}

// listQueues stops once it has found most, unless that is negative.
func (db *DB) listQueues(ctx context.Context, most int, wanted func(rules.Queue) bool, catalogs ...store.Range) (found []ListedQueue, _ error) {
	for hits, err := range db.Walk(ctx, 16, catalogs...) {
		if err != nil {
			return nil, err
		}
		listed, err := db.readQueues(ctx, hits)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(listed, func(l ListedQueue) bool { return !wanted(l.Queue) })...)
		if most >= 0 && len(found) >= most {
			return found[:most], nil
		}
	}
	if len(catalogs) > 1 { // a queue may be in several
		slices.SortFunc(found, func(a, b ListedQueue) int { return strings.Compare(a.ID, b.ID) })
		found = slices.CompactFunc(found, func(a, b ListedQueue) bool { return a.ID == b.ID })
	}
	return found, nil
}

func (db *DB) readQueues(ctx context.Context, hits []store.Hit) (listed []ListedQueue, _ error) {
	var unknown []string
	for _, hit := range hits {
		id := hit.Sort[len(hit.Sort)-protocol.IDLength:]
		if q, known := db.knownQueues.Get(id); known {
			listed = append(listed, ListedQueue{id, q})
		} else {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) == 0 {
		return listed, nil
	}
	t := db.BeginList(ctx)
	t.Fetch(KeysOf(Queues, unknown)...)
	for _, id := range unknown {
		if record := Load[queueRecord](t, Queues.Key(id)); record != nil {
			db.knownQueues.Add(id, record.Queue)
			listed = append(listed, ListedQueue{id, record.Queue})
		}
	}
	return listed, t.Err
}

// KnownQueue returns a queue that this process has met lately.
func (db *DB) KnownQueue(id string) (rules.Queue, bool) { return db.knownQueues.Peek(id) }

// RememberQueue makes a fact's queue a known one.
func (db *DB) RememberQueue(f rules.Fact) {
	if !db.knownQueues.Contains(f.QueueID) {
		db.knownQueues.Add(f.QueueID, f.Queue().Shared())
	}
}

// Waiting yields the published facts that match a filter and whose queue is wanted, most urgent first.
func (db *DB) Waiting(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) FactPages {
	queues, err := db.QueuesFor(ctx, filter, wanted)
	if err != nil {
		return Failed[[]rules.Fact](err)
	}
	return db.WaitingIn(ctx, filter, size, queues)
}

// WaitingIn is Waiting for some queues.
func (db *DB) WaitingIn(ctx context.Context, filter *rules.Filter, size int, queues []ListedQueue) FactPages {
	now := db.Clock().Now
	return db.Facts(ctx, db.queuedIn(ctx, filter, size, queues),
		func(h *rules.Head) bool { return filter.AdmitsWaiting(h, now) },
		func(f rules.Fact) bool { return filter.Matches(f, now) })
}

// Queued yields the index entries among which Waiting looks.
func (db *DB) Queued(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) HitPages {
	queues, err := db.QueuesFor(ctx, filter, wanted)
	if err != nil {
		return Failed[[]store.Hit](err)
	}
	return db.queuedIn(ctx, filter, size, queues)
}

func (db *DB) queuedIn(ctx context.Context, filter *rules.Filter, size int, queues []ListedQueue) HitPages {
	return store.Walk(ctx, narrowedBySubject(db.Store, filter, queues), size, RangesOf(queues, filter.AdmitsSuperseded())...)
}

// RangesOf returns where the facts of some queues wait.
func RangesOf(queues []ListedQueue, withSuperseded bool) []store.Range {
	ranges := make([]store.Range, 0, len(queues))
	for _, q := range queues {
		ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(q.ID, false)})
		if withSuperseded {
			ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(q.ID, true)})
		}
	}
	return ranges
}
