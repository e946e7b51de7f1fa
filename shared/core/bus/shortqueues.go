package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/store"
)

// shortQueues lists the waiting tasks, newest first, or reports that they are not few.
// On a bus that keeps up they are, and any other index would lead through all the results that are still published.
func (b *Bus) shortQueues(ctx context.Context, before string) (tasks hitPages, few bool) {
	open, err := b.queuesWith(ctx, rules.Queue.IsTask)
	ranges := rangesOf(open, true)
	if len(ranges) > b.allowance().queues {
		return nil, false
	}
	var byUrgency, byAge []store.Hit
	for hits, walkErr := range b.walk(ctx, pageSize, ranges...) {
		if byUrgency, err = append(byUrgency, hits...), cmp.Or(err, walkErr); len(byUrgency) > pageSize {
			return nil, false
		}
	}
	found, readErr := b.readHeads(ctx, byUrgency)
	if err := cmp.Or(err, readErr); err != nil {
		return failed[[]store.Hit](err), true
	}
	for _, h := range found {
		byAge = append(byAge, store.Hit{Key: heads.key(h.ID), Sort: logSort(h)})
	}
	return newestFirst(byAge, before), true
}
