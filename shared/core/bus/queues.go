package bus

import (
	"cmp"
	"context"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// This file finds the waiting facts: a filter is matched against the lanes, and only their queues are read.

type listedLane struct {
	id string
	rules.Topic
}

// laneList is the catalog of lanes as it was last read. It is not changed.
type laneList struct {
	hits  []store.Hit
	lanes []listedLane
}

// lanesWith returns the lanes that may have waiting facts, and whose topic is wanted.
func (b *Bus) lanesWith(ctx context.Context, wanted func(rules.Topic) bool) (found []listedLane, err error) {
	list, err := b.listLanes(ctx)
	if err != nil {
		return nil, err
	}
	for _, l := range list.lanes {
		if wanted(l.Topic) {
			found = append(found, l)
		}
	}
	return found, nil
}

func (b *Bus) listLanes(ctx context.Context) (*laneList, error) {
	last := cmp.Or(b.laneList.Load(), new(laneList))
	if err := b.Admit(ctx); err != nil {
		return nil, err
	}
	hits, err := b.store.Scan(ctx, catalog(lanes), everyLane)
	if err != nil || slices.Equal(hits, last.hits) {
		return last, err
	}
	ids, t := lanes.idsIn(hits), b.beginList(ctx)
	t.fetch(keysOf(lanes, slices.DeleteFunc(slices.Clone(ids), b.topics.Contains))...)
	list := &laneList{hits: hits}
	for _, id := range ids {
		topic, known := b.topics.Get(id)
		if !known {
			l := load[lane](t, lanes.key(id))
			if l == nil {
				continue
			}
			topic = l.Topic
			b.topics.Add(id, topic)
		}
		list.lanes = append(list.lanes, listedLane{id, topic})
	}
	if t.err == nil && len(list.lanes) == len(hits) {
		b.laneList.Store(list)
	}
	return list, t.err
}

// everyLane is a limit that no catalog reaches.
const everyLane = 1 << 30

// waiting yields the published facts that match a filter and whose topic is wanted, most urgent first.
func (b *Bus) waiting(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Topic) bool) factPages {
	now := b.clock().Now
	return b.facts(ctx, b.queued(ctx, filter, size, wanted),
		func(h *rules.Head) bool { return filter.AdmitsWaiting(h, now) },
		func(f rules.Fact) bool { return filter.Matches(f, now) })
}

// queued yields the index entries among which waiting looks.
func (b *Bus) queued(ctx context.Context, filter *rules.Filter, size int, wanted func(rules.Topic) bool) hitPages {
	open, err := b.lanesWith(ctx, func(topic rules.Topic) bool { return wanted(topic) && filter.Admits(topic) })
	if err != nil {
		return failed[[]store.Hit](err)
	}
	return b.walk(ctx, size, queuesOf(open, filter.AdmitsSuperseded())...)
}

func queuesOf(open []listedLane, withSuperseded bool) []store.Range {
	queues := make([]store.Range, 0, len(open))
	for _, l := range open {
		queues = append(queues, store.Range{Index: store.Ready, Partition: queue(l.id, false)})
		if withSuperseded {
			queues = append(queues, store.Range{Index: store.Ready, Partition: queue(l.id, true)})
		}
	}
	return queues
}
