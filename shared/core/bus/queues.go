package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// This file finds the waiting facts: a filter is matched against the queues, and only their queues are read.

type listedQueue struct {
	id string
	rules.Queue
}

// queueList is the catalog of queues as it was last read. It is not changed.
type queueList struct {
	hits   []store.Hit
	queues []listedQueue
}

// queuesWith returns the queues that may have waiting facts, and whose queue is wanted.
func (b *Bus) queuesWith(ctx context.Context, wanted func(rules.Queue) bool) (found []listedQueue, err error) {
	list, err := b.listQueues(ctx)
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

func (b *Bus) listQueues(ctx context.Context) (*queueList, error) {
	last := cmp.Or(b.queueList.Load(), new(queueList))
	hits, err := b.store.Scan(ctx, catalog(queues), everyQueue)
	if err != nil || slices.Equal(hits, last.hits) {
		return last, err
	}
	ids, t := queues.idsIn(hits), b.beginList(ctx)
	t.fetch(keysOf(queues, slices.DeleteFunc(slices.Clone(ids), b.knownQueues.Contains))...)
	list := &queueList{hits: hits}
	for _, id := range ids {
		queue, known := b.knownQueues.Get(id)
		if !known {
			l := load[queueRecord](t, queues.key(id))
			if l == nil {
				continue
			}
			queue = l.Queue
			b.knownQueues.Add(id, queue)
		}
		list.queues = append(list.queues, listedQueue{id, queue})
	}
	if t.err == nil && len(list.queues) == len(hits) {
		b.queueList.Store(list)
	}
	return list, t.err
}

// everyQueue is a limit that no catalog reaches.
const everyQueue = 1 << 30

// waiting yields the published facts that match a filter and whose queue is wanted, most urgent first.
func (b *Bus) waiting(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) factPages {
	now := b.clock().Now
	return b.facts(ctx, b.queued(ctx, filter, size, wanted),
		func(h *rules.Head) bool { return filter.AdmitsWaiting(h, now) },
		func(f rules.Fact) bool { return filter.Matches(f, now) })
}

// queued yields the index entries among which waiting looks.
func (b *Bus) queued(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Queue) bool) hitPages {
	open, err := b.queuesWith(ctx, func(queue rules.Queue) bool { return wanted(queue) && filter.Admits(queue) })
	if err != nil {
		return failed[[]store.Hit](err)
	}
	return b.walk(ctx, size, rangesOf(open, filter.AdmitsSuperseded())...)
}

func rangesOf(open []listedQueue, withSuperseded bool) []store.Range {
	ranges := make([]store.Range, 0, len(open))
	for _, l := range open {
		ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(l.id, false)})
		if withSuperseded {
			ranges = append(ranges, store.Range{Index: store.Ready, Partition: queuePartition(l.id, true)})
		}
	}
	return ranges
}
